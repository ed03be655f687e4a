"""Checks that a mock got no call, where nothing but the test has ever held that mock."""

import re
from collections.abc import Iterator

from speclint.interpret.dead_checks.marking import Dead, dead_assertion
from speclint.model.steps import Binding
from speclint.model.tests import Trace
from speclint.model.values import Value


def unconnected(trace: Trace) -> Iterator[Dead]:
    for check in trace.assertions:
        if check.kind == "interaction" and check.negated and check.actual is not None:
            mock = check.actual.root
            if mock.form == "double" and mock.frame is check.frame and _is_kept(trace, mock):
                yield dead_assertion(check, "unconnected", mock.span.first_line(), check.frame)


def _is_kept(trace: Trace, mock: Value) -> bool:
    """Returns whether a mock has one variable, which is used only to stub it and to check it."""
    names = [binding for binding in trace.bindings if binding.value is mock]
    if mock.frame.kind != "body" or len(names) != 1 or names[0].scope != "local":
        return False
    is_passed = any(mock in (*call.args, *call.keywords.values()) for call in trace.calls)
    is_passed = is_passed or any(mock in double.returns for double in trace.doubles)
    # A check that it was called can pass only if something holds it.
    checked = (
        check.actual.root for check in trace.assertions if check.actual and not check.negated
    )
    is_passed = is_passed or mock in checked
    if is_passed or not _is_only_named(trace, mock, names[0]):
        return False
    subjects = [(check, check.actual) for check in trace.assertions]
    steps = (*subjects, *((double, double.target) for double in trace.doubles))
    # The text decides, as a closure that is not followed may hold the mock too.
    name = re.compile(rf"(?<![\w.]){re.escape(names[0].name)}\b")
    uses = {
        step.at.start_byte
        for step, subject in steps
        if subject and subject.root is mock and step.frame is mock.frame and step.at != mock.at
        if name.search(step.span.text)
    }
    below_the_title = mock.frame.span.text.partition("\n")[2]
    return len(name.findall(below_the_title)) == len(uses) + 1


def _is_only_named(trace: Trace, mock: Value, name: Binding) -> bool:
    """Returns whether one statement makes and names the mock, and puts it nowhere else."""
    holders = [each for each in trace.statements if each.start <= name.order < each.end]
    if not holders or not holders[-1].span.contains(mock.span):
        return False
    orders = range(holders[-1].start, holders[-1].end)
    stubs = (double for double in trace.doubles if double.order in orders)
    return all(stub.target and stub.target.root is mock for stub in stubs)
