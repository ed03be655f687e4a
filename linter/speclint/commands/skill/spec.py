"""A skill against its test spec."""

import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from speclint.commands.judge.judging import Judged
from speclint.commands.skill import asking
from speclint.commands.skill.framework import NO_CATALOG, Framework, reach, read_file
from speclint.commands.skill.results import CaseReport, Check, SpecReport, StaticReport, Subject
from speclint.commands.skill.static import APPROVAL, HANDOFF, quote_of
from speclint.commands.skill.studio import Studio
from speclint.model.errors import SpeclintError
from speclint.model.source import Source
from speclint.skills.studio.specs import Case, read_cases

_ASSERTION = asking.Kind(
    "skill-spec",
    1,
    ("pass", "partial", "fail"),
    "You are given a skill and one test case, and each question is one of the case's assertions. "
    "Imagine an agent that follows the skill to the letter, with the case's fixture and input. "
    "Answer pass if the skill's instructions would make the assertion true, partial if they "
    "address it but leave room to miss it, and fail if they contradict it or are silent on it. "
    "The case is not evidence of what the skill does: quote the skill.",
)
_PROTOCOL = asking.Kind(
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


class Spec(NamedTuple):
    name: str  # its path, as reports give it
    cases: Sequence[Case]
    is_listed: bool  # in the catalog


def listed_spec(skill: Subject, framework: Framework | None) -> Spec:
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
    return _checked(Spec(entry.spec, framework.read(path, read_cases), is_listed=True))


def named_spec(typed: str, skill: Subject, studio: Studio, framework: Framework | None) -> Spec:
    if not os.path.exists(typed):
        raise SpeclintError(f"the spec file is missing: there is no {typed}")
    entry = framework.entry(skill) if framework else None
    listed = framework.view.absolute(framework.spec_path(entry)) if framework and entry else ""
    if os.path.isfile(listed) and os.path.samefile(listed, typed):
        return listed_spec(skill, framework)
    view, path = reach(typed, studio, levels=1)
    name = path if view is studio.view else typed
    return _checked(Spec(name, read_file(view, path, read_cases), is_listed=False))


def _checked(spec: Spec) -> Spec:
    if not spec.cases:
        raise SpeclintError(
            f"the spec {spec.name} has no `### Case N:` heading, so nothing to test"
        )
    return spec


def plan(static: StaticReport, text: Source, spec: Spec) -> SpecReport:
    """The report with what rules decide, and a question for all else."""
    name = static.skill.name
    prefix = "" if spec.is_listed else asking.key_prefix(text)
    cases = [CaseReport(case, _assertions(case, name, text, prefix)) for case in spec.cases]
    return SpecReport(static.skill, spec.name, cases, _protocol(static, text))


def settled(report: SpecReport, judged: Judged) -> SpecReport:
    cases = [
        case._replace(checks=[check.settled(judged) for check in case.checks])
        for case in report.cases
    ]
    return report._replace(cases=cases, protocol=[one.settled(judged) for one in report.protocol])


def _assertions(case: Case, name: str, text: Source, prefix: str) -> list[Check]:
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
        checks.append(Check(f"{case.number}.{number}", assertion, question=question))
    return checks


def _protocol(static: StaticReport, text: Source) -> list[Check]:
    by_rule = {check.id: check for check in static.checks}
    approval, handoff = by_rule[APPROVAL], by_rule[HANDOFF]
    decided = {}
    if handoff.decided_by == "rule":
        decided["next-step"] = handoff
    if approval.decided_by == "rule":
        if not approval.applies or approval.result == "WARN":
            idle = approval._replace(result="PASS", reason="the skill writes nothing", findings=())
            decided |= dict.fromkeys(("approval", "findings", "no-unasked-file"), idle)
        elif approval.result == "FAIL":
            decided |= dict.fromkeys(("approval", "findings", "no-unasked-file"), approval)
        else:
            decided["approval"] = approval
    # The same with any spec or none, so their keys too must outlive a `judge prune`.
    about, prefix = f"{static.skill.name}, protocol", asking.key_prefix(text)
    checks = []
    for key, title in _PROTOCOL_CHECKS.items():
        if known := decided.get(key):
            checks.append(known._replace(id=key, title=title, quote=quote_of(known, text)))
        else:
            wording = f"Does this hold of the skill? {title}"
            question = asking.question(_PROTOCOL, text, about, wording, prefix=prefix)
            checks.append(Check(key, title, question=question))
    return checks
