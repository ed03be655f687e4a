"""What a test is about, as far as its code shows."""

from speclint import Call, Test

from .steps import own_calls, short_name


def subjects_of(test: Test) -> list[str]:
    """Returns the class that it describes, or else the production names that it uses, in order."""
    if test.subject:
        return [test.subject]
    calls = own_calls(test)
    names = (_owner(call) for call in calls if call.callee == "production")
    return list(dict.fromkeys(filter(None, names)))


def _owner(call: Call) -> str:
    """Returns the class or the module that a call is made on."""
    receiver = call.receiver
    if receiver is None or receiver.form != "constant":
        return ""
    names = (*receiver.name.split("."), call.name)
    return next((name for name in reversed(names) if name[:1].isupper()), short_name(receiver))
