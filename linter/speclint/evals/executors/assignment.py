"""What every executor is given."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from speclint.evals.execution import executor_failed, timed_out
from speclint.evals.masks import Masks
from speclint.evals.scratch import Scratch
from speclint.evals.subject import SkillUnderTest
from speclint.judge.programs import ProgramError, ProgramTimeout
from speclint.model.evals import EvalCase
from speclint.skills.substitution import substitute


class CaseAssignment(NamedTuple):
    skill: SkillUnderTest | None  # None for a run without it
    case: EvalCase
    scratch: Scratch
    masks: Masks
    carry_on: Callable[[], None]  # raises once the run is stopped
    calls_skill: bool  # by its name; if not, a host decides whether to load it
    model: str = ""  # for a host

    def instructions(self) -> str | None:
        """The skill's masked text, as Claude Code gives it to the model. Codex replaces nothing."""
        if self.skill is None:
            return None
        facts, scratch, hide = self.skill.facts, self.scratch, self.masks.hide
        body = hide(facts.body)
        if not facts.is_for_codex_alone:
            variables = {
                "CLAUDE_SKILL_DIR": str(scratch.skills[0]),
                "CLAUDE_PROJECT_DIR": str(scratch.folder),
                "CLAUDE_SESSION_ID": str(uuid.uuid4()),
                "CLAUDE_EFFORT": "medium",
            }
            if facts.plugin is not None:
                variables["CLAUDE_PLUGIN_ROOT"] = str(scratch.plugin)
                variables["CLAUDE_PLUGIN_DATA"] = str(scratch.top / "data")
            body = substitute(body, hide(self.arguments), facts.argument_names, variables)
        return hide(facts.front_matter) + body

    @property
    def arguments(self) -> str:
        """The prompt, less the skill's name if it starts with that."""
        after_name = self.skill.arguments_in(self.case.prompt) if self.skill else None
        return self.case.prompt if after_name is None else after_name

    @contextmanager
    def running(self, program: str) -> Iterator[None]:
        """Turns a program's trouble into the end of this case."""
        try:
            yield
        except ProgramTimeout:
            raise timed_out(self.case.timeout_seconds) from None
        except ProgramError as error:
            raise executor_failed(f"{program}: {error}") from None
