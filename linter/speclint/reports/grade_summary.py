"""Grades as Markdown summaries, and as JSON."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from speclint.model.grades import Grade, SpecGrades
from speclint.reports.grade_report import listed, markdown
from speclint.reports.project import Project
from speclint.reports.text import markdown_code, plural

_HEADINGS = ("#", "Line", "Description", "Result", "# Fails", "Failing rules", "Status")
_NON_GRADED = {
    "ungraded": "ungraded",
    "malformed": "malformed",
    "error": "agent errors",
    "undecided": "undecided",
    "skipped": "skipped",
}
_NOTHING = "—"
_LONGEST_DESCRIPTION = 60
_RULES_IN_A_ROW = 3
_TOP_RULES = 5
_NEARLY_ALL = 0.8
_LEAST_FOR_A_HABIT = 5


def summary(spec: SpecGrades, folder: str, project: Project, suite_wide: bool = True) -> str:
    rows = [_HEADINGS, *(_row(number, grade) for number, grade in enumerate(spec.grades, 1))]
    table = [f"| {' | '.join(row)} |" for row in rows]
    table.insert(1, "|" + "---|" * len(_HEADINGS))
    lines = [f"# Grades for {markdown_code(project.shown(spec.path))}", "", *table, ""]
    lines += [*_bullets(spec.grades), ""]
    if suite_wide and spec.suite_wide:
        lines += [outside_examples([spec], project)]
    lines += [f"Full per-spec reports: {markdown_code(f'{folder}/')}", "- `summary.md`"]
    return "\n".join([*lines, f"- `L<line>.md × {len(spec.grades)}`", ""])


def total(specs: Sequence[SpecGrades]) -> str:
    grades = [grade for spec in specs for grade in spec.grades]
    return "\n".join([f"# Total for {plural(len(specs), 'file')}", "", *_bullets(grades), ""])


def house_style(grades: Sequence[Grade]) -> str:
    """A line for each rule that fails nearly every example, with the way to turn it off."""
    graded = sum(bool(grade.rules) for grade in grades)
    failures = Counter(slug for grade in grades for slug in grade.slugs("fail"))
    return "".join(
        f"`{slug}` fails {count:,} of {graded:,} examples. If that is this project's style, turn it"
        f' off with `--ignore {slug}`, or `ignore = ["{slug}"]` in speclint.toml.\n'
        for slug, count in failures.most_common()
        if count >= max(_LEAST_FOR_A_HABIT, graded * _NEARLY_ALL)
    )


def outside_examples(specs: Sequence[SpecGrades], project: Project) -> str:
    findings = {finding[:4]: finding for spec in specs for finding in spec.suite_wide}
    lines = listed(list(findings.values()), project)
    heading = "In `RSpec.configure`, and counted against no example:"
    return "\n".join([heading, *lines, ""]) if findings else ""


def as_json(grades: Sequence[Grade], project: Project) -> str:
    """An example to a line: Python's fast encoder cannot indent. A CI log would obey `##[`."""
    rows = ",\n".join(f"  {json.dumps(_json_row(grade, project))}" for grade in grades)
    rows = rows.replace("##[", "##\\u005b").replace("##vso[", "##vso\\u005b")
    return f'{{"version": 1, "tests": [\n{rows}\n]}}\n'


def _json_row(grade: Grade, project: Project) -> dict[str, Any]:
    test = grade.test
    row = {
        "path": project.shown(test.path),
        "line": test.line,
        "name": test.name,
        "result": grade.result,
        "status": grade.status,
        "route": grade.request and grade.request["route"],
        "failures": grade.slugs("fail"),
        "passing": grade.slugs("pass"),
        "na": grade.slugs("na"),
        "undecided": grade.slugs("undecided"),
    }
    if at := test.included_at:
        row["included_at"] = {"path": project.shown(at.path), "line": at.line}
    return row


def _row(number: int, grade: Grade) -> tuple[str, ...]:
    title = " ".join(grade.test.title.split())
    if len(title) > _LONGEST_DESCRIPTION:
        title = title[:_LONGEST_DESCRIPTION] + "…"
    failed = grade.slugs("fail")
    shown = list(failed[:_RULES_IN_A_ROW])
    shown += [f"+{len(failed) - len(shown)}"] if len(failed) > len(shown) else []
    verdict = (_NOTHING,) * 3
    if grade.result:
        verdict = (grade.result.upper(), str(len(failed)), ", ".join(shown) or _NOTHING)
    undecided = len(grade.slugs("undecided"))
    status = f"{undecided} undecided" if undecided else "" if grade.rules else "skipped"
    description = markdown(title) or "(no description)"
    return str(number), grade.place, description, *verdict, grade.trouble or status


def _bullets(grades: Sequence[Grade]) -> Iterator[str]:
    results = Counter(grade.result for grade in grades)
    statuses = Counter(grade.status for grade in grades)
    failures = Counter(slug for grade in grades for slug in grade.slugs("fail"))
    top = sorted(failures, key=lambda slug: (-failures[slug], slug))[:_TOP_RULES]
    bullets = {
        "Graded": [f"{statuses['graded']}/{len(grades)}"],
        "Results": [f"{results[word]} {word}" for word in ("pass", "fail") if results[word]],
        "Total failures": [str(failures.total())],
        "Top failing rules": [f"{slug} ×{failures[slug]}" for slug in top],
        "Non-graded": [
            f"{statuses[key]} {word}" for key, word in _NON_GRADED.items() if statuses[key]
        ],
    }
    return (f"- {name}: {', '.join(parts)}" for name, parts in bullets.items() if parts)
