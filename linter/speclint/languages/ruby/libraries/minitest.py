"""`assert_*`, `refute_*` and `must_*`, from Minitest, Rails and Capybara."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from speclint.interpret.values import Keywords
from speclint.languages.ruby.libraries.actions import run_action
from speclint.languages.ruby.libraries.conditions import lower_condition
from speclint.languages.ruby.routines import Closure
from speclint.languages.ruby.syntax import nodes
from speclint.languages.ruby.syntax.arguments import arguments, run_callback
from speclint.languages.ruby.tracer import RubyTracer
from speclint.model.source import Extent
from speclint.model.steps import MatcherKind
from speclint.model.values import NO_KEYWORDS, Value


class _Shape(NamedTuple):
    kind: MatcherKind
    actual: int  # the index of the argument; -1 if there is none
    size: int  # how many arguments come before the message
    negated: bool = False


_SHAPES = {
    "": _Shape("truthiness", 0, 1),
    "equal": _Shape("equality", 1, 2),
    "dom_equal": _Shape("equality", 1, 2),
    "same": _Shape("identity", 1, 2),
    "nil": _Shape("identity", 0, 1),
    "empty": _Shape("presence", 0, 1, negated=True),
    "includes": _Shape("containment", 0, 2),
    "include": _Shape("containment", 0, 2),
    "match": _Shape("pattern", 1, 2),
    "kind_of": _Shape("type", 1, 2),
    "instance_of": _Shape("type", 1, 2),
    "respond_to": _Shape("shape", 0, 2),
    "predicate": _Shape("predicate", 0, 2),
    "operator": _Shape("ordering", 0, 3),
    "in_delta": _Shape("ordering", 1, 3),
    "in_epsilon": _Shape("ordering", 1, 3),
    "response": _Shape("status", -1, 1),
    "status": _Shape("status", -1, 1),
    "raises": _Shape("raises", -1, 9),
    "raise": _Shape("raises", -1, 9),
    "throws": _Shape("raises", -1, 1),
    "nothing_raised": _Shape("raises", -1, 0, negated=True),
    "difference": _Shape("change", 0, 2),
    "changes": _Shape("change", 0, 1),
    "redirected_to": _Shape("other", -1, 1),
    "requested": _Shape("interaction", 0, 2),
    "mock": _Shape("interaction", 0, 1),
}
_OTHER = _Shape("other", -1, 9)
_ASSERTION = re.compile(r"(?:assert|(refute))(_not|_no)?(?:_|$)(.*)")
_MUST_NAMES = {"be_same_as": "same", "be_close_to": "in_delta", "be": "operator", "raise": "raises"}


def assertion(
    t: RubyTracer, node: Node, name: str, given: Sequence[Node], block: Node | None
) -> Value:
    args, keywords, closure = arguments(t, given, block)
    parts = _ASSERTION.match(name)
    shape = _SHAPES.get(parts[3], _OTHER) if parts else _OTHER
    negated = bool(parts and (parts[1] or parts[2])) != shape.negated
    index = shape.actual
    if shape.kind == "change" and (negated or (args and args[0].form == "mapping")):
        shape = shape._replace(size=1)  # no amount comes before the message
    if len(args) < shape.size and keywords and shape.kind in ("equality", "change"):
        args = (*args, t.mapping(node, keywords)) if shape.kind == "equality" or not args else args
    actual = args[index] if 0 <= index < len(args) else None
    places = nodes.code_in(given)
    actual_at = places[index] if actual is not None and index < len(places) else None
    expected = tuple(arg for i, arg in enumerate(args[: shape.size]) if i != index)
    message = args[shape.size] if len(args) > shape.size else None
    if shape.kind == "raises":
        expected, message = _errors_and_message(expected)
        expected += (keywords["match"],) if "match" in keywords else ()
    check = _Check(t, node, name, shape, negated, actual, actual_at, expected)
    return _record(check, args, keywords, closure, message)


def must(
    t: RubyTracer,
    at: Extent,
    actual: Value | None,
    name: str,
    args: tuple[Value, ...],
    block: Value | None,
    actual_at: Extent | None = None,
) -> Value:
    key = _MUST_NAMES.get(name[5:], name[5:].removeprefix("be_"))
    shape = _SHAPES.get("predicate" if key == "operator" and len(args) == 1 else key, _OTHER)
    negated = name.startswith("wont_") != shape.negated
    if isinstance(actual, Closure):
        actual, block = None, actual
    size = shape.size - (shape.actual >= 0)
    expected, message = args[:size], args[size] if len(args) > size else None
    if shape.kind == "raises":
        expected, message = _errors_and_message(args)
    check = _Check(t, at, name, shape, negated, actual, actual_at, expected)
    return _record(check, args, NO_KEYWORDS, block, message)


def _errors_and_message(args: tuple[Value, ...]) -> tuple[tuple[Value, ...], Value | None]:
    """Returns the classes that `assert_raises` is given, and any text, which it does not match."""
    last = args[-1] if args else None
    if last and (last.name == "string" or last.form in ("template", "pattern")):
        return args[:-1], last
    return args, None


def check_on(
    t: RubyTracer,
    at: Extent,
    receiver: Value,
    name: str,
    args: tuple[Value, ...],
    keywords: Keywords,
    block: Value | None,
) -> Value | None:
    """Records `page.assert_text`, `mock.verify` or `x.must_equal`. Returns None for other calls."""
    if name.startswith(("must_", "wont_")):
        return must(t, at, receiver, name, args, block) if t.minitest and name[-1] != "?" else None
    if name == "verify" and (
        receiver.form == "double" or (t.minitest and receiver.form == "unknown")
    ):
        t.assertion(at, "interaction", name, receiver)
        return t.nothing
    if not name.startswith(("assert", "refute")) or receiver.origin not in ("response", "unknown"):
        return None
    check = _Check(t, at, name, _OTHER, "_no_" in name, receiver, None, args)
    return _record(check, args, keywords, block, None)


class _Check(NamedTuple):
    tracer: RubyTracer
    at: Extent
    name: str
    shape: _Shape
    negated: bool
    actual: Value | None
    actual_at: Extent | None
    expected: tuple[Value, ...]


def _record(
    check: _Check,
    args: tuple[Value, ...],
    keywords: Keywords,
    block: Value | None,
    message: Value | None,
) -> Value:
    t, at, name, shape, negated, actual, actual_at, expected = check
    kind = shape.kind
    matcher = t.matcher(at, name, None, args, keywords)
    if (
        isinstance(block, Closure)
        and actual is not None
        and kind not in ("change", "other", "interaction")
    ):
        run_callback(t, block, matcher)  # a check of a value has no use for a block
    elif isinstance(block, Closure):
        run_action(t, block, kind == "raises" and not negated, expected)
        actual = actual or block
    if kind == "change":
        if isinstance(actual, Closure) and actual is not block:
            actual = t.run_block(actual)
        elif actual is not None and actual.origin == "literal":  # a string of code to evaluate
            actual = Value("unknown", "production", actual.at, actual.context, actual.string or "")
        expected += tuple(keywords[key] for key in ("from", "to") if key in keywords)
    elif kind == "identity" and not expected:
        expected = (t.nil(at),)
    elif kind == "status":
        actual = t.call(at, "response", None, (), NO_KEYWORDS, "framework", "response")
    elif kind == "ordering" and expected and expected[0].name == "symbol":
        name, expected = expected[0].string or name, expected[1:]
    elif kind == "truthiness" and actual is not None:
        if actual is t.nothing:  # `assert mock.verify`
            return t.nothing
        if actual.form == "literal" and actual.name == "boolean" and actual.literal == negated:
            kind = "failure"
    step = t.assertion(at, kind, name, actual, expected, negated, actual_at)
    step.message, step.chain, step.block = message, (matcher,), block
    if kind == "truthiness":
        lower_condition(step)
    if kind == "raises":
        return Value("unknown", "production", at, t.context, "exception")
    return t.nothing if kind != "other" else Value("unknown", "response", at, t.context, name)
