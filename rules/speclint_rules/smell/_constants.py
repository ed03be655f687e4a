"""Values that production code has no hand in, and checks that hold for any value."""

import re
from collections.abc import Iterable

from speclint import Assertion, Call, Test, Value, settled, truth

_PLAIN = ("literal", "pattern", "template", "list", "mapping", "operator", "double")
_SIZES = ("len", "size", "length", "count")
_NEVER_NEGATIVE = {(">=", 0), (">", -1), ("assertGreaterEqual", 0), ("assertGreater", -1)}
_ROOT_CLASSES = ("object", "Object", "BasicObject")
_INVENTED = re.compile(r"called_\w+|not_called|has_calls|any_call|assert[a-z]\w*")


def is_fixed(value: Value) -> bool:
    """Whether the test alone decides a value."""
    if isinstance(value, Call):
        stub = value.stub
        return stub is not None and all(map(is_fixed, stub.returns))
    if value.form == "constant":
        is_own = bool(value.args) and value.args[0].frame.source is value.frame.source
        return is_own and is_fixed(value.args[0])
    if value.form == "double":
        return True
    return value.form in _PLAIN and value.origin != "production" and all(map(is_fixed, value.args))


def may_have_changed(test: Test, values: Iterable[Value]) -> bool:
    """Whether other code can have got hold of any of these values since the test made them."""
    own = {part for value in values for part in value.parts() if _is_mutable(part)}
    if not own:
        return False
    named = any(binding.value in own for binding in test.bindings)
    shared = any(part.frame.kind == "definition" for part in own)
    if (named or shared) and any(part.form != "literal" for part in own):
        # A list or a double that has a name is how a test watches what its callbacks do.
        return any(call.callee != "double" and call.in_body for call in test.calls) or any(
            not part.in_body for part in own
        )
    handed = [call for call in test.calls if call.callee != "double"]
    given = [*handed, *(value for double in test.doubles for value in double.returns)]
    return any(part in own for value in given for part in value.parts())


def _is_mutable(value: Value) -> bool:
    return value.form in ("list", "mapping", "template", "double") or value.name == "string"


def always_true(check: Assertion) -> str:
    """Why a check holds whatever its value is, or nothing."""
    actual = check.actual
    expected = check.expected[0] if check.expected else None
    if actual is None or check.negated or check.each:
        return ""
    if check.kind == "truthiness" or (expected and expected.literal is True):
        if actual.form == "operator" and len(actual.args) == 2:
            left, right = actual.args
            if why := _never_negative(check, left, actual.name, right):
                return why
        return _always_truthy(check, actual) if check.kind == "truthiness" else ""
    if expected is None:
        return ""
    if check.kind == "ordering":
        return _never_negative(check, actual, check.matcher, expected)
    if check.kind == "type" and expected.form == "constant" and expected.name in _ROOT_CLASSES:
        return "" if "instance_of" in check.matcher else f"everything is an `{expected.name}`"
    return ""


def _never_negative(check: Assertion, size: Value, operator: str, bound: Value) -> str:
    if check.frame.kind == "helper" and bound.frame is not check.frame:
        return ""  # its other callers give other bounds
    is_size = size.form == "call" and size.name in _SIZES and (size.name == "len" or not size.args)
    holds = bound.name == "integer" and (operator, bound.literal) in _NEVER_NEGATIVE
    return "a size is never negative" if is_size and holds else ""


def _always_truthy(check: Assertion, actual: Value) -> str:
    form = actual.form
    # A helper may check what it is given, for the sake of its other callers.
    is_own = check.frame.kind == "body" or check.span.contains(actual.span)
    if form == "list" and is_own and actual.name == "tuple" and actual.args:
        return "a tuple that is not empty is true"
    if form == "template" and is_own and any(part.string for part in actual.args):
        return "a string with text in it is true"
    if form == "function" and actual.name != "block":
        return "a function is true, and this one is not called"
    if form == "comprehension" and actual.name == "generator":
        return "a generator is true, whatever it would yield"
    if form == "operator" and actual.name == "or":
        written = (one for one in actual.args if check.span.contains(one.span))
        fixed = next(filter(_is_true_literal, written), None)
        return f"`or {fixed.span.brief(30)}` makes it true" if fixed else ""
    if form == "choice" and actual.receiver is not None and len(actual.args) == 2:
        compared, other = actual.args
        if compared.form == "operator" and _is_true_literal(other) and other.name != "boolean":
            condition, constant = _condition(actual, compared, other), other.span.brief(30)
            return f"unless `{condition}` holds, precedence leaves it asserting only `{constant}`"
    if actual.origin == "double" and actual.receiver and _INVENTED.fullmatch(actual.name):
        return f"a mock has no `{actual.name}`, and answers with another mock"
    return ""


def _condition(choice: Value, first: Value, second: Value) -> str:
    """As the conditional expression spells it, and not where its value was made."""
    between = choice.span._replace(start_byte=first.span.end_byte, end_byte=second.span.start_byte)
    found = re.fullmatch(r"\)? ?if (.+) else ?\(?", between.brief(45))
    return found[1] if found else (choice.receiver or choice).span.brief(30)


def _is_true_literal(value: Value) -> bool:
    return value.form in ("literal", "list", "mapping") and truth(settled(value)) is True
