"""The stub table: which of a test's doubles answers a call."""

from collections.abc import Callable, Iterator
from itertools import islice

from speclint.analysis.constants import same
from speclint.interpret.interpreter import Interpreter
from speclint.interpret.state import Stub
from speclint.model.steps import Double
from speclint.model.values import Call, Value

CALLED = "()"
LONGEST_PATH = 16
# Members that stand for a call of their owner.
_CALLS = ("__call__", "return_value")


def add_stub(t: Interpreter, stub: Stub) -> None:
    stubs, key = t.state.stubs, next((step for step in stub.path[::-1] if step != CALLED), "")
    t.state.stubs = {**stubs, key: (*stubs.get(key, ()), stub)}
    t.state.has_doubles = True


def keep_stubs(t: Interpreter, is_kept: Callable[[Stub], bool]) -> None:
    t.state.stubs = {key: tuple(filter(is_kept, stubs)) for key, stubs in t.state.stubs.items()}


def steps_back(value: Value) -> Iterator[tuple[str, Value | None]]:
    """Yields the steps of a chain from its end, each with the value that it starts from, if any."""
    while value.receiver is not None and value.form in ("attribute", "call"):
        if value.name in _CALLS:
            yield CALLED, value.receiver
        else:
            if value.form == "call":
                yield CALLED, None
            yield value.name, value.receiver
        value = value.receiver


def find_stub(t: Interpreter, value: Value) -> Stub | None:
    """Returns the latest stub for a call or an attribute."""
    stubs = t.state.stubs
    if value.name not in stubs and value.name not in _CALLS:
        return None
    steps = list(islice(steps_back(value), 2 * LONGEST_PATH))
    names = tuple(name for name, _ in steps)
    key = next((name for name in names if name != CALLED), "")
    candidates = (*stubs.get("", ()), *stubs.get(key, ())) if key else stubs.get("", ())
    for stub in reversed(candidates):
        size = len(stub.path)
        start = steps[size - 1][1] if names[:size] == stub.path[::-1] else None
        if start is not None and t.dialect.is_stub_target(stub, start):
            return stub
    return None


def is_same_object(first: Value, second: Value) -> bool:
    return first is second or (
        first.form == second.form == "constant" and first.name == second.name
    )


def is_in_force(t: Interpreter, double: Double) -> bool:
    """Returns whether the code that set up a double has surely run by now."""
    return double.guards == t.context.guards[: len(double.guards)]


def answer(t: Interpreter, call: Call) -> bool:
    """Marks a call that a stub is sure to answer, and returns whether one is."""
    stub = find_stub(t, call)
    if stub is None or stub.double.calls_original or not is_in_force(t, stub.double):
        return False
    double = stub.double
    wanted = next((link.args for link in double.chain if link.name == "with"), call.args)
    if len(wanted) != len(call.args) or not all(map(same, wanted, call.args)):
        return False
    if stub.replacement and (later := answer_of(t, stub.replacement)):
        if later.calls_original:
            return False
        double.returns = double.returns or later.returns
    call.stub = double
    for link in islice(call.chain(), stub.path.count(CALLED)):
        if isinstance(link, Call) and link is not stub.target:
            link.callee, link.origin = "double", "double"
    return True


def answer_of(t: Interpreter, mock: Value) -> Double | None:
    """Returns the latest double that says what calling a mock gives."""
    stubs = reversed(t.state.stubs.get("", ()))
    return next((s.double for s in stubs if s.target is mock and s.path == (CALLED,)), None)
