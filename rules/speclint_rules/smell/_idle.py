"""Ways in which a test's checks would hold even if its action did nothing."""

import re

from speclint import Assertion, Binding, Call, Request, Test, Value, same

from ._steps import is_literal, label, plain
from ._words import phrase, says

# Storing a value and reading it back is a behaviour of its own, and so is building an object.
_ROUND_TRIPS = re.compile(
    r"(?:save|reload|refresh\w*|commit|flush|add|valid\?|validate|full_clean|persist\w*|new)!?"
)
_EXISTS = ("exist?", "exists", "is_file", "isfile", "file?")
_SIZES = ("size", "length", "count", "len")
_ACTORS = ("production", "unresolved", "framework")


def acts_after(test: Test, order: int) -> bool:
    """Whether any code runs later, apart from the hooks of the whole suite."""
    later = (step for step in test.steps if step.order > order and not step.frame.root.everywhere)
    return any(isinstance(step, Call | Request | Binding) for step in later)


def forbids_a_message(check: Assertion) -> bool:
    return check.kind == "interaction" and (
        check.negated or any(link.name == "never" for link in check.chain)
    )


def only_builds(test: Test) -> bool:
    """Whether all the code under test that it runs is constructors."""
    calls = [c for c in test.calls if c.callee in _ACTORS and not c.frame.root.everywhere]
    return any(c.callee == "production" for c in calls) and all(
        (_builds(call) and "create" not in call.name) or call.origin == "double" for call in calls
    )


def acts_before_the_data(test: Test, checks: list[Assertion]) -> Call | None:
    """The last action, if every check finds nothing on a record that is created after it."""
    actual = checks[0].actual
    if actual is None or not expects_a_default(checks[0]):
        return None
    record = next((one for one in actual.chain() if one.name in ("create", "create!")), None)
    if not isinstance(record, Call) or record.origin != "record":
        return None
    reads = {part for check in checks if check.actual for part in check.actual.parts()}
    if not all(expects_a_default(c) and c.actual and record in c.actual.chain() for c in checks):
        return None
    acts = [c for c in test.calls if c.in_body and c.callee in _ACTORS and c not in reads]
    if not acts or acts[-1].order > record.order or not any(one.name == "reload" for one in reads):
        return None
    return None if _builds(acts[-1]) or acts[-1].callee != "production" else acts[-1]


def subject_of(value: Value) -> Value:
    """The object itself, behind calls that read it again from the database."""
    value = plain(value)
    while value.name == "reload" and value.receiver is not None:
        value = plain(value.receiver)
    return value


def last_set(test: Test, actual: Value, before: int) -> tuple[Value, Call] | None:
    """The value that the test last gave to the attribute that `actual` reads, and where."""
    if actual.receiver is None or (actual.args and actual.name != "[]"):
        return None
    owner, name = subject_of(actual.receiver), label(actual)
    for call in reversed(test.calls):
        if call.order < before:
            is_owner = call.receiver is not None and subject_of(call.receiver) is owner
            if is_owner and call.name == f"{name}=" and call.args:
                return plain(call.args[-1]), call
            if call is owner and name in call.keywords and _builds(call):
                return plain(call.keywords[name]), call
    return None


def restated(test: Test, check: Assertion) -> tuple[Call, Call] | None:
    """The setup that a check repeats, and the action that ran in between."""
    if check.kind not in ("equality", "identity") or check.negated or len(check.expected) != 1:
        return None
    actual = plain(check.actual) if check.actual else None
    found = last_set(test, actual, check.order) if actual else None
    if found is None or actual is None or actual.receiver is None:
        return None
    (given, setup), owner = found, subject_of(actual.receiver)
    if given.form != "literal" or not same(given, plain(check.expected[0])):
        return None
    between = [s for s in test.steps if setup.order < s.order < check.order and s.in_body]
    requests = [step.call for step in between if isinstance(step, Request)]
    actions = requests or [s for s in between if isinstance(s, Call) and _acts_on(test, s, owner)]
    if len(actions) != 1:  # the value may be changed, and then changed back
        return None
    sent = (part.keywords.get(label(actual)) for part in actions[0].parts())
    if any(one is not None and not same(plain(one), given) for one in sent):
        return None  # it checks that a new value is refused
    return setup, actions[0]


def unchanged_input(check: Assertion) -> Call | None:
    """The call whose result is compared with the one thing that it was given."""
    if check.kind != "equality" or check.negated or len(check.expected) != 1:
        return None
    call = plain(check.actual) if check.actual else None
    if not isinstance(call, Call) or call.callee != "production" or len(call.args) != 1:
        return None
    given = plain(call.args[0])
    is_data = given.origin == "literal" and (given.string or given.args)
    return call if is_data and same(given, plain(check.expected[0])) else None


def never_validated(test: Test, check: Assertion) -> Value | None:
    """The `errors` that a check finds empty, if nothing has run that could fill them."""
    actual = plain(check.actual) if check.actual else None
    errors = next((one for one in actual.chain() if one.name == "errors"), None) if actual else None
    if actual is None or not isinstance(errors, Call) or errors.receiver is None:
        return None
    expected = check.expected[0] if check.expected else None
    if check.kind in ("presence", "containment", "shape"):
        finds_none = check.negated
    else:
        is_zero = expected is not None and is_literal(expected, 0) and actual.name in _SIZES
        is_empty = expected is not None and expected.form == "list" and not expected.args
        finds_none = not check.negated and (is_zero or is_empty)
    owner = subject_of(errors.receiver)
    if not finds_none or not isinstance(owner, Call) or not _builds(owner):
        return None
    idle = owner.name in ("build", "build_stubbed")
    for step in test.steps:
        if owner.order < step.order < errors.order:
            if isinstance(step, Call) and step.receiver is owner and step.name.endswith("="):
                idle = True
            elif isinstance(step, Call | Assertion) and _uses(step, owner):
                idle = False
    return errors if idle else None


def made_too_late(test: Test, check: Assertion) -> tuple[Call, Request] | None:
    """A record that the check expects not to see in a response that was made before it."""
    if not check.negated or check.kind not in ("containment", "pattern") or not test.requests:
        return None
    request = next((one for one in reversed(test.requests) if one.order < check.order), None)
    if request is None or check.actual is None or check.actual.origin != "response":
        return None
    for expected in check.expected:
        for part in expected.parts():
            is_made = part.origin == "record" and part.name in ("create", "create!")
            if is_made and isinstance(part, Call) and part.order > request.order:
                return part, request
    return None


def dropped_result(test: Test, checks: list[Assertion]) -> Binding | None:
    """A production result that is named and never read, while the checks look at its input."""
    for binding in test.bindings:
        call = binding.value
        if binding.scope != "local" or binding.read or binding.frame.kind != "body":
            continue
        if isinstance(call, Call) and call.callee == "production" and not _builds(call):
            inputs = [plain(one) for one in call.args if plain(one).origin == "literal"]
            roots = [plain(check.actual).root for check in checks if check.actual]
            if roots and binding.name[0] != "_" and all(root in inputs for root in roots):
                return binding
    return None


def expects_a_default(check: Assertion) -> bool:
    if check.kind == "presence":
        return check.negated
    if check.kind not in ("equality", "identity") or check.negated or not check.expected:
        return False
    value = check.expected[0]
    return is_literal(value, None, 0, "") or (value.form in ("list", "mapping") and not value.args)


def only_exists(check: Assertion) -> bool:
    actual = plain(check.actual) if check.actual else None
    if actual is None or check.negated or any(is_literal(one, False) for one in check.expected):
        return False
    if actual.name not in _EXISTS:
        return False
    names = phrase(" ".join(one.name for one in actual.parts() if one.form != "literal"))
    return says(names, r"file|path|pathname|dir|tmp\w*")


def _builds(call: Call) -> bool:
    makers = ("new", "create", "create!", "build", "build_stubbed", "stub_model")
    return call.name in makers or call.name[:1].isupper()


def _acts_on(test: Test, step: Call, owner: Value) -> bool:
    """Whether a step is a statement that hands the object to production code."""
    if step.callee not in _ACTORS or step.name.endswith("="):
        return False
    if _ROUND_TRIPS.fullmatch(step.name) or not _uses(step, owner):
        return False
    users = (one for one in test.calls if one.receiver is step or step in one.args)
    checked = any(step in check.actual.parts() for check in test.assertions if check.actual)
    named = any(one.value is step and one.scope == "local" for one in test.bindings)
    return not (checked or named or next(users, None))


def _uses(step: Call | Assertion, owner: Value) -> bool:
    start = step if isinstance(step, Call) else step.actual
    return start is not None and any(part is owner for part in start.parts())
