"""One test as speclint reads it: its steps in run order, and each rule's verdict."""

from typing import Any

from speclint.model.collector import CheckedFile, DataCollector
from speclint.model.context import Guard
from speclint.model.steps import AnyStep, Assertion, Binding, DeadCheck, Double, Exit, Request
from speclint.model.tests import Test, TestFile
from speclint.model.values import Call, Value

Json = dict[str, Any]


def _steps_of_tests(checked: CheckedFile) -> list[Json]:
    document = checked.document
    tests = document.tests if isinstance(document, TestFile) else []
    return [
        {"steps": _steps(test), "reaches": _reaches(test, document.path)}
        if test.state != "unparsed"
        else {"steps": [], "reaches": []}
        for test in tests
    ]


STEPS = DataCollector(_steps_of_tests)


def _reaches(test: Test, path: str) -> list[tuple[int, int, str]]:
    """The lines and the name of each hook, fixture and helper that the test runs in one file."""
    frames = (frame for frame in test.reaches if frame.span.path == path)
    return [(f.span.line, f.span.end_line, _frame_name(f.kind, f.name)) for f in frames]


def _steps(test: Test) -> list[Json]:
    # A call that only feeds another step is visible in that step's text.
    fed = {call.receiver for call in test.calls}
    fed |= {request.call for request in test.requests}
    fed |= {binding.value for binding in test.bindings}
    fed |= {check.actual for check in test.assertions}
    return [_step(step) for step in test.steps if _is_notable(step) or not _is_noise(step, fed)]


def _is_noise(step: AnyStep, fed: set[Value | None]) -> bool:
    return step in fed or (step.frame.root.everywhere and isinstance(step, Call | Binding | Exit))


def _is_notable(step: AnyStep) -> bool:
    if not isinstance(step, Call) or step.frame.root.everywhere:
        return False
    return step.callee == "unresolved" or step.stub is not None


def _step(step: AnyStep) -> Json:
    kind, detail = _describe(step)
    frames = step.frame.chain()[::-1]
    names = [
        frame.kind if frame.kind == "body" else _frame_name(frame.kind, frame.name)
        for frame in frames
    ]
    return {
        "kind": kind,
        "code": step.span.brief(72),
        "detail": detail,
        "path": step.span.path,
        "line": step.span.line,
        "from": names,
        "suite_wide": step.frame.root.everywhere,
        "guards": [_guard(guard) for guard in step.guards],
    }


def _frame_name(kind: str, name: str) -> str:
    return name if name.startswith(kind) else f"{kind} {name}".strip()


def _describe(step: AnyStep) -> tuple[str, str]:
    if isinstance(step, Assertion):
        parts = [f"{'not ' * step.negated}{step.kind}{' of each item' * step.each}"]
        parts += [f"actual {_value(step.actual)}"] if step.actual else []
        return "assertion", ", ".join(
            parts + [f"expected {_value(expected)}" for expected in step.expected]
        )
    if isinstance(step, DeadCheck):
        return "dead check", step.reason
    if isinstance(step, Double):
        target = f" on {_value(step.target)}" if step.target else ""
        return "double", f"{step.kind} of {step.method}{target}"
    if isinstance(step, Request):
        return "request", f"{step.verb} {_value(step.path) if step.path else ''}".strip()
    if isinstance(step, Binding):
        return "binding", f"{step.scope} {step.name} = {_value(step.value)}"
    if isinstance(step, Exit):
        return "exit", step.kind
    return (
        "call",
        f"answered by the stub on line {step.stub.span.line}" if step.stub else step.callee,
    )


def _value(value: Value) -> str:
    return f"`{value.span.brief(32)}` ({value.origin})"


def _guard(guard: Guard) -> str:
    if guard.kind == "branch" and guard.subject is not None:
        return f"{'unless' if guard.negated else 'if'} {guard.subject.span.brief(32)}"
    if guard.kind == "loop" and guard.subject is not None:
        return f"for each of {guard.subject.span.brief(32)}"
    return guard.kind
