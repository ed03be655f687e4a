"""The reports of `speclint skill`, as JSON data."""

from collections.abc import Callable, Sequence
from typing import Any

from speclint.model.skill_tests import (
    CategoryReport,
    CoverageRow,
    NamedSkill,
    SkillCheck,
    SpecCoverage,
    SpecReport,
    StaticReport,
    count,
    percentage,
)

Json = dict[str, Any]
Shown = Callable[[str], str]


def static(reports: Sequence[StaticReport], shown: Shown) -> Json:
    skills = [
        {
            **_subject(report.skill, shown),
            "verdict": report.verdict,
            "checks": [
                {"number": number, "rule": check.id, "name": check.title, **_outcome(check)}
                | {"lines": [finding.location.line for finding in check.findings]}
                for number, check in enumerate(report.checks, 1)
            ],
        }
        for report in reports
    ]
    verdicts = [report.verdict for report in reports]
    checks = [check for report in reports for check in report.checks]
    summary = {
        "compliant": verdicts.count("COMPLIANT"),
        "warnings": verdicts.count("WARNINGS"),
        "non_compliant": verdicts.count("NON-COMPLIANT"),
        "undecided": verdicts.count("UNDECIDED"),
        "warned_checks": count(checks, "WARN"),
        "failed_checks": count(checks, "FAIL"),
    }
    return {"skills": skills, "summary": summary}


def spec(report: SpecReport, shown: Shown) -> Json:
    cases = [
        {
            "number": result.case.number,
            "title": result.case.title,
            "fixture": result.case.fixture,
            "input": result.case.input,
            "expected": result.case.expected,
            "assertions": [{"text": check.title, **_outcome(check)} for check in result.checks],
            "verdict": result.result,
        }
        for result in report.cases
    ]
    protocol = [
        {"id": check.id, "text": check.title, **_outcome(check)} for check in report.protocol
    ]
    skill = {"spec": report.spec, "verdict": report.result, "cases": cases, "protocol": protocol}
    return {"skills": [_subject(report.skill, shown) | skill]}


def category(
    reports: Sequence[CategoryReport], passed_over: Sequence[NamedSkill], shown: Shown
) -> Json:
    skills = [
        {
            **_subject(report.skill, shown),
            "category": report.category,
            "verdict": report.result,
            "metrics": [
                {"id": check.id, "title": check.title, **_outcome(check)} for check in report.checks
            ],
        }
        for report in reports
    ]
    return {"skills": skills, "no_category": [_subject(skill, shown) for skill in passed_over]}


def audit(coverage: SpecCoverage, shown: Shown) -> Json:
    skills = [
        _row(row, row.entry._fields)
        | {"path": shown(row.path), "in_catalog": row.in_catalog, "stale": list(row.stale)}
        for row in coverage.skills
    ]
    agent_fields = ("name", "spec", "category", "last_spec", "last_spec_result")
    return {
        "catalog": coverage.catalog or None,
        "skills": skills,
        "agents": [_row(row, agent_fields) for row in coverage.agents],
        "never_tested": {mode: coverage.never(mode) for mode in ("static", "spec", "category")},
        "gaps": [{"name": row.entry.name, "priority": row.entry.priority} for row in coverage.gaps],
        "coverage": {"skills": percentage(coverage.skills), "agents": percentage(coverage.agents)},
    }


def _row(row: CoverageRow, fields: Sequence[str]) -> Json:
    return {field: getattr(row.entry, field) or None for field in fields} | {
        "has_spec": row.has_spec
    }


def _subject(skill: NamedSkill, shown: Shown) -> Json:
    return {"name": skill.name, "path": shown(skill.path)}


def _outcome(check: SkillCheck) -> Json:
    return {
        "result": check.result,
        "reason": check.reason or None,
        "quote": check.quote or None,
        "help": (check.remedy or None) if check.result in ("FAIL", "WARN") else None,
        "decided_by": check.decided_by,
    }
