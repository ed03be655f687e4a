"""Whether every way through a test reaches a check."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from speclint.analysis.constants import Parameters, settled, truth
from speclint.model.context import Guard
from speclint.model.steps import Assertion, Exit
from speclint.model.values import NO_KEYWORDS, Call, Value

Supply = Literal["own", "production", "unknown"]

_CONDITIONAL = ("branch", "loop", "try", "handler")
_ONLY_ADD = frozenset(
    {"<<", "push", "append", "add", "concat", "extend", "merge!", "update", "[]="}
)
# These are empty only if what they are given is.
_VIEWS = frozenset(
    """each each_with_index with_index each_pair each_slice each_cons map collect to_a to_h keys
    values items sort sort_by sorted reverse reversed uniq dup freeze flatten shuffle enumerate
    list tuple set dict iter zip product chars times upto downto step range len size length count
    with_indifferent_access stringify_keys symbolize_keys merge copy pluck chain combination
    combinations permutation permutations first take sample select reject filter""".split()
)
_QUERIES = frozenset({"all", "where", "order", "filter", "find_each", "unscoped", "call", "new"})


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
    guards: tuple[Guard, ...]


def is_unconditional(check: Assertion) -> bool:
    guards = check.context.guards
    if guards and any(guard.kind in _CONDITIONAL for guard in guards):
        return False
    return quantified_over(check) is None


def quantified_over(check: Assertion) -> Value | None:
    """The collection that a check holds for each item of, and so holds for when it is empty."""
    actual = check.actual
    if check.each:
        return actual if not check.negated else None
    if actual is not None and actual.name == "all?" and not check.negated:
        denies = bool(check.expected) and check.expected[0].literal is False
        return None if denies else actual.receiver
    return None


def gaps(
    steps: Sequence[Assertion | Exit], parameters: Parameters = NO_KEYWORDS
) -> list[Gap] | None:
    """None if every path meets an assertion or an exit; else how each guarded check is missed."""
    guarded = [
        _Guarded(step, tuple(guard for guard in step.guards if guard.kind in _CONDITIONAL))
        for step in steps
    ]
    return _gaps(guarded, 0, parameters, False)


def _gaps(
    steps: list[_Guarded], depth: int, parameters: Parameters, looping: bool
) -> list[Gap] | None:
    found: list[Gap] = []
    constructs: dict[Guard, list[_Guarded]] = {}
    for step, guards in steps:
        if len(guards) > depth:
            guard = guards[depth]
            constructs.setdefault(guard.arms[0] if guard.arms else guard, []).append(
                _Guarded(step, guards)
            )
        elif (
            isinstance(step, Exit)
            or (over := quantified_over(step)) is None
            or supply_of(over, parameters) == "own"
        ):
            return None
        else:
            found.append(Gap("loop", step, None, over))
    for first, inside in constructs.items():
        walk = _loop_gaps if first.kind == "loop" else _fork_gaps
        missed = walk(first, inside, depth, parameters, looping)
        if missed is None:
            return None
        found += missed
    return found


def _first_check(steps: list[_Guarded]) -> Assertion | None:
    return next((step for step, _ in steps if isinstance(step, Assertion)), None)


def _loop_gaps(
    loop: Guard, inside: list[_Guarded], depth: int, parameters: Parameters, looping: bool
) -> list[Gap] | None:
    check = _first_check(inside)
    if check is None or loop.subject is None:
        return []
    if supply_of(loop.subject, parameters) == "own":
        return _gaps(inside, depth + 1, parameters, True)
    if all(isinstance(step, Exit) or step.kind == "failure" for step, _ in inside):
        return None  # "none of these may be so" is meant to hold for none at all
    return [Gap("loop", check, loop, loop.subject)]


def _fork_gaps(
    first: Guard, inside: list[_Guarded], depth: int, parameters: Parameters, looping: bool
) -> list[Gap] | None:
    by_arm = {arm: [one for one in inside if one.guards[depth] is arm] for arm in first.arms}
    for arm, steps in by_arm.items():
        direct = [step for step, guards in steps if len(guards) == depth + 1]
        fails = any(isinstance(step, Assertion) and step.kind == "failure" for step in direct)
        raises = any(isinstance(step, Exit) and step.kind == "raise" for step in direct)
        if fails or (raises and arm.kind == "handler" and _first_check(steps)):
            return None
    check = _first_check(inside)
    possible = _possible(first.arms, parameters)
    missed = {arm: _gaps(by_arm[arm], depth + 1, parameters, looping) for arm in possible}
    if all(one is None for one in missed.values()):
        return None
    if check is None:
        return []
    if looping and len(possible) > 1 and _varies_with_own_data(first) and None in missed.values():
        return None
    holder = next(guards[depth] for step, guards in inside if step is check)
    if not any(_first_check(by_arm[arm]) for arm in possible):
        return [Gap("never", check, holder)]
    if first.kind == "try" and missed[first] == []:
        return [Gap("handler", check, holder)]
    if any(one == [] for one in missed.values()):
        return [Gap("arm", check, holder)]
    return [gap for one in missed.values() for gap in one or ()]


def _possible(arms: Sequence[Guard], parameters: Parameters) -> list[Guard]:
    possible = []
    for arm in arms:
        holds = truth(arm.subject, parameters) if arm.subject and arm.kind == "branch" else None
        if holds is None or holds != arm.negated:
            possible.append(arm)
        if holds is not None and holds != arm.negated:
            break
    return possible


def _varies_with_own_data(arm: Guard) -> bool:
    parts = arm.subject.parts() if arm.subject else ()
    return any(part.form == "element" and supply_of(part) == "own" for part in parts)


def supply_of(collection: Value, parameters: Parameters = NO_KEYWORDS) -> Supply:
    """Who decides how many items a collection has: the test, the code under test, or neither."""
    value = settled(collection, parameters)
    form, receiver = value.form, value.receiver
    if form in ("constant", "parameter", "literal", "template", "class"):
        return "own"
    if form in ("list", "mapping"):
        spread = [
            one.args[0] for one in value.args if (one.form, one.name) == ("operator", "splat")
        ]
        if len(spread) < len(value.args) and value.name != "range":
            return "own"
        return _of_all(spread or value.args, parameters) if value.args else "unknown"
    if form in ("operator", "choice"):
        supplies = [supply_of(one, parameters) for one in value.args]
        if "own" in supplies and "production" in supplies and value.name != "+":
            return "unknown"
        return "own" if value.name == "+" and "own" in supplies else _of_all(value.args, parameters)
    if receiver is not None and form in ("element", "comprehension", "changed"):
        only_grows = form != "changed" or not value.args or value.args[-1].name in _ONLY_ADD
        if form == "changed" and only_grows and value.args and not value.args[-1].guards:
            return "own"
        return supply_of(receiver, parameters) if only_grows else "unknown"
    if form in ("call", "attribute"):
        return _of_call(value, parameters)
    return "unknown"


def _of_call(value: Value, parameters: Parameters) -> Supply:
    name, receiver = value.name, value.receiver
    if value.origin == "record" and name.endswith(("_list", "_pair")):
        return "own"
    is_gathered = name == "gather" and any(arg.name != "splat" for arg in value.args)
    if is_gathered or (name == "zip" and "strict" in value.keywords):
        return "own"
    builtin = isinstance(value, Call) and value.callee == "builtin"
    if name in _VIEWS and (
        receiver is None or (builtin and receiver.form == "constant" and value.args)
    ):
        return _of_all(value.args, parameters)
    is_view = name in _VIEWS or value.origin == "literal" or name == "[]"
    if receiver is not None and is_view and not _is_class(receiver):
        return supply_of(receiver, parameters)
    if value.frame.kind == "definition":
        return "own"
    made_by_block = isinstance(value, Call) and value.block is not None
    if made_by_block and (name == "tap" or receiver is None or receiver.form == "constant"):
        return "unknown"
    if name in ("split", "glob", "compact"):  # seldom empty, or else meant to be
        return "unknown"
    if builtin and name in ("dir", "vars", "fromkeys", "getmembers"):
        return "unknown"
    if receiver is not None and receiver.form == "constant" and not (value.args or value.keywords):
        if name.isupper():
            return "own"
        if name not in _QUERIES:  # a class's own table: an enum's values, a registry
            return "unknown"
    return "production" if value.origin in ("production", "response") else "unknown"


def _is_class(value: Value) -> bool:
    is_table = bool(value.args) or re.split(r"[:.]", value.name)[-1].isupper()
    return value.form == "constant" and not is_table


def _of_all(values: Sequence[Value], parameters: Parameters) -> Supply:
    supplies = {supply_of(value, parameters) for value in values}
    return (
        "unknown" if "unknown" in supplies else "production" if "production" in supplies else "own"
    )
