"""A skill against its test spec."""

import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from speclint.commands.judge.judging import Judged
from speclint.commands.skill import asking
from speclint.commands.skill.framework import NO_CATALOG, Framework, reach, read_file
from speclint.commands.skill.static import APPROVAL, HANDOFF
from speclint.commands.skill.studio import Studio
from speclint.fs.view import View
from speclint.model.errors import SpeclintError
from speclint.model.skill_tests import (
    CaseReport,
    NamedSkill,
    SkillCheck,
    SpecCase,
    SpecReport,
    StaticReport,
)
from speclint.model.source import Source
from speclint.skills.studio.specs import read_cases, read_protocol

_ASSERTION = asking.QuestionKind(
    "skill-spec",
    1,
    ("pass", "partial", "fail"),
    "You are given a skill and one test case, and each question is one of the case's assertions. "
    "Imagine an agent that follows the skill to the letter, with the case's fixture and input. "
    "Answer pass if the skill's instructions would make the assertion true, partial if they "
    "address it but leave room to miss it, and fail if they contradict it or are silent on it. "
    "The case is not evidence of what the skill does: quote the skill.",
)
_PROTOCOL = asking.QuestionKind(
    "skill-protocol",
    1,
    ("pass", "warn", "fail"),
    "Each question states something that every workflow skill should do. Answer pass if the "
    "skill's instructions make sure of it, or it has no occasion to, warn if they do on some paths "
    "or only by implication, and fail if an agent that follows them would do otherwise.",
)
_PROTOCOL_CHECKS = {
    "approval": "Asks for approval before writes",
    "findings": "Presents findings before asking for approval",
    "next-step": "Ends with a next step",
    "no-unasked-file": "Creates no file unasked",
}


class SkillSpec(NamedTuple):
    name: str  # its path, as reports give it
    cases: Sequence[SpecCase]
    protocol: Sequence[str]  # its own checkboxes
    is_listed: bool  # in the catalog


def listed_spec(skill: NamedSkill, framework: Framework | None) -> SkillSpec:
    if framework is None:
        raise SpeclintError(f"{NO_CATALOG}, or give --spec FILE")
    entry = framework.entry(skill)
    if entry is None or not entry.spec:
        catalog = framework.shown(framework.catalog_path)
        stray = framework.spec_by_name(skill.name, "skills")
        raise SpeclintError(
            f"no `spec:` path is set for `{skill.name}` in {catalog}; "
            f"add {'one' if entry else 'an entry'}, or give --spec "
            + (framework.shown(stray) if stray else "FILE")
        )
    path = framework.spec_path(entry)
    if framework.view.kind(path) in ("missing", "dangling"):
        raise SpeclintError(
            f"the spec file of `{skill.name}` is missing: there is no {framework.shown(path)}; "
            "`speclint skill audit` shows the gaps"
        )
    return _read(entry.spec, framework.view, path, is_listed=True)


def named_spec(
    typed: str, skill: NamedSkill, studio: Studio, framework: Framework | None
) -> SkillSpec:
    if not os.path.exists(typed):
        raise SpeclintError(f"the spec file is missing: there is no {typed}")
    entry = framework.entry(skill) if framework else None
    listed = framework.view.absolute(framework.spec_path(entry)) if framework and entry else ""
    if os.path.isfile(listed) and os.path.samefile(listed, typed):
        return listed_spec(skill, framework)
    view, path = reach(typed, studio, levels=1)
    return _read(path if view is studio.view else typed, view, path, is_listed=False)


def _read(name: str, view: View, path: str, is_listed: bool) -> SkillSpec:
    if not (cases := read_file(view, path, read_cases)):
        raise SpeclintError(f"the spec {name} has no `### Case N:` heading, so nothing to test")
    return SkillSpec(name, cases, read_file(view, path, read_protocol), is_listed)


def plan(static: StaticReport, text: Source, spec: SkillSpec) -> SpecReport:
    """The report with what rules decide, and a question for all else."""
    name = static.skill.name
    prefix = "" if spec.is_listed else asking.key_prefix(text)
    cases = [CaseReport(case, _assertions(case, name, text, prefix)) for case in spec.cases]
    return SpecReport(static.skill, spec.name, cases, _protocol(static, text, spec))


def settled(report: SpecReport, judged: Judged) -> SpecReport:
    cases = [
        case._replace(checks=[asking.settled(check, judged) for check in case.checks])
        for case in report.cases
    ]
    return report._replace(
        cases=cases, protocol=[asking.settled(check, judged) for check in report.protocol]
    )


def _assertions(case: SpecCase, name: str, text: Source, prefix: str) -> list[SkillCheck]:
    about = f"{name}, case {case.number}: {case.title}"
    seen: Counter[str] = Counter()
    checks = []
    for number, assertion in enumerate(case.assertions, 1):
        seen[assertion] += 1  # sub-cases may repeat an assertion under another fixture
        again = f" (its occurrence number {seen[assertion]})" if seen[assertion] > 1 else ""
        wording = f"Would the skill satisfy this assertion{again}? {assertion}"
        question = asking.question(
            _ASSERTION, text, about, wording, [case.span], "test case", prefix
        )
        checks.append(SkillCheck(f"{case.number}.{number}", assertion, question=question))
    return checks


def _protocol(static: StaticReport, text: Source, spec: SkillSpec) -> list[SkillCheck]:
    """The four fixed checks, then the spec's own."""
    by_rule = {
        check.id: check for check in static.checks if check.decided_by == "rule" and check.applies
    }
    decided = {"next-step": by_rule.get(HANDOFF), "approval": by_rule.get(APPROVAL)}
    own = {f"spec.{number}": title for number, title in enumerate(spec.protocol, 1)}
    # The catalog may not list the spec, and their keys must still outlive a `judge prune`.
    about, prefix = f"{static.skill.name}, protocol", asking.key_prefix(text)
    checks = []
    for key, title in (_PROTOCOL_CHECKS | own).items():
        if known := decided.get(key):
            checks.append(known._replace(id=key, title=title))
        else:
            wording = f"Does this hold of the skill? {title}"
            question = asking.question(_PROTOCOL, text, about, wording, prefix=prefix)
            checks.append(SkillCheck(key, title, question=question))
    return checks
