"""For rules about what a host reads when it loads a skill."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from speclint import NotApplicable, Rule, Skill, Verdicts

AnyRule = TypeVar("AnyRule", bound=Rule)
Check = Callable[[AnyRule, Skill], Verdicts]


def may_meet_the_spec(skill: Skill) -> bool:
    """Whether a strict reader may get it. Claude Code and Codex take more than the spec allows."""
    return not skill.loaded_by or "spec" in skill.loaded_by


def if_loaded(check: Check[AnyRule]) -> Check[AnyRule]:
    """Makes a check n/a for test data, and for a `SKILL.md` that is a page of another skill."""

    @wraps(check)
    def checked(rule: AnyRule, skill: Skill) -> Verdicts:
        if skill.placement.is_loaded:
            return check(rule, skill)
        return (NotApplicable(skill.placement.reason),)

    return checked
