"""Checks that a mock got no call, where nothing but the test has ever held that mock."""

import re
from collections.abc import Iterator

from speclint.interpret.dead_checks.marking import Dead, dead_assertion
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
    made_in = [each for each in trace.statements if each.start <= names[0].order < each.end][-1:]
    others = (double for double in trace.doubles if double.target is not mock)
    if any(each.start <= double.order < each.end for double in others for each in made_in):
        return False  # the statement that names it has also put it in place
    if any(double.at == mock.at and double.target is not mock for double in trace.doubles):
        return False  # a patch made it
    if any(mock in double.returns for double in trace.doubles):
        return False
    if any(mock in (*call.args, *call.keywords.values()) for call in trace.calls):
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
