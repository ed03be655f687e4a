"""Each mode of `speclint skill`, from the command line's words to all that it puts out."""

from collections.abc import Iterable, Sequence
from datetime import date
from shlex import join
from typing import NamedTuple

from speclint.commands.skill import advice, audit, category, evidence, json, modes, spec, text
from speclint.commands.skill.framework import NO_CATALOG, Framework, find_framework
from speclint.commands.skill.results import CategoryReport, SpecReport, StaticReport, Subject
from speclint.commands.skill.studio import ALL, Studio, select
from speclint.config.options import Options
from speclint.engine.run import Progress
from speclint.judge.options import JudgeOptions
from speclint.model.errors import SpeclintError
from speclint.reports.json import dumps


class Order(NamedTuple):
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


class Done(NamedTuple):
    mode: str
    lines: Iterable[str]
    data: json.Json
    next: advice.Next
    exit_code: int = 0
    notes: Sequence[str] = ()
    # What evidence files would hold, and where: each record with its report.
    records: Sequence[tuple[evidence.Record, str]] = ()
    home: Framework | Studio | None = None

    def as_text(self) -> str:
        return text.joined([*self.lines, "", text.next_line(self.next)])

    def as_json(self) -> str:
        head = {"version": 1, "mode": self.mode, "date": _today()}
        return dumps({**head, **self.data, "next": self.next.command})

    def drafts(self) -> list[evidence.Draft]:
        if self.home is None:
            return []
        base = self.home.base if isinstance(self.home, Framework) else ""
        return evidence.drafts(self.home.view, base, self.records)


def run_static(order: Order, progress: Progress | None = None) -> Done:
    studio, skills, is_set = select(order.target, order.options, order.judge.enabled)
    if not skills:
        raise SpeclintError(
            "there is no SKILL.md under the working directory or in `[skills] paths`"
        )
    framework, entry, notes = None, None, []
    try:
        framework = find_framework(studio, order.framework, _near(order, skills))
        entry = framework.entry(skills[0]) if framework else None
    except SpeclintError as error:
        if order.framework:
            raise
        framework, notes = None, [str(error)]  # this mode can do without a catalog
    reports, failed = modes.run_static(studio, skills, order.judge, progress)
    lines = [*(text.static_table(reports) if is_set else text.static(reports[0]))]
    lines += [] if framework or notes else ["", text.HOUSE_STYLE]
    step = advice.after_static(reports, order.again, is_set, studio.shown)
    step = step or advice.after_compliance(None if is_set else entry, framework is not None)
    data = json.static(reports, studio.shown)
    return Done(order.mode, lines, data, step, _exit_code(reports, failed), notes)


def run_spec(order: Order) -> Done:
    studio, skills, is_set = select(order.target, order.options, order.judge.enabled)
    if is_set:
        raise SpeclintError(
            f"`spec` tests one skill at a time, and `{order.target}` is a set of them"
        )
    [skill] = skills
    framework = find_framework(studio, order.framework, skill.path)
    if order.spec:
        test_spec = spec.named_spec(order.spec, skill, studio, framework)
    else:
        test_spec = spec.listed_spec(skill, framework)
    report, failed = modes.run_spec(studio, skill, test_spec, order.judge)
    lines = list(text.spec(report, _today()))
    record = evidence.Record("spec", skill.name, report.spec, _today(), report.result)
    return Done(
        order.mode,
        lines,
        json.spec(report, studio.shown),
        advice.after_judged([report], order.again),
        _exit_code([report], failed),
        records=[] if failed else [(record, text.joined(lines))],
        home=framework or studio,
    )


def run_category(order: Order) -> Done:
    studio, skills, is_set = select(order.target, order.options, order.judge.enabled)
    framework = find_framework(studio, order.framework, _near(order, skills))
    if framework is None:
        raise SpeclintError(NO_CATALOG)
    passed_over = [one for one in skills if is_set and not category.category_name(one, framework)]
    skills = [skill for skill in skills if skill not in passed_over]
    reports, failed = modes.run_category(studio, skills, framework, order.judge)
    lines, kept = [], []
    for report in reports:
        own = list(text.category(report))
        lines += [*own, ""] if is_set else own
        name, result = report.skill.name, report.result
        kept.append(
            (evidence.Record("category", name, report.rubric, _today(), result), text.joined(own))
        )
    lines += [text.category_summary(reports, len(passed_over))] if is_set else []
    return Done(
        order.mode,
        lines,
        json.category(reports, passed_over, studio.shown),
        advice.after_judged(reports, order.again),
        _exit_code(reports, failed),
        records=[] if failed else kept,
        home=framework,
    )


def run_audit(order: Order) -> Done:
    studio, skills, _ = select(ALL, order.options)
    coverage = audit.coverage(studio, skills, find_framework(studio, order.framework))
    lines, data = list(text.audit(coverage, _today())), json.audit(coverage, studio.shown)
    return Done(order.mode, lines, data, advice.after_audit(coverage), notes=coverage.warnings)


def _near(order: Order, skills: Sequence[Subject]) -> str:
    """Where to seek the nearest catalog from; empty for the working folder."""
    return "" if order.target == ALL else skills[0].path


def _exit_code(reports: Sequence[StaticReport | SpecReport | CategoryReport], failed: bool) -> int:
    return 2 if failed else int(any(report.result == "FAIL" for report in reports))


def _today() -> str:
    return date.today().isoformat()
