"""The seven static checks: the `studio` pack, as one result for each rule."""

from collections.abc import Iterable, Sequence

from speclint.commands.skill.studio import Studio
from speclint.config.options import Job
from speclint.engine.run import Progress, run
from speclint.judge.questions import question_to_send
from speclint.model.errors import SpeclintError
from speclint.model.results import FileResult, Finding
from speclint.model.skill_tests import NamedSkill, SkillCheck, StaticReport
from speclint.model.source import Source

CONTRACT, APPROVAL, HANDOFF = "studio-contract", "studio-write-approval", "studio-handoff"
CHECKS = {
    CONTRACT: "Native Skill Contract",
    "studio-phases": "Multiple Phases",
    "studio-verdict-words": "Verdict Keywords",
    APPROVAL: "Bounded Approval",
    HANDOFF: "Next-Step Handoff",
    "studio-delegation": "Delegation Boundary",
    "studio-invocation": "Invocation Contract",
}


def analyse(
    studio: Studio, skills: Sequence[NamedSkill], progress: Progress | None = None
) -> list[FileResult]:
    """One result for each skill, in order."""
    if not skills:
        return []
    paths = [studio.view.absolute(skill.path) for skill in skills]
    options = studio.options._replace(rules=tuple(CHECKS), force_exclude=False)
    done = run(paths, options, Job(question_to_send, outcomes=("ALL",)), progress=progress)
    by_path = {done.view.absolute(result.path): result for result in done.results}
    for skill, path in zip(skills, paths, strict=True):
        result = by_path.get(path)
        # That the file itself cannot be read is the first check's business.
        if result is None or (result.problem and studio.view.optional_source(skill.path)):
            cause = result.problem if result else "the config leaves it out"
            raise SpeclintError(f"cannot check {studio.shown(skill.path)}: {cause}")
    return [by_path[path] for path in paths]


def reports(skills: Sequence[NamedSkill], results: Iterable[FileResult]) -> list[StaticReport]:
    return [
        StaticReport(
            skill, [_check(SkillCheck(slug, title), result) for slug, title in CHECKS.items()]
        )
        for skill, result in zip(skills, results, strict=True)
    ]


def quote_of(check: SkillCheck, skill: Source) -> str:
    """The line at fault. A finding on the first line is about the skill as a whole."""
    lines = (finding.location.line for finding in check.findings if finding.location.line > 1)
    return next((skill.line_span(line).brief(160) for line in lines), "")


def _summary(findings: Sequence[Finding]) -> str:
    return "; ".join(finding.message[:1].lower() + finding.message[1:] for finding in findings)


def _check(check: SkillCheck, result: FileResult) -> SkillCheck:
    if result.problem:
        check = check._replace(reason=f"the file cannot be read: {result.problem}")
        remedy = "Keep the skill in a regular UTF-8 file"
        failed = check._replace(result="FAIL", remedy=remedy, decided_by="rule")
        return failed if check.id == CONTRACT else check
    faults = [finding for finding in result.findings if finding.rule == check.id]
    cases = [case for case in result.undecided if case.fault.rule == check.id]
    if findings := [fault for fault in faults if not fault.suppressed_by]:
        return check._replace(
            result="FAIL" if any(finding.severity == "error" for finding in findings) else "WARN",
            reason=_summary(findings),
            remedy=findings[0].help,
            decided_by=findings[0].decided_by,
            findings=findings,
        )
    if case := next((asked for asked in cases if not asked.fault.suppressed_by), None):
        return check._replace(reason=case.reason)
    check = check._replace(result="PASS", decided_by="rule")
    outcomes = result.skill.outcomes if result.skill else ()
    if outcome := next((outcome for outcome in outcomes if outcome.rule == check.id), None):
        check = check._replace(reason=outcome.reason, applies=outcome.status != "n/a")
        return check._replace(decided_by="judge") if outcome.reason.startswith("judge (") else check
    return check._replace(reason="suppressed" if faults or cases else "ignored", decided_by=None)
