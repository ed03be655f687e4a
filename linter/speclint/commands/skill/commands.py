"""Each mode of `speclint skill`, from the command line's words to all that it puts out."""

from collections.abc import Iterable, Sequence
from datetime import date
from shlex import join
from typing import NamedTuple

from speclint.commands.skill import advice, audit, category, evidence, modes, spec
from speclint.commands.skill.framework import NO_CATALOG, Framework, find_framework
from speclint.commands.skill.studio import ALL, Studio, select
from speclint.config.options import Options
from speclint.engine.run import Progress
from speclint.judge.options import JudgeOptions
from speclint.model.errors import SpeclintError
from speclint.model.skill_tests import (
    CategoryReport,
    NamedSkill,
    NextStep,
    SpecReport,
    StaticReport,
)
from speclint.reports.json import dumps
from speclint.reports.skill import json, text


class SkillRequest(NamedTuple):
    mode: str
    target: str
    options: Options
    framework: str | None = None
    judge: JudgeOptions = JudgeOptions()
    spec: str | None = None

    @property
    def again(self) -> str:
        """The command that repeats it, without the judge."""
        flags = [("--spec", self.spec), ("--framework", self.framework)]
        words = [word for flag, value in flags if value for word in (flag, value)]
        return join(["speclint", "skill", self.mode, self.target, *words])


class SkillOutput(NamedTuple):
    mode: str
    lines: Iterable[str]
    data: json.Json
    next: NextStep
    exit_code: int = 0
    notes: Sequence[str] = ()
    # What evidence files would hold, and where: each record with its report.
    records: Sequence[tuple[evidence.EvidenceRecord, str]] = ()
    home: Framework | Studio | None = None

    def as_text(self) -> str:
        return text.joined([*self.lines, "", text.next_line(self.next)])

    def as_json(self) -> str:
        head = {"version": 1, "mode": self.mode, "date": _today()}
        return dumps({**head, **self.data, "next": self.next.command})

    def drafts(self) -> list[evidence.EvidenceFile]:
        if self.home is None:
            return []
        base = self.home.base if isinstance(self.home, Framework) else ""
        return evidence.drafts(self.home.view, base, self.records)


def run_static(request: SkillRequest, progress: Progress | None = None) -> SkillOutput:
    studio, skills, is_set = select(request.target, request.options, request.judge.enabled)
    if not skills:
        raise SpeclintError(
            "there is no SKILL.md under the working directory or in `[skills] paths`"
        )
    framework, entry, notes = None, None, []
    try:
        framework = find_framework(studio, request.framework, _near(request, skills))
        entry = framework.entry(skills[0]) if framework else None
    except SpeclintError as error:
        if request.framework:
            raise
        framework, notes = None, [str(error)]  # this mode can do without a catalog
    reports, failed = modes.run_static(studio, skills, request.judge, progress)
    lines = [*(text.static_table(reports) if is_set else text.static(reports[0]))]
    lines += ["", text.HOUSE_STYLE]
    step = advice.after_static(reports, request.again, is_set, studio.shown)
    step = step or advice.after_compliance(None if is_set else entry, framework is not None)
    data = json.static(reports, studio.shown)
    return SkillOutput(request.mode, lines, data, step, _exit_code(reports, failed), notes)


def run_spec(request: SkillRequest) -> SkillOutput:
    studio, skills, is_set = select(request.target, request.options, request.judge.enabled)
    if is_set:
        raise SpeclintError(
            f"`spec` tests one skill at a time, and `{request.target}` is a set of them"
        )
    [skill] = skills
    framework = find_framework(studio, request.framework, skill.path)
    if request.spec:
        test_spec = spec.named_spec(request.spec, skill, studio, framework)
    else:
        test_spec = spec.listed_spec(skill, framework)
    report, failed = modes.run_spec(studio, skill, test_spec, request.judge)
    lines = list(text.spec(report, _today()))
    digest = evidence.digest_of(studio.source(skill.path))
    record = evidence.EvidenceRecord(
        "spec", skill.name, report.spec, _today(), report.result, digest
    )
    return SkillOutput(
        request.mode,
        lines,
        json.spec(report, studio.shown),
        advice.after_judged([report], request.again),
        _exit_code([report], failed),
        records=[] if failed else [(record, text.joined(lines))],
        home=framework or studio,
    )


def run_category(request: SkillRequest) -> SkillOutput:
    studio, skills, is_set = select(request.target, request.options, request.judge.enabled)
    framework = find_framework(studio, request.framework, _near(request, skills))
    if framework is None:
        raise SpeclintError(NO_CATALOG)
    passed_over = [
        skill for skill in skills if is_set and not category.category_name(skill, framework)
    ]
    skills = [skill for skill in skills if skill not in passed_over]
    reports, failed = modes.run_category(studio, skills, framework, request.judge)
    lines, kept = [], []
    for report in reports:
        own = list(text.category(report))
        lines += [*own, ""] if is_set else own
        name, digest = report.skill.name, evidence.digest_of(studio.source(report.skill.path))
        record = evidence.EvidenceRecord(
            "category", name, report.rubric, _today(), report.result, digest
        )
        kept.append((record, text.joined(own)))
    lines += [text.category_summary(reports, len(passed_over))] if is_set else []
    return SkillOutput(
        request.mode,
        lines,
        json.category(reports, passed_over, studio.shown),
        advice.after_judged(reports, request.again),
        _exit_code(reports, failed),
        records=[] if failed else kept,
        home=framework,
    )


def run_audit(request: SkillRequest) -> SkillOutput:
    studio, skills, _ = select(ALL, request.options)
    coverage = audit.coverage(studio, skills, find_framework(studio, request.framework))
    lines, data = list(text.audit(coverage, _today())), json.audit(coverage, studio.shown)
    return SkillOutput(
        request.mode, lines, data, advice.after_audit(coverage), notes=coverage.warnings
    )


def _near(request: SkillRequest, skills: Sequence[NamedSkill]) -> str:
    """Where to seek the nearest catalog from; empty for the working folder."""
    return "" if request.target == ALL else skills[0].path


def _exit_code(reports: Sequence[StaticReport | SpecReport | CategoryReport], failed: bool) -> int:
    return 2 if failed else int(any(report.result == "FAIL" for report in reports))


def _today() -> str:
    return date.today().isoformat()
