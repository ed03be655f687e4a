"""A file's findings, questions and outcomes, sorted into one verdict for each rule and example."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from speclint.commands.grade.collector import REQUEST_SPEC
from speclint.judge.verdict_file import Failure
from speclint.model.grades import Grade, RuleGrade, SpecGrades, Trouble
from speclint.model.results import FileResult, Finding, Outcome, TestRecord, Undecided

# The worst comes first.
_TROUBLES: dict[str, Trouble] = {"error": "error", "malformed": "malformed", "declined": "ungraded"}


def grade_spec(
    result: FileResult, indexes: Sequence[int], pack: Sequence[str], failures: Mapping[str, Failure]
) -> SpecGrades:
    findings: dict[int, list[Finding]] = defaultdict(list)
    cases: dict[int, list[Undecided]] = defaultdict(list)
    for finding in sorted(result.findings, key=lambda found: _order(found, result.path)):
        for index in finding.subjects:
            findings[index].append(finding)
    for case in result.undecided:
        for index in case.fault.subjects if case.fault.rule in pack else ():
            cases[index].append(case)
    grades, spec = [], REQUEST_SPEC.of(result)
    for index in indexes:
        test = result.tests[index]
        grade = Grade(test, spec.requests[index] if spec else None)
        if test.state == "unparsed":
            grade = grade._replace(trouble="ungraded", trouble_reason="speclint could not parse it")
        elif test.state == "runs":
            rules = _rules(tuple(pack), result.rules, test, findings[index], cases[index])
            failed = [rule for rule in rules if rule.findings]
            failed.sort(key=lambda rule: _order(rule.findings[0], result.path))
            smells = [
                found
                for found in findings[index]
                if found.rule not in pack and not found.suppressed_by
            ]
            rules = [*failed, *(rule for rule in rules if not rule.findings)]
            grade = Grade(test, grade.request, rules, _by_verdict(rules), smells)
            grade = _with_trouble(grade, failures) if failures else grade
        grades.append(grade)
    unowned = (found for found in result.findings if found.rule in pack and not found.subjects)
    return SpecGrades(result.path, grades, [found for found in unowned if not found.suppressed_by])


def _by_verdict(rules: Sequence[RuleGrade]) -> dict[str, list[str]]:
    slugs: dict[str, list[str]] = {}
    for rule in rules:
        slugs.setdefault(rule.verdict, []).append(rule.slug)
    return slugs


def _order(finding: Finding, spec: str) -> tuple[bool, str, int, int]:
    """Source order, with the spec's own lines before those of its helpers."""
    at = finding.location
    return at.path != spec, at.path, at.line, at.column


def _rules(
    pack: tuple[str, ...],
    ran: str,
    test: TestRecord,
    findings: list[Finding],
    cases: list[Undecided],
) -> list[RuleGrade]:
    rules = list(_by_outcomes(pack, ran, test.outcomes))
    for slug in {finding.rule for finding in findings} | {case.fault.rule for case in cases}:
        if slug in pack:
            rules[pack.index(slug)] = _with_faults(slug, findings, cases)
    return rules


@lru_cache(maxsize=1024)  # most examples of a file have the same outcomes
def _by_outcomes(pack: tuple[str, ...], ran: str, outcomes: tuple[Outcome, ...]) -> list[RuleGrade]:
    own: dict[str, tuple[Outcome, ...]] = defaultdict(tuple)
    for outcome in outcomes:
        own[outcome.rule] += (outcome,)
    slugs = ran.split()
    return [_without_faults(slug, slug in slugs, own[slug]) for slug in pack]


def _with_faults(slug: str, findings: list[Finding], cases: list[Undecided]) -> RuleGrade:
    asked = [case for case in cases if case.fault.rule == slug]
    own = list({finding[:4]: finding for finding in findings if finding.rule == slug}.values())
    hidden = [
        finding for finding in (*own, *(case.fault for case in asked)) if finding.suppressed_by
    ]
    shown = [finding for finding in own if not finding.suppressed_by]
    open_cases = [case for case in asked if not case.fault.suppressed_by]
    if shown or open_cases:
        return RuleGrade(slug, "fail" if shown else "undecided", "", shown, open_cases, hidden)
    return RuleGrade(slug, "na", "suppressed by a comment", hidden=hidden)


@lru_cache(maxsize=1024)
def _without_faults(slug: str, ran: bool, outcomes: tuple[Outcome, ...]) -> RuleGrade:
    if not ran:
        return RuleGrade(slug, "na", "turned off by `ignore`")
    passes = [outcome for outcome in outcomes if outcome.status == "pass"]
    reason = "; ".join(
        dict.fromkeys(outcome.reason for outcome in passes or outcomes if outcome.reason)
    )
    if not outcomes:  # its fault lies in a file for which the rule is off
        return RuleGrade(slug, "na", "turned off by `per-file-ignores`")
    return RuleGrade(slug, "pass" if passes else "na", reason)


def _with_trouble(grade: Grade, failures: Mapping[str, Failure]) -> Grade:
    """Notes what became of the questions that keep a rule undecided."""
    cases = (
        case for rule in grade.rules if rule.verdict == "undecided" for case in rule.open_cases
    )
    keys = (case.question.key for case in cases if case.question)
    failed = [failures[key] for key in keys if key in failures]
    for kind, trouble in _TROUBLES.items():
        if worst := next((failure for failure in failed if failure.kind == kind), None):
            raw = list(dict.fromkeys(failure.raw for failure in failed if failure.raw))
            return grade._replace(trouble=trouble, trouble_reason=worst.reason, raw_replies=raw)
    return grade
