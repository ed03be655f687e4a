"""Calls: follow the test code's own, interpret the frameworks', and record the rest."""

from tree_sitter import Node

from speclint.languages.python.libraries.doubles import (
    Patcher,
    answer,
    configure_all,
    is_mock,
    start,
    stop_patches,
)
from speclint.languages.python.libraries.expectations import Expectation, under
from speclint.languages.python.libraries.functions import PURE, SPECIAL, library_call, special
from speclint.languages.python.libraries.matchers import assert_with, is_assertion
from speclint.languages.python.scopes import Class, Fixture, Function, Instance, Reference
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.blocks import Suspended
from speclint.languages.python.syntax.callbacks import (
    MAY_ASSERT,
    call_back_methods,
    change_touched,
    hand_over,
    may_assert,
)
from speclint.languages.python.syntax.expressions import first_of
from speclint.languages.python.syntax.functions import invoke
from speclint.languages.python.syntax.members import bound, is_test_object, own_member
from speclint.languages.python.syntax.names import outer
from speclint.languages.python.tracer import EVALUATORS, Keywords, Tracer, evaluates, is_mutable
from speclint.model.values import NO_KEYWORDS, Call, Callee, Origin, Value

Arguments = tuple[Value, ...]
_DATA = frozenset({"literal", "template", "pattern", "list", "mapping", "comprehension"})
_MUTATORS = frozenset(
    """append extend insert add update setdefault pop popitem remove discard clear sort reverse
    difference_update intersection_update""".split()
)
_ENTERS = frozenset({"enterContext", "enter_context", "enterClassContext"})
_MEANINGFUL = _ENTERS | {"configure_mock", "setattr"}


@evaluates("call")
def _call(t: Tracer, node: Node) -> Value:
    callee, listed = g.part(node, g.CALLEE), g.part(node, g.ARGUMENTS)
    mark = len(t.touched)
    kind = callee.kind_id
    owner = target = None
    if kind == g.ATTRIBUTE:
        first, last = g.part(callee, g.OBJECT), g.part(callee, g.MEMBER)
        name = t.data[last.start_byte : last.end_byte].decode()
        if first.kind_id == g.CALL and t.data.startswith(b"super(", first.start_byte):
            return _super(t, node, name, *_arguments(t, listed), mark)
        owner = EVALUATORS[first.kind_id](t, first)
    elif kind == g.IDENTIFIER:
        name = t.data[callee.start_byte : callee.end_byte].decode()
        target = t.scope.names.get(name) or outer(t, name, callee)
        if name == "next" and listed.kind_id == g.GENERATOR and (found := first_of(t, listed)):
            return found
    else:
        name, target = "", t.evaluate(callee)
    after_owner = len(t.touched)
    args, keywords = _arguments(t, listed) if listed.named_child_count else ((), NO_KEYWORDS)
    # Most calls are plain ones to production code: spare them the questions below.
    if owner is None:
        if type(target) is Reference and target.callee == "production":
            owner, name = target.split()
            if not is_assertion(t, name, owner):
                return _production(t, node, owner, name, args, keywords, mark)
        assert target is not None
        return _call_value(t, node, target, args, keywords, mark)
    if after_owner > mark and not (is_mutable(owner.root) and name in _MUTATORS):
        # Calling a method does not hand over its receiver.
        del t.touched[mark:after_owner]
    is_plain = owner.origin == "production" and not t.has_doubles and name not in _MEANINGFUL
    if is_plain and type(owner) is Call and not is_assertion(t, name, owner):
        return _production(t, node, owner, name, args, keywords, mark)
    return _call_method(t, node, owner, name, args, keywords, mark)


def _production(
    t: Tracer,
    node: Node,
    owner: Value | None,
    name: str,
    args: Arguments,
    keywords: Keywords,
    mark: int,
) -> Value:
    call = t.call(node, name, owner, args, keywords, "production", "production")
    if len(t.touched) > mark:
        hand_over(t, mark, call)
    return call


def _arguments(t: Tracer, listed: Node) -> tuple[Arguments, Keywords]:
    if listed.kind_id == g.GENERATOR:
        return (t.evaluate(listed),), NO_KEYWORDS
    args = []
    keywords: dict[str, Value] | None = None
    for child in listed.named_children:
        kind = child.kind_id
        if kind == g.KEYWORD_ARGUMENT:
            key, value = g.part(child, g.NAME), g.part(child, g.VALUE)
            keywords = keywords or {}
            name = t.data[key.start_byte : key.end_byte].decode()
            keywords[name] = EVALUATORS[value.kind_id](t, value)
        elif kind == g.DICTIONARY_SPLAT:
            splat = t.evaluate(child)
            given = splat.args[0]
            is_known = given.form == "mapping" and len(given.args) == 2 * len(given.keywords)
            keywords = {**(keywords or {}), **(given.keywords if is_known else {"**": splat})}
        elif kind not in g.EXTRAS:
            args.append(EVALUATORS[kind](t, child))
    return tuple(args), keywords or NO_KEYWORDS


def _call_value(
    t: Tracer, node: Node, target: Value, args: Arguments, keywords: Keywords, mark: int
) -> Value:
    if isinstance(target, Reference):
        owner, name = target.split()
        return _record(t, node, owner, name, args, keywords, mark, target.callee, False)
    if isinstance(target, Class):
        return _instantiate(t, node, target, args, keywords, mark)
    if isinstance(target, Function):
        return _follow(t, node, target, args, keywords, mark)
    if target.form == "attribute" and target.receiver is not None and not is_mock(target):
        return _call_method(t, node, target.receiver, target.name, args, keywords, mark)
    if isinstance(target, Instance) and isinstance(target.cls.member("__call__"), Function):
        return _call_method(t, node, target, "__call__", args, keywords, mark)
    if isinstance(target, Fixture):
        if target.name in t.words("python-checkers"):
            return assert_with(t, node, target.name, None, args, keywords)
        return _record(t, node, None, target.name, args, keywords, mark, target.callee)
    if target.form == "unknown" and target.at == node.named_children[0]:  # defined nowhere in sight
        return _record(t, node, None, target.name, args, keywords, mark, "unresolved")
    callee: Callee = "unresolved" if _may_be_a_helper(target) else "production"
    return _record(t, node, target, "__call__", args, keywords, mark, callee)


def _may_be_a_helper(target: Value) -> bool:
    if target.form == "changed":
        return target.frame.kind == "definition"
    options = target.args if target.form in ("parameter", "choice") else ()
    if target.form == "call" and target.name == "partial":
        return any("assert" in one.name and one.form != "function" for one in target.args[:1])
    return any(isinstance(one, Function) and MAY_ASSERT.search(one.code) for one in options)


def _call_method(
    t: Tracer, node: Node, owner: Value, name: str, args: Arguments, keywords: Keywords, mark: int
) -> Value:
    callee: Callee = "production"
    if isinstance(owner, Reference):
        callee = owner.callee
        if owner.path is not None and t.scope.module.project.is_test_code(owner.path):
            found = t.scope.module.project.member(owner, name, node, t.context)
            return _call_value(t, node, found, args, keywords, mark)
    elif isinstance(owner, Instance | Class) or is_test_object(t, owner):
        method = _method(t, node, owner, name)
        if method is not None:
            return _call_value(t, node, method, args, keywords, mark)
        if is_test_object(t, owner):
            callee = "framework" if name in t.words("python-test-case-methods") else "unresolved"
    elif isinstance(owner, Patcher) and name in ("start", "__enter__"):
        return start(t, owner)
    elif owner.origin != "production" or owner.form in _DATA:
        callee = _receiving(owner)
    if name in _ENTERS and args:
        if isinstance(args[0], Patcher):
            return start(t, args[0])
        if isinstance(args[0], Expectation):
            under(t, args[0], node, node, lambda: None)
    elif name in ("stop", "stopall", "undo") and not is_mock(owner):
        stop_patches(t)
    elif name == "getfixturevalue":
        callee = "unresolved"
    elif name == "configure_mock":
        configure_all(t, node, owner, keywords)
    elif name == "match" and isinstance(owner, Expectation):
        t.assertion(node, "pattern", name, owner, args)
        return t.unknown(node)
    return _record(t, node, owner, name, args, keywords, mark, callee)


def _receiving(owner: Value) -> Callee:
    """Who receives a call on a value that is not known to come from production code."""
    value = owner
    while True:
        if value.form in ("attribute", "changed", "element") and value.receiver is not None:
            value = value.receiver
        elif value.form == "operator" and value.args:  # `tmp_path / "notes"`
            value = value.args[0]
        else:
            break
    if value.form in _DATA or value.origin == "literal":
        is_item = owner.form == "element" and value.origin != "literal"
        return "production" if is_item else "builtin"
    if isinstance(value, Fixture | Reference):
        return value.callee
    if isinstance(value, Call) and not isinstance(value, Instance):
        is_opaque = value.name in ("[]", "getattr", "next", "get") and value.origin == "unknown"
        if value.callee in ("builtin", "framework") and not is_opaque:
            return value.callee
    return "production"


def _method(t: Tracer, node: Node, owner: Value, name: str) -> Value | None:
    """A method of a class of the test code, if it is worth following."""
    if is_test_object(t, owner):
        return own_member(t, node, owner, name)
    cls = owner.cls if isinstance(owner, Instance) else owner
    assert isinstance(cls, Class)
    method = cls.member(name)
    if not isinstance(method, Function):
        return method if isinstance(method, Class) else None
    # Other methods stand for production code: what they keep in `self` is not tracked.
    if method.owner is None or not may_assert(method.owner):
        return None
    if cls.origin == "production" and (method.decorators or not MAY_ASSERT.search(method.code)):
        return None
    if owner in t.fakes:
        t.fakes.remove(owner)
    return bound(method, owner, cls)


def _super(
    t: Tracer, node: Node, name: str, args: Arguments, keywords: Keywords, mark: int
) -> Value:
    function = t.scope.function
    receiver = function.bound if function else None
    if function is None or function.owner is None or receiver is None:
        return _record(t, node, t.unknown(node, "super"), name, args, keywords, mark, "production")
    is_own = is_test_object(t, receiver) and t.test_class is not None
    cls = t.test_class if is_own and t.test_class else function.owner
    method = cls.member(name, after=function.owner)
    if isinstance(method, Function):
        return _follow(t, node, method.bind(receiver), args, keywords, mark)
    callee: Callee = "production"
    if is_own:
        callee = "framework" if name in t.words("python-test-case-methods") else "unresolved"
    return _record(t, node, receiver, name, args, keywords, mark, callee)


def _follow(
    t: Tracer, node: Node, function: Function, args: Arguments, keywords: Keywords, mark: int
) -> Value:
    del t.touched[mark:]
    if function.decorators:
        if function.is_decorated("contextmanager", "asynccontextmanager"):
            call = Suspended(
                "unknown",
                node,
                t.context,
                function.name,
                None,
                args,
                keywords,
                "framework",
                t.order,
            )
            call.function = function
            return call
        wrapper = next((one for one in function.decorators if one.origin == "production"), None)
        if wrapper is not None:  # production code stands between the call and the body
            t.touched += (function, *[one for one in args if is_mutable(one)])
            return _record(t, node, None, function.name, args, keywords, mark, "production")
    first_step = t.order
    result = invoke(t, node, function, args, keywords)
    if t.ended == "raise" and not t.context.guards and t.context.frame.caller is None:
        t.ended = None  # the test would always fail, so something else must stand in for the helper
    del t.touched[mark:]
    if function.is_coroutine:
        return t.promise(node, result, first_step)
    if result.form in ("function", "double") or is_mutable(result):
        t.touched.append(result)
    return t.changes.get(result, result) if is_mutable(result) else result


def _instantiate(
    t: Tracer, node: Node, cls: Class, args: Arguments, keywords: Keywords, mark: int
) -> Value:
    is_production = cls.origin == "production"
    is_plain = not is_production and all(isinstance(one, Reference) for one in cls.outside_bases)
    callee: Callee = "builtin" if is_plain else "production"
    origin: Origin = "unknown" if is_plain else "production"
    if is_plain and any(one.origin == "production" for one in (*args, *keywords.values())):
        origin = "production"
    trace = t.trace
    call = Instance(origin, node, t.context, cls.name, None, args, keywords, callee, t.order)
    call.cls = cls
    trace.steps.append(call)
    trace.calls.append(call)
    if len(t.touched) > mark:
        hand_over(t, mark, call)
    if cls.lineage[-1].scope.symbols is not None and any(map(may_assert, cls.lineage)):
        call_back_methods(t, cls, call, "" if is_production else "__init__")
        t.fakes.append(call)
    return call


def _record(
    t: Tracer,
    node: Node,
    owner: Value | None,
    name: str,
    args: Arguments,
    keywords: Keywords,
    mark: int,
    callee: Callee,
    is_looked_up: bool = True,
) -> Value:
    """A call that is not followed. A name imported before a patch is not `looked up` again."""
    if name in SPECIAL and (callee != "production" or name == "setattr"):
        result = special(t, node, owner, name, args, keywords, mark)
        if result is not None:
            return result
    if is_assertion(t, name, owner) or (callee != "production" and _is_checker(t, owner)):
        result = assert_with(t, node, name, owner, args, keywords)
        t.touched[mark:] = [one for one in t.touched[mark:] if one.form == "function"]
        hand_over(t, mark, result)
        return result
    if callee == "production":
        call = t.call(node, name, owner, args, keywords, callee, "production")
    elif callee == "unresolved":
        call = t.call(node, name, owner, args, keywords, callee, "unknown")
    else:
        call = library_call(t, node, owner, name, args, keywords, callee)
        if name in _MUTATORS:
            t.mutate(call)
    if is_looked_up and (t.has_doubles or (owner is not None and owner.origin == "double")):
        answer(t, call)
    if len(t.touched) > mark:
        _release(t, call, mark)
    return call


def _is_checker(t: Tracer, owner: Value | None) -> bool:
    return isinstance(owner, Fixture | Reference) and owner.name in t.words("python-checkers")


def _release(t: Tracer, call: Call, mark: int) -> None:
    if call.callee == "builtin" and call.receiver is None and call.name in PURE:
        if call.name in ("len", "isinstance", "issubclass", "hasattr", "callable", "type", "print"):
            del t.touched[mark:]
        elif any(one.form == "function" for one in t.touched[mark:]):
            hand_over(t, mark, call)
    elif call.callee == "double" and not call.args and not call.keywords:
        change_touched(t, mark)
    else:
        hand_over(t, mark, call)
