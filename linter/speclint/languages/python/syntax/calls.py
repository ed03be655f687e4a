"""Calls: follow the test code's own, interpret the frameworks', and record the rest."""

from tree_sitter import Node

from speclint.interpret.escape import (
    contents,
    current,
    escape,
    escape_arguments,
    escape_functions,
    mutate,
)
from speclint.interpret.functions import invoke
from speclint.interpret.values import Keywords, is_mutable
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
    may_assert,
)
from speclint.languages.python.syntax.expressions import first_of
from speclint.languages.python.syntax.members import bound, is_test_object, own_member
from speclint.languages.python.tracer import Evaluator, PythonTracer
from speclint.model.values import NO_KEYWORDS, Call, Callee, Origin, Value

Arguments = tuple[Value, ...]
_DATA = frozenset({"literal", "template", "pattern", "list", "mapping", "comprehension"})
_MUTATORS = frozenset(
    """append extend insert add update setdefault pop popitem remove discard clear sort reverse
    difference_update intersection_update""".split()
)
_ONLY_INSPECT = frozenset("len isinstance issubclass hasattr callable type print".split())
_ENTERS = frozenset({"enterContext", "enter_context", "enterClassContext"})


def _call(t: PythonTracer, node: Node) -> Value:
    callee, listed = g.part(node, g.CALLEE), g.part(node, g.ARGUMENTS)
    if callee.kind_id == g.ATTRIBUTE:
        first, name = g.part(callee, g.OBJECT), t.text(g.part(callee, g.MEMBER))
        if first.kind_id == g.CALL and t.data.startswith(b"super(", first.start_byte):
            return _super(t, node, name, *_arguments(t, listed))
        owner = t.evaluate(first)
        return _call_method(t, node, owner, name, *_arguments(t, listed))
    target = t.evaluate(callee)
    if target.name == "next" and listed.kind_id == g.GENERATOR and (found := first_of(t, listed)):
        return found
    result = _call_value(t, node, target, *_arguments(t, listed))
    if callee.kind_id != g.IDENTIFIER:  # `handlers[key]()` may call any of them
        escape(t, contents(t, target), result)
    return result


def _arguments(t: PythonTracer, listed: Node) -> tuple[Arguments, Keywords]:
    if listed.kind_id == g.GENERATOR:
        return (t.evaluate(listed),), NO_KEYWORDS
    args = []
    keywords: dict[str, Value] | None = None
    for child in listed.named_children:
        kind = child.kind_id
        if kind == g.KEYWORD_ARGUMENT:
            key, value = g.part(child, g.NAME), g.part(child, g.VALUE)
            keywords = keywords or {}
            name = t.text(key)
            keywords[name] = t.evaluate(value)
        elif kind == g.DICTIONARY_SPLAT:
            splat = t.evaluate(child)
            given = splat.args[0]
            is_known = given.form == "mapping" and len(given.args) == 2 * len(given.keywords)
            keywords = {**(keywords or {}), **(given.keywords if is_known else {"**": splat})}
        elif kind not in g.EXTRAS:
            args.append(t.evaluate(child))
    return tuple(args), keywords or NO_KEYWORDS


def _call_value(
    t: PythonTracer, node: Node, target: Value, args: Arguments, keywords: Keywords
) -> Value:
    if isinstance(target, Reference):
        owner, name = target.split()
        return _record(t, node, owner, name, args, keywords, target.callee, False)
    if isinstance(target, Class):
        return _instantiate(t, node, target, args, keywords)
    if isinstance(target, Function):
        return _follow(t, node, target, args, keywords)
    if target.form == "attribute" and target.receiver is not None and not is_mock(target):
        result = _call_method(t, node, target.receiver, target.name, args, keywords)
        if isinstance(result, Call) and result.stub and result.stub.order > _saved_at(t, target):
            result.stub, result.callee, result.origin = None, "production", "production"
        return result
    if isinstance(target, Instance) and isinstance(target.cls.member("__call__"), Function):
        return _call_method(t, node, target, "__call__", args, keywords)
    if isinstance(target, Fixture):
        if target.name in t.words("python-checkers"):
            return assert_with(t, node, target.name, None, args, keywords)
        return _record(t, node, None, target.name, args, keywords, target.callee)
    if target.form == "unknown" and target.at == node.named_children[0]:  # defined nowhere in sight
        return _record(t, node, None, target.name, args, keywords, "unresolved")
    callee: Callee = "unresolved" if _may_be_a_helper(target) else "production"
    return _record(t, node, target, "__call__", args, keywords, callee)


def _saved_at(t: PythonTracer, method: Value) -> int:
    """Returns when a variable took a method, which a later patch does not replace."""
    return next((name.order for name in t.trace.bindings if name.value is method), t.order)


def _may_be_a_helper(target: Value) -> bool:
    if target.form == "changed":
        return target.frame.kind == "definition"
    options = target.args if target.form in ("parameter", "choice") else ()
    if target.form == "call" and target.name == "partial":
        return any("assert" in arg.name and arg.form != "function" for arg in target.args[:1])
    return any(
        isinstance(option, Function) and MAY_ASSERT.search(option.code) for option in options
    )


def _call_method(
    t: PythonTracer, node: Node, owner: Value, name: str, args: Arguments, keywords: Keywords
) -> Value:
    callee: Callee = "production"
    if isinstance(owner, Reference):
        callee = owner.callee
        if owner.path is not None and t.env.module.project.is_test_code(owner.path):
            found = t.env.module.project.member(owner, name, node, t.context)
            return _call_value(t, node, found, args, keywords)
    elif isinstance(owner, Instance | Class) or is_test_object(t, owner):
        method = _method(t, node, owner, name)
        if method is not None:
            return _call_value(t, node, method, args, keywords)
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
    elif name in ("stop", "stopall", "undo", "reload") and not is_mock(owner):
        stop_patches(t)
    elif name == "getfixturevalue":
        callee = "unresolved"
    elif name == "configure_mock":
        configure_all(t, node, owner, keywords)
    elif name == "match" and isinstance(owner, Expectation):
        t.assertion(node, "pattern", name, owner, args)
        return t.unknown(node)
    return _record(t, node, owner, name, args, keywords, callee)


def _receiving(owner: Value) -> Callee:
    """Returns who receives a call on a value that is not known to come from production code."""
    value = owner
    while True:
        if value.form in ("attribute", "changed", "element") and value.receiver is not None:
            value = value.receiver
        elif value.form == "operator" and value.args:  # `tmp_path / "notes"`
            value = value.args[0]
        else:
            break
    if (value.form, value.name) == ("literal", "nil"):
        return "production"  # `None` has no methods, so other code has set the variable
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


def _method(t: PythonTracer, node: Node, owner: Value, name: str) -> Value | None:
    """Returns a method of a class of the test code, if it is worth following."""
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
    t.state.fakes = tuple(fake for fake in t.state.fakes if fake is not owner)
    return bound(method, owner, cls)


def _super(t: PythonTracer, node: Node, name: str, args: Arguments, keywords: Keywords) -> Value:
    function = t.env.owner
    receiver = function.bound if function else None
    if function is None or function.owner is None or receiver is None:
        return _record(t, node, t.unknown(node, "super"), name, args, keywords, "production")
    is_own = is_test_object(t, receiver)
    method = (t.class_member if is_own else function.owner.member)(name, function.owner)
    if isinstance(method, Function):
        return _follow(t, node, method.bind(receiver), args, keywords)
    callee: Callee = "production"
    if is_own:
        callee = "framework" if name in t.words("python-test-case-methods") else "unresolved"
    return _record(t, node, receiver, name, args, keywords, callee)


def _follow(
    t: PythonTracer, node: Node, function: Function, args: Arguments, keywords: Keywords
) -> Value:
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
        wrapper = next(
            (decorator for decorator in function.decorators if decorator.origin == "production"),
            None,
        )
        if wrapper is not None:  # production code stands between the call and the body
            made = t.call(node, function.name, None, args, keywords, "production", "production")
            escape(t, (function, *filter(is_mutable, args)), made)
            return made
    first_step = t.order
    result = invoke(t, node, function, args, keywords)
    if t.ended == "raise" and not t.context.guards and t.context.frame.caller is None:
        t.ended = None  # the test would always fail, so something else must stand in for the helper
    if function.is_coroutine:
        return t.promise(node, result, first_step)
    return current(t, result)


def _instantiate(
    t: PythonTracer, node: Node, cls: Class, args: Arguments, keywords: Keywords
) -> Value:
    is_production = cls.origin == "production"
    is_plain = not is_production and all(isinstance(base, Reference) for base in cls.outside_bases)
    callee: Callee = "builtin" if is_plain else "production"
    origin: Origin = "unknown" if is_plain else "production"
    if is_plain and any(arg.origin == "production" for arg in (*args, *keywords.values())):
        origin = "production"
    trace = t.trace
    call = Instance(origin, node, t.context, cls.name, None, args, keywords, callee, t.order)
    call.cls = cls
    trace.steps.append(call)
    trace.calls.append(call)
    escape_arguments(t, call)
    if cls.lineage[-1].scope.symbols is not None and any(map(may_assert, cls.lineage)):
        call_back_methods(t, cls, call, "" if is_production else "__init__")
        t.state.fakes += (call,)
    return call


def _record(
    t: PythonTracer,
    node: Node,
    owner: Value | None,
    name: str,
    args: Arguments,
    keywords: Keywords,
    callee: Callee,
    is_looked_up: bool = True,
) -> Value:
    """Records a call that is not followed, and returns its result.

    `is_looked_up` is false for a name that was imported, which a later patch does not replace.
    """
    if name in SPECIAL and (callee != "production" or name == "setattr"):
        result = special(t, node, owner, name, args, keywords)
        if result is not None:
            return result
    if is_assertion(t, name, owner) or (callee != "production" and _is_checker(t, owner)):
        result = assert_with(t, node, name, owner, args, keywords)
        escape_functions(t, (*args, *keywords.values()), result)
        return result
    if callee == "production":
        call = t.call(node, name, owner, args, keywords, callee, "production")
    elif callee == "unresolved":
        call = t.call(node, name, owner, args, keywords, callee, "unknown")
    else:
        call = library_call(t, node, owner, name, args, keywords, callee)
        if name in _MUTATORS:
            mutate(t, call)
    if is_looked_up and (t.state.has_doubles or (owner is not None and owner.origin == "double")):
        answer(t, call)
    if call.callee != "builtin" or owner is not None or name not in PURE:
        escape_arguments(t, call)
    elif name not in _ONLY_INSPECT:
        escape_functions(t, (*args, *keywords.values()), call)
    return call


def _is_checker(t: PythonTracer, owner: Value | None) -> bool:
    return isinstance(owner, Fixture | Reference) and owner.name in t.words("python-checkers")


EXPRESSIONS: dict[str, Evaluator] = {"call": _call}
