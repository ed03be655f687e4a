"""Comparisons, predicates, matchers and exceptions that a statement computes and throws away."""

from collections.abc import Iterator

from speclint.analysis.roles import has_role
from speclint.interpret.dead_checks.marking import Dead
from speclint.model.context import DeadReason
from speclint.model.steps import AnyStep, Assertion, DeadCheck, Doubt, Statement
from speclint.model.tests import Trace
from speclint.model.values import Call, Matcher, Value

COMPARISONS = frozenset(
    {"==", "!=", "===", "!==", "<", "<=", ">", ">=", "=~", "!~", "is", "is not", "in", "not in"}
)
_ERROR_NAMES = ("Error", "Exception", "Assertion")


def discarded(trace: Trace) -> Iterator[Dead]:
    reported = {check.value for check in trace.dead_checks}
    for statement in trace.statements:
        value = statement.value
        if value is None or statement.has_effect or value in reported:
            continue
        if statement.context.frame.root.everywhere:
            continue
        is_unraised = _is_unraised(statement, value)
        is_dead, doubt = (True, None) if is_unraised else _judge(trace, statement, value)
        if is_dead:
            reason: DeadReason = "unraised" if is_unraised else "discarded"
            at, context, order = statement.at, statement.context, statement.end - 1
            yield Dead(DeadCheck(at, context, order, reason, None, value, None, doubt, statement))


def _judge(trace: Trace, statement: Statement, value: Value) -> tuple[bool, Doubt | None]:
    """Returns whether a dropped value looks meant as a check, and any doubt about that."""
    if isinstance(value, Matcher):
        is_applied = any(value in check.chain for check in trace.assertions)
        return not (is_applied or _is_expected_to_raise(statement)), None
    compares = is_comparison(value)
    is_predicate = statement.in_body and _is_predicate(value)
    is_read = statement.frame.kind == "body" and _is_idle_read(value)
    if compares and _compares_calls_in_a_watched_block(statement, value):
        return True, "may-raise"
    if not (compares or is_predicate or is_read) or _is_run_for_effect(trace, statement, value):
        return False, None
    if compares:
        if _is_in_unknown_manager(trace, statement):
            return True, "may-raise"
        return True, "may-act" if _may_reach_a_fake(trace, statement, value) else None
    if is_read:
        return True, "may-act" if value.form == "attribute" else None
    if isinstance(value, Call) and value.callee == "framework" and value.args:
        return _browser_predicate(trace, statement)
    return _is_last_step(trace, statement, value), None


def _compares_calls_in_a_watched_block(statement: Statement, value: Value) -> bool:
    """Returns True for `old(1) == new(1)` where a warning is expected: a call may give that."""
    kinds = {guard.kind for guard in statement.guards}
    if kinds != {"action"} or (value.form, value.name) != ("operator", "=="):
        return False
    return all(side.form == "call" and value.span.contains(side.span) for side in value.args)


def _may_reach_a_fake(trace: Trace, statement: Statement, value: Value) -> bool:
    """Returns whether it calls a method, and the next check looks at an object of the test's."""
    check = next((check for check in trace.assertions if check.order >= statement.end), None)
    if check is None or check.actual is None or value.form != "call":
        return False
    return check.actual.root.form == "class" or check.actual.origin in ("literal", "unknown")


def is_comparison(value: Value) -> bool:
    if value.form == "operator":
        if value.name in ("and", "or"):  # but `a == b or fail()` is a check
            return any(map(is_comparison, value.args)) and all(map(_only_asks, value.args))
        return value.name == "not" or value.name in COMPARISONS
    if value.form == "list":  # a comparison with its message
        return value.name == "tuple" and bool(value.args) and is_comparison(value.args[0])
    if value.form == "call" and value.name in ("all", "any"):
        items = value.args[0] if value.args else value.receiver
        item = items.args[0] if items and items.form == "comprehension" else items
        return item is not None and is_comparison(item)
    return bool(value.args) and has_role(value, "comparison")


def _is_predicate(value: Value) -> bool:
    if value.form == "operator":
        return value.name in ("and", "or") and all(map(_is_predicate, value.args))
    if not isinstance(value, Call) or (value.callee == "builtin" and value.receiver is None):
        return False
    return has_role(value, "predicate")


def _is_idle_read(value: Value) -> bool:
    """Returns whether it reads a key of parsed data, or a member of a result that is not kept."""
    owner = value.receiver
    if has_role(value, "quiet-lookup"):
        return has_role(owner, "parser") and all(key.form == "literal" for key in value.args)
    if value.form != "attribute" or not isinstance(owner, Call) or has_role(owner, "constructor"):
        return False
    return owner.callee == "production" and value.span.contains(owner.span)


def _only_asks(value: Value) -> bool:
    return is_comparison(value) or _is_predicate(value)


def _is_expected_to_raise(statement: Statement) -> bool:
    return any(guard.kind in ("raises", "action") for guard in statement.guards)


def _is_run_for_effect(trace: Trace, statement: Statement, value: Value) -> bool:
    """Returns whether the test may compute the value to see it raise, warn or reach a spy."""
    kinds = {guard.kind for guard in statement.guards}
    if any(_watches_the_rest(check) for check in trace.assertions if check.order < statement.end):
        kinds.add("action")
    if kinds & {"raises", "try"} or ("action" in kinds and not _compares_a_result(value)):
        return True
    siblings = (each for each in trace.statements if each.parent is statement.parent)
    if "callback" in kinds and sum(each.frame is statement.frame for each in siblings) == 1:
        return True
    if value.frame is not statement.frame and _helper_acts(trace, statement, value):
        return True
    spies = [check.actual for check in trace.assertions if check.kind == "interaction"]
    if not spies:
        return False
    actions = (call for call in trace.calls if call.in_body and call.callee == "production")
    is_only_action = all(statement.start <= call.order < statement.end for call in actions)
    is_spied = bool(value.args) and value.args[0] in spies and not _later(trace, statement)
    return _is_predicate(value) or is_spied or (is_only_action and not _compares_a_result(value))


def _watches_the_rest(check: Assertion) -> bool:
    """Returns True for a check such as a `@raises` decorator, or warnings that are made errors."""
    return check.kind == "other" and check.actual is None and check.in_body


def _compares_a_result(value: Value) -> bool:
    """Returns True for `load(x) == 3`, where it is the call that acts and not the comparison."""
    if (value.form, value.name) != ("operator", "=="):
        return False
    left, right = value.args
    is_written_here = left.at.start_byte == value.at.start_byte and left.form == "call"
    return is_written_here and right.origin == "literal" and not has_role(left, "constructor")


def _helper_acts(trace: Trace, statement: Statement, value: Value) -> bool:
    """Returns whether the helper that gave the value does more than compute it."""
    own = [each for each in trace.statements if each.frame is value.frame]
    return any(each.value is not None for each in own) or bool(_later(trace, statement) and own[1:])


def _is_in_unknown_manager(trace: Trace, statement: Statement) -> bool:
    """Returns whether a `with` around it may expect it to raise or to warn."""
    managers = [call for call in trace.calls if call.use == "entered" and call.callee != "builtin"]
    holder = statement.parent
    while holder is not None:
        if any(holder.start <= call.order < statement.start for call in managers):
            return statement.value is None or not _compares_a_result(statement.value)
        holder = holder.parent
    return False


def _later(trace: Trace, statement: Statement) -> list[AnyStep]:
    """Returns the steps that follow a statement, but for the suite's and the teardown's calls."""
    later = (step for step in trace.steps if step.order >= statement.end)
    own = (step for step in later if not step.frame.root.everywhere)
    return [step for step in own if step.in_body or isinstance(step, Assertion)]


def _is_last_step(trace: Trace, statement: Statement, predicate: Value) -> bool:
    """Returns whether nothing follows that could see an effect of the predicate."""
    if isinstance(predicate, Call) and predicate.callee == "unresolved":
        return False
    inside = (check for check in trace.assertions if statement.start <= check.order < statement.end)
    if any(inside):  # `all?` stands for `each`, or a helper asserts
        return False
    return not any(
        isinstance(step, Assertion) or (isinstance(step, Call) and not _is_predicate(step))
        for step in _later(trace, statement)
    )


def _browser_predicate(trace: Trace, statement: Statement) -> tuple[bool, Doubt | None]:
    """Returns whether to report it, and the doubt. It waits, which may serve what follows."""
    if statement.frame.kind != "body":
        return False, None
    for step in _later(trace, statement):
        if isinstance(step, Assertion) and step.in_body:
            page = step.actual
            waits_itself = page is None or (page.origin == "response" and page.receiver is None)
            return waits_itself, "may-wait"
        if isinstance(step, Call) and step.args and not _is_predicate(step):
            return False, None
    return True, None


def _is_unraised(statement: Statement, value: Value) -> bool:
    """Returns whether it builds an exception in a place where one would be raised."""
    if not isinstance(value, Call) or not has_role(value, "constructor"):
        return False
    cls = value.receiver if value.name == "new" and value.receiver else value
    if not cls.name.endswith(_ERROR_NAMES) or value.frame is not statement.frame:
        return False
    innermost = statement.guards[-1].kind if statement.guards else None
    is_standard = value.callee == "builtin"
    return (is_standard or innermost in ("branch", "handler")) and not _is_expected_to_raise(
        statement
    )
