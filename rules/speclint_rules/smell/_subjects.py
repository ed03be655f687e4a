"""What a test is about, as far as its code shows."""

from collections import Counter
from collections.abc import Iterable

from speclint import Call, Test, Value

from ._steps import own_checks, plain, short_name


def subjects_of(test: Test) -> list[str]:
    """The class that it describes, or else the production names that it uses, in order."""
    if test.subject:
        return [test.subject]
    calls = (call for call in test.calls if not call.frame.root.everywhere)
    names = (_owner(call) for call in calls if call.callee == "production")
    return list(dict.fromkeys(filter(None, names)))


def commonest(tests: Iterable[Test]) -> str:
    counts = Counter(name for test in tests for name in subjects_of(test))
    return max(counts, key=lambda name: counts[name], default="")


def behaviour_of(test: Test) -> str:
    """A first draft of a title, from the last check."""
    checks = own_checks(test)
    if not checks or checks[-1].actual is None:
        return ""
    check, subject = checks[-1], plain(checks[-1].actual)
    expected = check.expected[0].span.brief(30) if check.expected else ""
    acts = [call for call in test.calls if call.callee == "production" and call.in_body]
    name = acts[-1].name if acts else _last_name(subject)
    if check.kind == "raises":
        return f"{name} {'does not raise' if check.negated else 'raises'} {expected}".strip()
    if check.kind in ("equality", "identity") and expected and check.expected[0].form == "literal":
        return f"{_last_name(subject) or name} is {'not ' * check.negated}{expected}"
    return f"{name} gives …" if name[:1].isalpha() else ""


def _last_name(value: Value) -> str:
    return next((one.name for one in value.chain() if one.name[:1].isalpha()), "")


def _owner(call: Call) -> str:
    """The class or the module that a call is made on."""
    receiver = call.receiver
    if receiver is None or receiver.form != "constant":
        return ""
    names = (*receiver.name.split("."), call.name)
    return next((name for name in reversed(names) if name[:1].isupper()), short_name(receiver))
