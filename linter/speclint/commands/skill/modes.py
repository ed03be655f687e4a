"""Runs the modes that test skills: rules first, then the verdict file and the judge."""

from collections.abc import Sequence

from speclint.commands.judge.judging import answer
from speclint.commands.skill import category, spec, static
from speclint.commands.skill.framework import Framework
from speclint.commands.skill.studio import Studio
from speclint.engine.run import Progress
from speclint.judge.apply import questions_in
from speclint.judge.options import JudgeOptions
from speclint.model.skill_tests import (
    CategoryReport,
    NamedSkill,
    SpecReport,
    StaticReport,
    questions_of,
)

# Each also gives whether a judge was asked for and failed.


def run_static(
    studio: Studio,
    skills: Sequence[NamedSkill],
    judge: JudgeOptions,
    progress: Progress | None = None,
) -> tuple[list[StaticReport], bool]:
    results = static.analyse(studio, skills, progress)
    judged = answer(questions_in(results), studio.root, judge, studio.settings.judge, noun="skill")
    return static.reports(skills, judged.settle(results).results), judged.failed


def run_spec(
    studio: Studio, skill: NamedSkill, test_spec: spec.SkillSpec, judge: JudgeOptions
) -> tuple[SpecReport, bool]:
    text = studio.source(skill.path)
    [by_rules] = static.reports([skill], static.analyse(studio, [skill]))
    report = spec.plan(by_rules, text, test_spec)
    questions = questions_of(report.checks)
    judged = answer(questions, studio.root, judge, studio.settings.judge, noun="case")
    return spec.settled(report, judged), judged.failed


def run_category(
    studio: Studio, skills: Sequence[NamedSkill], framework: Framework, judge: JudgeOptions
) -> tuple[list[CategoryReport], bool]:
    texts = {skill: studio.source(skill.path) for skill in skills}
    plans = [category.plan(skill, texts[skill], framework) for skill in skills]
    linted = [
        skill for skill in skills if category.needs_static(category.category_of(skill, framework))
    ]
    results = static.analyse(studio, linted)
    questions = [
        question for plan in plans for question in questions_of(plan.checks)
    ] + questions_in(results)
    judged = answer(questions, studio.root, judge, studio.settings.judge, noun="skill")
    statics = {
        report.skill: report for report in static.reports(linted, judged.settle(results).results)
    }
    reports = [
        category.settled(plan, judged, statics.get(plan.skill), texts[plan.skill]) for plan in plans
    ]
    return reports, judged.failed
