"""The report on one example, with the trailer that Canvas LMS's tools parse."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from speclint.model.grades import Grade, RuleGrade, SpecGrades
from speclint.model.results import Finding
from speclint.reports import text
from speclint.reports.project import Project
from speclint.reports.text import visible

# The same reasons and remedies recur in hundreds of reports.
markdown = lru_cache(maxsize=4096)(text.markdown)
markdown_code = lru_cache(maxsize=4096)(text.markdown_code)

_OPENINGS = {"ungraded": "UNGRADED", "malformed": "MALFORMED", "error": "AGENT ERROR"}
_VERDICTS = {"pass": "PASS", "fail": "FAIL", "na": "N/A", "undecided": "UNDECIDED"}
_MARKERS = re.compile(
    r"(===)(?= *(?:machine-readable|end) *===)|(<)(?=/?report>)|(##)(?=(?:vso)?\[)"
)


def report_files(spec: SpecGrades, project: Project) -> dict[str, str]:
    """Each report by its file name. Examples that share a line get `_2`, `_3` and so on."""
    seen: dict[str, int] = {}
    files = {}
    for grade in spec.grades:
        place = grade.place
        count = seen[place] = seen.get(place, 0) + 1
        files[f"L{place}_{count}.md" if count > 1 else f"L{place}.md"] = report(grade, project)
    return files


def report(grade: Grade, project: Project) -> str:
    opening = ""
    if grade.trouble:
        opening = _inert(f"{_OPENINGS[grade.trouble]}: {markdown(grade.trouble_reason)}\n\n")
    body = _inert("\n".join(_body(grade, project)))
    return f"{opening}<report>\n\n{body}\n\n{_trailer(grade)}</report>\n"


def listed(findings: Sequence[Finding], project: Project) -> Iterator[str]:
    for finding in findings:
        place = _place(*finding.location[:2], project)
        yield f"- `{finding.rule}` at {place}: {markdown(finding.message)}"
        for note in finding.related:
            yield f"  - {_place(*note.location[:2], project)}: {markdown(note.message)}"
        yield f"  - Remedy: {markdown(finding.help)}"


def _inert(body: str) -> str:
    """Keeps quoted code and replies from passing for the report's own markers."""
    if "===" not in body and "report>" not in body and "[" not in body:
        return body
    return _MARKERS.sub(lambda match: f"{match[0]}\\", body)


def _trailer(grade: Grade) -> str:
    if not grade.result:
        return ""
    failures, passing, na = map(",".join, map(grade.slugs, ("fail", "pass", "na")))
    lists = f"failures={failures}\npassing={passing}\nna={na}\n"
    return f"=== machine-readable ===\nresult={grade.result}\n{lists}=== end ===\n"


def _body(grade: Grade, project: Project) -> Iterator[str]:
    test = grade.test
    yield f"# {markdown(test.name) or '(no description)'}\n"
    yield f"- Example: {_place(test.path, test.line, project)}"
    if test.included_at:
        yield f"- Included at: {_place(*test.included_at[:2], project)}"
    if grade.rules:
        yield from _request(grade, project)
    yield f"- Result: {grade.result.upper() if grade.result else f'not graded ({grade.status})'}"
    if grade.rules:
        yield "\n## Verdicts\n\n| Rule | Verdict | Reason |\n|---|---|---|"
        yield "\n".join(
            [
                _row(rule.slug, rule.verdict, rule.reason or _first_fault(rule))
                for rule in grade.rules
            ]
        )
    for title, lines in _sections(grade, project).items():
        if lines:
            yield "\n".join([f"\n## {title}\n", *lines])


@lru_cache(maxsize=4096)
def _row(slug: str, verdict: str, reason: str) -> str:
    return f"| `{slug}` | {_VERDICTS[verdict]} | {markdown(reason)} |"


def _sections(grade: Grade, project: Project) -> dict[str, list[str]]:
    failures: list[str] = []
    undecided: list[str] = []
    suppressed: list[str] = []
    for slug, _, _, findings, open_cases, hidden in grade.rules:
        if findings:
            failures += listed(findings, project)
        for case in open_cases:
            place = _place(*case.fault.location[:2], project)
            undecided.append(
                f"- `{slug}` at {place}: {markdown(case.text)} ({markdown(case.reason)})"
            )
        if hidden:
            suppressed += listed(hidden, project)
    return {
        "Failures": failures,
        "Undecided": undecided,
        "Suppressed": suppressed,
        "Also found": list(listed(grade.smells, project)),
        "Raw reply": [
            f"    {visible(line)}" for raw in grade.raw_replies for line in raw.split("\n")
        ],
    }


def _request(grade: Grade, project: Project) -> Iterator[str]:
    request = grade.request
    if request is None:
        yield "- Route: none, since it makes no request"
        return
    path, line = request["at"]
    yield f"- Request: {markdown_code(request['code'])} at {_place(path, line, project)}"
    route = request["route"]
    if route is None:
        yield "- Route: unknown" + (
            "" if request["app"] else ", since no Rails app is around the spec"
        )
        return
    yield f"- Route: {markdown_code(' '.join((route['verb'] or 'ANY', route['path'])))}"
    if not route["controller"]:
        yield "- Action: none, since the route is a redirect or a Rack endpoint"
        return
    written = (
        f" at {_place(request['action'][0], request['action'][1], project)}"
        if request["action"]
        else ""
    )
    target = f"{route['controller']}#{route['action'] or ':action'}"
    yield f"- Action: {markdown_code(target)}{written}"
    if request["filters"]:
        yield f"- Filters: {', '.join(map(markdown_code, request['filters']))}"


def _first_fault(rule: RuleGrade) -> str:
    if rule.findings:
        more = f" (and {len(rule.findings) - 1} more)" if len(rule.findings) > 1 else ""
        return f"line {rule.findings[0].location.line}: {rule.findings[0].message}{more}"
    return rule.open_cases[0].text if rule.open_cases else ""


def _place(path: str, line: int, project: Project) -> str:
    return markdown_code(f"{project.shown(path)}:{line}")
