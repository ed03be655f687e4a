"""Questions about a skill's text, beyond those of the rules."""

from collections.abc import Sequence
from typing import NamedTuple

from speclint.commands.judge.judging import Judged
from speclint.judge.questions import excerpt, question_key
from speclint.model.results import Question
from speclint.model.skill_tests import WORST_FIRST, SkillCheck
from speclint.model.source import Source, Span
from speclint.model.verdicts import Related


class QuestionKind(NamedTuple):
    """Raise `version` only when the meaning of the criteria changes: that voids stored answers."""

    slug: str
    version: int
    choices: tuple[str, ...]
    criteria: str


def question(
    kind: QuestionKind,
    skill: Source,
    about: str,
    text: str,
    given: Sequence[Span] = (),
    role: str = "",
    prefix: str = "",
) -> Question:
    """The skill is the one excerpt, so that every request about it shares a cached prefix."""
    return Question(
        key=prefix
        + question_key(kind.slug, kind.version, text, [skill.whole(), *given])[len(prefix) :],
        rule=kind.slug,
        criteria=kind.criteria,
        text=text,
        about=about,
        excerpts=(excerpt(Related(skill.whole(), "skill")),),
        evidence=tuple(excerpt(Related(span, f"given {role}")) for span in given),
        choices=kind.choices,
    )


def settled(check: SkillCheck, judged: Judged) -> SkillCheck:
    """The check with the answer to its question, or with the reason that there is none."""
    if check.question is None:
        return check
    answer = judged.answers.get(check.question.key)
    if answer is None:
        return check._replace(reason=judged.failures[check.question.key].reason)
    result = next(result for result in WORST_FIRST if result == answer.verdict.upper())
    quote = " ".join(answer.quote.split())
    return check._replace(result=result, reason=answer.reason, quote=quote, decided_by="judge")


def key_prefix(skill: Source) -> str:
    """How the keys start for a spec that no catalog lists, so that `judge prune` can keep them."""
    return question_key("skill", 1, "", [skill.whole()])[:12]
