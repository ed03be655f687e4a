"""Whether every path through a test reaches a check."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from speclint.analysis.constants import Parameters, is_filled, settled, truth
from speclint.analysis.roles import has_role, operand_of
from speclint.model.context import Guard
from speclint.model.steps import Assertion, Exit
from speclint.model.values import NO_KEYWORDS, Value

_CONDITIONAL = ("branch", "loop", "try", "handler")
_FIXED_FORMS = ("constant", "parameter", "literal", "template", "class")


class Gap(NamedTuple):
    """Why a check may be passed by.

    - `never`: its condition is false, for all that the test is given.
    - `handler`: it runs only after an exception.
    - `loop`: `collection` may be empty.
    - `arm`: another arm checks nothing.
    """

    kind: Literal["never", "handler", "loop", "arm"]
    check: Assertion
    guard: Guard | None
    collection: Value | None = None


class _Guarded(NamedTuple):
    step: Assertion | Exit
    guards: tuple[Guard, ...]  # those not yet followed


def is_unconditional(check: Assertion) -> bool:
    """Returns whether a check runs, and checks something, on every path."""
    is_guarded = any(guard.kind in _CONDITIONAL for guard in check.guards)
    return not is_guarded and _quantified_over(check) is None


def gaps(
    steps: Sequence[Assertion | Exit], parameters: Parameters = NO_KEYWORDS
) -> list[Gap] | None:
    """Returns how each guarded check is missed, or None if every path meets one of the steps."""
    guarded = [
        _Guarded(step, tuple(guard for guard in step.guards if guard.kind in _CONDITIONAL))
        for step in steps
    ]
    return _Paths(parameters).gaps(guarded)


def _quantified_over(check: Assertion) -> Value | None:
    """Returns the collection that a check holds for each item of, and so for an empty one."""
    actual = check.actual
    if check.negated or actual is None:
        return None
    is_affirmed = has_role(actual, "every") and all(side.literal is True for side in check.expected)
    return actual if check.each else actual.receiver if is_affirmed else None


def _first_check(steps: list[_Guarded]) -> Assertion | None:
    return next((step for step, _ in steps if isinstance(step, Assertion)), None)


def _inside(guard: Guard, steps: list[_Guarded]) -> list[_Guarded]:
    return [_Guarded(step, guards[1:]) for step, guards in steps if guards[0] is guard]


class _Paths:
    """Follows the paths of one parameter set."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._sized: dict[Value, bool] = {}

    def gaps(self, steps: list[_Guarded]) -> list[Gap] | None:
        found: list[Gap] = []
        statements: dict[Guard, list[_Guarded]] = {}  # by the loop, or the first arm
        for guarded in steps:
            step, guards = guarded
            if guards:
                statements.setdefault((*guards[0].arms, guards[0])[0], []).append(guarded)
                continue
            collection = None if isinstance(step, Exit) else _quantified_over(step)
            if isinstance(step, Exit) or collection is None or self._is_sized(collection):
                return None
            found.append(Gap("loop", step, None, collection))
        for first, inside in statements.items():
            missed = (
                self._loop(first, inside) if first.kind == "loop" else self._fork(first, inside)
            )
            if missed is None:
                return None
            found += missed
        return found

    def _loop(self, loop: Guard, steps: list[_Guarded]) -> list[Gap] | None:
        check = _first_check(steps)
        if check is None or loop.subject is None:
            return []
        if self._is_sized(loop.subject):
            return self.gaps(_inside(loop, steps))
        if all(isinstance(step, Exit) or step.kind == "failure" for step, _ in steps):
            return None  # "no item may be so" is meant to hold when there is no item
        return [Gap("loop", check, loop, loop.subject)]

    def _fork(self, first: Guard, steps: list[_Guarded]) -> list[Gap] | None:
        by_arm = {arm: _inside(arm, steps) for arm in first.arms}
        for arm, inside in by_arm.items():
            endings = {step.kind for step, guards in inside if not guards}
            raises_again = "raise" in endings and arm.kind == "handler" and _first_check(inside)
            if "failure" in endings or raises_again:
                return None  # the condition is itself the check
        missed = {arm: self.gaps(by_arm[arm]) for arm in self._possible(first.arms)}
        covered = [found is None for found in missed.values()]
        if all(covered) or (any(covered) and self._varies_with_own_items(first)):
            return None
        check = _first_check(steps)
        if check is None:
            return []
        holder = next(guards[0] for step, guards in steps if step is check)
        if not any(_first_check(by_arm[arm]) for arm in missed):
            return [Gap("never", check, holder)]
        if first.kind == "try" and missed[first] == []:
            return [Gap("handler", check, holder)]
        if [] in missed.values():
            return [Gap("arm", check, holder)]
        return [gap for found in missed.values() for gap in found or ()]

    def _possible(self, arms: Sequence[Guard]) -> list[Guard]:
        possible = []
        for arm in arms:
            condition = arm.subject if arm.kind == "branch" else None
            holds = truth(condition, self._parameters) if condition else None
            if holds != arm.negated:
                possible.append(arm)
                if holds is not None:
                    break
        return possible

    def _varies_with_own_items(self, arm: Guard) -> bool:
        """Returns whether a condition is on an item of the test's own table."""
        parts = arm.subject.parts() if arm.subject else ()
        return any(part.form == "element" and self._is_sized(part) for part in parts)

    def _is_sized(self, collection: Value | None) -> bool:
        """Returns whether the test, and not the code under test, decides how many items it has."""
        if collection is None:
            return False
        if collection not in self._sized:
            self._sized[collection] = self._find_sized(settled(collection, self._parameters))
        return self._sized[collection]

    def _find_sized(self, value: Value) -> bool:
        form, args = value.form, value.args
        if form in ("list", "mapping") and (not args or value.name != "range"):
            return bool(is_filled(value)) or any(map(self._is_sized, args))
        if form in _FIXED_FORMS:
            return True
        if form in ("list", "operator", "choice"):
            return (any if value.name == "+" else all)(map(self._is_sized, args))
        if form == "changed" and args:
            change = args[-1]
            if not has_role(change, "adder", "setter"):
                return False
            return not change.guards or self._is_sized(value.receiver)
        if form in ("element", "comprehension", "changed"):
            return self._is_sized(value.receiver)
        return form in ("call", "attribute") and self._is_sized_call(value)

    def _is_sized_call(self, call: Value) -> bool:
        if call.frame.kind == "definition" or "strict" in call.keywords:
            return True
        if call.origin == "record":
            return has_role(call, "collection")
        if call.origin != "literal" and not has_role(call, "view", "size", "lookup", "collection"):
            return False
        operand = operand_of(call)
        if operand is not call.receiver:  # `zip(a, b)` is as short as its shortest
            return all(map(self._is_sized, call.args))
        is_query = has_role(call, "query") and operand is not None and not operand.args
        return not is_query and self._is_sized(operand)
