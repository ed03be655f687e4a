"""A skill against the rubric of its category."""

from speclint.commands.judge.judging import Judged
from speclint.commands.skill import asking
from speclint.commands.skill.framework import Framework
from speclint.commands.skill.static import quote_of
from speclint.model.errors import SpeclintError, did_you_mean
from speclint.model.skill_tests import CategoryReport, NamedSkill, SkillCheck, StaticReport
from speclint.model.source import Source
from speclint.skills.studio.rubric import RubricCategory

STATIC_METRIC = "U1"

_METRIC = asking.QuestionKind(
    "skill-category",
    1,
    ("pass", "warn", "fail"),
    "You are given a skill and its category's section of a quality rubric, and each question is "
    "one metric of that section. Answer pass if the skill's instructions clearly meet it, if it "
    "does not apply, or if the section exempts this skill. Answer warn if they meet it in part, "
    "and fail if they are absent, ambiguous or contradictory. The rubric is not evidence of what "
    "the skill does: quote the skill.",
)


def category_name(skill: NamedSkill, framework: Framework) -> str:
    entry = framework.entry(skill)
    return entry.category if entry else ""


def category_of(skill: NamedSkill, framework: Framework) -> RubricCategory:
    if not (name := category_name(skill, framework)):
        catalog = framework.shown(framework.catalog_path)
        raise SpeclintError(f"no category is set for `{skill.name}` in {catalog}; add `category:`")
    rubric, categories = framework.shown(framework.rubric_path), framework.rubric.skills
    if (category := categories.get(name.lower())) is None:
        raise SpeclintError(
            f"the rubric {rubric} has no section for `{name}`, the category of `{skill.name}`."
            + did_you_mean(name, categories)
        )
    if not category.metrics:
        raise SpeclintError(f"the section `{name}` of the rubric {rubric} has no table of metrics")
    if category.misread_line:
        raise SpeclintError(
            f"{rubric}:{category.misread_line}: a metric's row must start like `| **X1 — Title** |`"
        )
    return category


def needs_static(category: RubricCategory) -> bool:
    return any(metric.id == STATIC_METRIC for metric in category.metrics)


def plan(skill: NamedSkill, text: Source, framework: Framework) -> CategoryReport:
    """A question for each metric but the one that the static checks decide."""
    category = category_of(skill, framework)
    about = f"{skill.name} ({category.name})"
    checks = []
    for metric in category.metrics:
        wording = f"Does `{skill.name}` meet {metric.id} — {metric.title}? {metric.criteria}"
        question = asking.question(_METRIC, text, about, wording, category.context, "rubric")
        asked = None if metric.id == STATIC_METRIC else question
        checks.append(SkillCheck(metric.id, metric.title, remedy=metric.criteria, question=asked))
    return CategoryReport(skill, category.name, framework.from_base(framework.rubric_path), checks)


def settled(
    report: CategoryReport, judged: Judged, static: StaticReport | None, text: Source
) -> CategoryReport:
    checks = [
        _from_static(check, static, text)
        if static and not check.question
        else asking.settled(check, judged)
        for check in report.checks
    ]
    return report._replace(checks=checks)


def _from_static(metric: SkillCheck, static: StaticReport, text: Source) -> SkillCheck:
    gaps = [(n, gap) for n, gap in enumerate(static.checks, 1) if gap.result == static.result]
    if static.result == "PASS":
        return metric._replace(result="PASS", reason="COMPLIANT", decided_by="rule")
    worst = gaps[0][1]
    return metric._replace(
        result=static.result,
        reason="; ".join(f"Check {n} ({gap.title}): {gap.reason}" for n, gap in gaps),
        quote=quote_of(worst, text),
        remedy=worst.remedy,
        decided_by=worst.decided_by,
    )
