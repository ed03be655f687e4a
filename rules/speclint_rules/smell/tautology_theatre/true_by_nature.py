"""Values that are true, or are never nil, because of the kind of thing that they are."""

from speclint import (
    AnyStep,
    Assertion,
    Call,
    ProductionCode,
    RailsApp,
    Test,
    Value,
    has_role,
    operand_of,
)
from speclint_rules.smell._shared.steps import is_operator, rules_out_nil, values_in

_COMPARISONS = ("==", "!=", "is", "is not", "in", "not in", "<", "<=", ">", ">=")


def made_true(test: Test, actual: Value) -> str:
    """Returns why a value is true, or nothing if it may be false."""
    language = actual.frame.source.roles
    if actual.form == "function" and actual.name != "block":
        return "a function is true, and this one is not called"
    if actual.form == "comprehension" and actual.name == "generator":
        return "a generator is true, whatever it would yield"
    if _is_list_of_comparisons(actual):
        return "a list of comparisons is true even if they are all false"
    items = operand_of(actual) if has_role(actual, "boolean") and actual.args else None
    if items and items.form == "comprehension" and _is_list_of_comparisons(items.args[0]):
        return "each item is a list, which is true even if its comparison is false"
    invented = test.file.vocabulary["invented-mock-attributes"]
    if actual.origin == "double" and actual.receiver and actual.name in invented:
        return f"a mock has no `{actual.name}`, and answers with another mock"
    if _is_uncalled_predicate(actual):
        return f"`{actual.name}` is not called, and a method is true"
    if _is_path(actual):
        return "a path is true whether or not its file exists"
    if _is_count(actual) and language and not language.zero_is_false:
        return "a size is true even when it is zero"
    is_lazy = isinstance(actual, Call) and actual.callee != "production"
    if (is_lazy and has_role(actual, "iterator")) or (
        language and not language.empty_is_false and _is_collection(test, actual)
    ):
        return f"what `{actual.name}` gives is true even when it holds nothing"
    return ""


def never_missing(test: Test, check: Assertion, call: Value) -> str:
    """Returns why a look-up passes even if it finds nothing, unless a later step would notice."""
    if not isinstance(call, Call) or not call.never_gives:
        return ""
    if rules_out_nil(check):
        passes = call.never_gives.issuperset(value.name for value in check.expected)
    else:
        passes = check.kind == "truthiness" and not check.negated and "falsy" in call.never_gives
    if not passes or call in values_in(step for step in test.steps if _is_other_use(step, check)):
        return ""
    return f"what `{call.name}` gives passes it even when nothing is found"


def _is_other_use(step: AnyStep, check: Assertion) -> bool:
    return step is not check and step is not check.actual and isinstance(step, Assertion | Call)


def never_nil(test: Test, actual: Value) -> str:
    """Returns why a value is never nil, or nothing if it may be."""
    is_predicate = actual.form == "call" and has_role(actual, "boolean", "comparison")
    if is_operator(actual, *_COMPARISONS) or (is_predicate and not _is_own(test, actual)):
        return "the value is true or false, so there is always one"
    if _is_count(actual):
        return "a size is there even when it is zero"
    is_there = actual.form == "comprehension" or _is_collection(test, actual)
    return "a collection is there even when it holds nothing" if is_there else ""


def misplaced_comparison(check: Assertion, actual: Value) -> str:
    """Returns the fault of `assert type(total == int)` and of `assert len(rows == 3)`."""
    is_sized = check.kind == "presence" and check.matcher == "len"
    is_wrapped = check.kind == "truthiness" and has_role(actual, "class-of", "text")
    inner = actual.args[0] if is_wrapped and actual.receiver is None and actual.args else None
    inner = actual if is_sized else inner
    if inner and is_operator(inner, *_COMPARISONS) and check.span.contains(inner.span):
        name = check.matcher if is_sized else actual.name
        return f"the comparison is inside `{name}`, which is true whatever its outcome"
    return ""


def _is_list_of_comparisons(value: Value) -> bool:
    items = value.args[:1] if value.form == "comprehension" else value.args
    is_list = value.form in ("comprehension", "list") and bool(items)
    return is_list and all(
        is_operator(item, *_COMPARISONS) or has_role(item, "comparison") for item in items
    )


def _is_count(value: Value) -> bool:
    if not has_role(value, "size") or value.receiver is None or value.form != "call":
        return False
    is_table = value.receiver.form == "constant" and value.name == "count"
    return is_table or has_role(value.receiver, "collection", "query", "matches")


def _is_uncalled_predicate(value: Value) -> bool:
    """Returns whether it names a predicate of a standard path, a query or an array's comparison."""
    owner = value.receiver
    if value.form != "attribute" or owner is None or not has_role(value, "boolean", "file-test"):
        return False
    return _is_path(owner) or _is_query(owner) or is_operator(owner, *_COMPARISONS)


def _is_path(value: Value) -> bool:
    if is_operator(value, "/"):
        return value.args[-1].form == "template" or value.args[-1].string is not None
    is_standard = isinstance(value, Call) and value.callee == "builtin"
    is_of_text = value.receiver is not None and value.receiver.form == "literal"
    return is_standard and has_role(value, "path") and not is_of_text


def _is_query(value: Value) -> bool:
    return value.form == "call" and has_role(value, "query") and has_role(value.receiver, "manager")


def _is_collection(test: Test, value: Value) -> bool:
    if not isinstance(value, Call):
        return False
    if _is_query(value) or _is_error_list(test, value):
        return True
    if has_role(value, "matches"):
        return bool(value.args) and not _is_own(test, value)
    if value.origin == "response" and value.name == "all":  # a count makes the browser insist
        return bool(value.args) and value.keywords.keys() <= {"text", "visible"}
    if not has_role(value, "collection"):
        return False
    # A name such as `reject` is the collection's method for sure only when it is given a block.
    if value.block is not None or any(given.form == "function" for given in value.args):
        return True
    return has_role(value, "query") and not _is_own(test, value)


def _is_error_list(test: Test, value: Call) -> bool:
    """Returns whether it is the errors of a validated Rails model, or those of one attribute."""
    errors = value.receiver if value.name == "[]" else value
    if errors is None or errors.receiver is None or not has_role(errors, "validation-errors"):
        return False
    model = errors.receiver
    is_validated = any(has_role(call, "saver") and call.receiver is model for call in test.calls)
    is_model = model.origin == "record" or is_validated or _is_asked_about(test, model)
    return is_model and test.file.facts(RailsApp).found


def _is_asked_about(test: Test, model: Value) -> bool:
    return any(check.actual is model and check.kind == "predicate" for check in test.assertions)


def _is_own(test: Test, call: Value) -> bool:
    """Returns whether the project has a method of this name, which may give anything."""
    is_defined = test.file.definition_of(call) is not None
    return is_defined or bool(test.file.facts(ProductionCode).members(call.name))
