"""Calls: follow the test code's own, interpret the libraries', and record the rest."""

from tree_sitter import Node

from speclint.analysis.roles import has_role
from speclint.interpret.escape import contents, escape, escape_data, escape_functions, mutate
from speclint.interpret.values import merged_origin
from speclint.languages.javascript.libraries import pages
from speclint.languages.javascript.libraries.asserts import check_by_name
from speclint.languages.javascript.libraries.doubles import SETTERS, answer, configure, forget_stubs
from speclint.languages.javascript.libraries.exports import member_of_module
from speclint.languages.javascript.libraries.standard import (
    FILE_MODULES,
    ITERATING,
    METHODS,
    PURE,
    TIMERS,
)
from speclint.languages.javascript.runner.declarers import chosen
from speclint.languages.javascript.scopes import (
    Arguments,
    Class,
    Function,
    Instance,
    Reference,
    Special,
)
from speclint.languages.javascript.syntax import promises
from speclint.languages.javascript.syntax.dropping import drop, lose
from speclint.languages.javascript.syntax.following import may_check, treatment_of
from speclint.languages.javascript.syntax.functions import call_back, call_function, run
from speclint.languages.javascript.syntax.members import member
from speclint.languages.javascript.syntax.nodes import arguments, first_operand, head, part
from speclint.languages.javascript.tracer import Pending, Tracer
from speclint.model.values import NO_KEYWORDS, Call, Callee, Value

# They never give `undefined`, unless a `?.` skips them.
_ALWAYS_GIVING = frozenset({"filter", "includes", "startsWith", "endsWith"})
_DATA = frozenset({"literal", "template", "pattern", "list"})


def _call(t: Tracer, node: Node, callee: Node | None = None) -> Value:
    callee = callee or head(node)
    kind = callee.type
    if kind == "member_expression":
        earlier, name = head(callee), t.member_name(callee)
        if name in promises.CHAINING:
            return promises.chain(t, node, earlier, name)
        owner, start = t.evaluate(earlier), t.order
        result = call_method(t, node, owner, name, _arguments(t, node))
        if name in promises.COMBINING and owner.name == "Promise" and isinstance(result, Call):
            return promises.combined(t, node, result, start)
        if name in _ALWAYS_GIVING and "?." in t.text(callee):
            return t.choice(node, (result, t.nil(node)))
        return result
    if kind == "await_expression":  # how the grammar reads `await f<T>()`
        return t.awaited(_call(t, node, first_operand(callee)))
    target = t.evaluate(callee)
    result = call_value(t, node, target, _arguments(t, node))
    if kind != "identifier":  # `handlers[key]()` may call any of them
        escape(t, contents(t, target), result)
    return result


def _arguments(t: Tracer, call: Node) -> Arguments:
    return tuple([t.evaluate(argument) for argument in arguments(call)])


def call_value(t: Tracer, node: Node, target: Value, args: Arguments) -> Value:
    if target.form == "choice":
        target = chosen(target)
    if isinstance(target, Special):
        return target.call(t, node, args)
    if isinstance(target, Function):
        return call_function(t, node, target, args)
    if isinstance(target, Reference):
        return _call_reference(t, node, target, args)
    if target.form == "attribute":  # a method that was taken from its object
        return _record(t, node, target.name, target.receiver, args, "production", target)
    options = [part for part in (target.receiver, *target.args) if isinstance(part, Function)]
    is_unseen = target.form == "unknown" or any(may_check(t, option) for option in options)
    name = target.name if target.form != "call" else "()"
    return _record(t, node, name, target, args, "unresolved" if is_unseen else "production")


def _call_reference(t: Tracer, node: Node, target: Reference, args: Arguments) -> Value:
    owner, name = target.split()
    if name in TIMERS and owner is None:
        return promises.timer(t, node, name, args)
    if target.callee == "builtin":
        return _standard(t, node, name, owner, args, target.name in PURE)
    return _record(t, node, name, owner, args, target.callee, target)


def call_method(t: Tracer, node: Node, owner: Value, name: str, args: Arguments) -> Value:
    if owner.form == "choice":
        owner = chosen(owner)
    if isinstance(owner, Special):
        return owner.call_method(t, node, name, args)
    if name in SETTERS:
        return configure(t, node, owner, name, args)
    if isinstance(owner, Reference):
        if owner.is_module and isinstance(known := member_of_module(t, node, owner, name), Special):
            return known.call(t, node, args)
        if (owner.name, name) == ("Promise", "withResolvers"):
            return promises.with_resolvers(t, node)
        if owner.callee == "builtin":
            return _standard(t, node, name, owner, args, owner.name in PURE and name != "random")
        return _record(t, node, name, owner, args, owner.callee)
    if name in ITERATING and args and isinstance(args[0], Function):
        return _iterate(t, node, owner, name, args)
    may_be_own = owner.form not in ("call", "attribute") or isinstance(owner, Instance)
    if may_be_own and (result := _call_own_method(t, node, owner, name, args)):
        return result
    if name in METHODS and _is_standard(owner):
        return _standard(t, node, name, owner, args, True)
    if isinstance(owner, Pending):
        t.use(owner, "escaped")
    return _record(t, node, name, owner, args, "production")


def _call_own_method(
    t: Tracer, node: Node, owner: Value, name: str, args: Arguments
) -> Value | None:
    """Returns the result, if the method is one of the test code's that is followed."""
    if isinstance(owner, Function):
        if name == "call" and args:
            return call_function(t, node, owner.bound_to(args[0]), args[1:])
        return t.record(node, name, None, (owner, *args), "unresolved")
    cls = owner.receiver if isinstance(owner, Instance) else owner
    if isinstance(cls, Class):
        method = cls.method(name)
        is_followed = method is not None and _may_matter(t, method)
        return (
            call_function(t, node, method.bound_to(owner), args) if method and is_followed else None
        )
    if owner.form not in ("mapping", "changed"):
        return None
    found = member(t, node, owner, name)
    if isinstance(found, Function) and (owner.form == "mapping" or _may_matter(t, found)):
        return call_function(t, node, found.bound_to(owner), args)
    return found.call(t, node, args) if isinstance(found, Special) else None


def _may_matter(t: Tracer, method: Function) -> bool:
    """Returns False for a method that only acts: what it does to its object is not tracked."""
    return may_check(t, method) or treatment_of(t, method) == "check"


def _is_standard(value: Value) -> bool:
    """Returns whether a value is sure to be one of the language's own."""
    if value.form == "changed" and value.receiver is not None:
        return value.receiver.form == "list"
    if value.form in _DATA or value.origin == "literal":
        return True
    return isinstance(value, Call) and value.callee == "builtin" and value.name == "new"


def _standard(
    t: Tracer, node: Node, name: str, owner: Value | None, args: Arguments, is_pure: bool
) -> Value:
    """Returns a call of the standard library. A pure one depends on its operands alone."""
    inputs = args if owner is None or isinstance(owner, Reference) else (owner, *args)
    origin = merged_origin(inputs)
    if not is_pure and origin in ("literal", "double"):
        origin = "unknown"
    call = t.call(node, name, owner, args, NO_KEYWORDS, "builtin", origin)
    if owner is not None and owner.name.partition(".")[0] in FILE_MODULES:
        call.origin = "file"
    if has_role(call, "mutator"):
        mutate(t, call)
        escape(t, args, call)
    elif is_pure and not name.startswith(("assign", "define", "set", "new")):
        escape_functions(t, args, call)
    else:
        escape(t, args, call)
    return call


def _iterate(t: Tracer, node: Node, owner: Value, name: str, args: Arguments) -> Value:
    """Returns the result of `forEach`, `map` or the like, whose callback is a loop's body."""
    function = args[0]
    assert isinstance(function, Function)
    items = contents(t, owner)
    escape_data(t, items)
    escape_functions(t, items, owner)
    item, start = t.element(node, owner), t.order
    given = (t.unknown(node), item) if name.startswith("reduce") else (item, t.unknown(node))
    outer = t.context
    result = run(t, node, function, given, t.new_guard("loop", node, owner))
    if name == "forEach":
        body = part(function.node, "body")
        if function.is_async:
            promise = t.pending(node, result, start, "each")
            if isinstance(promise, Pending) and function.awaits:
                lose(t, node, promise)
        elif body.type != "statement_block" and function.frame is outer.frame:
            drop(t, body, result)
    else:
        t.drop_unfinished(result)
    is_standard = _is_standard(owner)
    callee: Callee = "builtin" if is_standard else "production"
    origin = merged_origin((owner, result, *args[1:])) if is_standard else "production"
    call = t.call(node, name, owner, args, NO_KEYWORDS, callee, origin)
    if name in ("find", "findLast"):
        call.never_gives = frozenset({"null"})
    return call


def _record(
    t: Tracer,
    node: Node,
    name: str,
    owner: Value | None,
    args: Arguments,
    callee: Callee,
    function: Value | None = None,
) -> Value:
    """Returns a call that is not followed. `function` is what was called, if not as a method."""
    if name in pages.WAITING and (result := pages.wait(t, node, name, owner, args)):
        return result
    for given in args:
        if given.form == "unknown" and isinstance(given, Special):
            callee = "unresolved"  # it is given the means to assert
    call = t.record(node, name, owner, args, callee)
    answer(t, call, function)
    if owner is not None and owner.form == "attribute" and t.state.has_doubles:
        forget_stubs(t, owner)
    if owner is not None and owner.form == "changed":
        mutate(t, call)
    check_by_name(t, node, call)
    return pages.describe(t, node, call) if name in pages.DESCRIBED else call


def _new(t: Tracer, node: Node) -> Value:
    maker, args = t.evaluate(part(node, "constructor")), _arguments(t, node)
    if isinstance(maker, Class):
        made = Instance(
            "production", node, t.context, "new", maker, args, {}, "production", t.order
        )
        t.trace.steps.append(made)
        t.trace.calls.append(made)
        escape(t, args, made)
        if constructor := maker.method("constructor"):
            call_back(t, constructor, made)
        return made
    if not isinstance(maker, Reference) or maker.callee != "builtin":
        call = t.record(node, "new", maker, args)
        escape_functions(t, (maker,), call)
        return call
    if maker.name == "Promise" and args and isinstance(args[0], Function):
        return promises.new_promise(t, node, maker, args[0])
    if maker.name == "RegExp" and args and args[0].string is not None:
        return Value("pattern", "literal", node, t.context, "", args[0].string)
    return _standard(t, node, "new", maker, args, False)


EXPRESSIONS = {"call_expression": _call, "new_expression": _new}
