"""What `explain` prints."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

from speclint.config.root import relative
from speclint.model.results import FileResult, Finding, Outcome, TestRecord
from speclint.reports.text import terminal

Json = dict[str, Any]

_WITHOUT_VERDICTS = {
    "skipped": "It is skipped, so its body gets no verdict.",
    "unparsed": "speclint could not parse it, so it gets no verdict.",
    "unincluded": "It is shared. Explain the line that includes it to see it whole.",
}


def explanations(result: FileResult, traces: Sequence[Json], root: str, line: int) -> list[Json]:
    """Each test that is written on a line or that the line includes; else the first to run it."""

    def shown(path: str) -> str:
        return relative(os.path.join(root, path), os.getcwd())

    def explained(index: int, reached: Json | None = None) -> Json:
        test = result.tests[index]
        included = test.included_at
        steps = traces[index]["steps"]
        return {
            "name": test.name,
            "path": shown(test.path),
            "line": test.line,
            "state": test.state,
            "included_at": included and {"path": shown(included.path), "line": included.line},
            "reached": reached,
            "steps": [{**step, "path": shown(step["path"])} for step in steps],
            "verdicts": _verdicts(result, index, test.outcomes),
        }

    if result.skill:
        verdicts = _verdicts(result, None, result.skill.outcomes)
        place = {"name": result.skill.name, "path": shown(result.path), "line": 1, "state": "runs"}
        return [{**place, "included_at": None, "reached": None, "steps": [], "verdicts": verdicts}]
    found = [explained(i) for i, test in enumerate(result.tests) if _holds(test, result.path, line)]
    if found:
        return [test for test in found if test["state"] != "unincluded"] or found
    running = _running(result, traces, line)
    first = list(running.items())[:1]
    return [explained(i, {"line": line, "in": name, "tests": len(running)}) for i, name in first]


def _holds(test: TestRecord, path: str, line: int) -> bool:
    if (included := test.included_at) and included.line <= line <= included.end_line:
        return True
    return test.path == path and test.line <= line <= test.end_line


def _running(result: FileResult, traces: Sequence[Json], line: int) -> dict[int, str]:
    """The tests that reach a line, each with the name of the hook or helper that holds it."""
    names = {
        index: name
        for index, trace in enumerate(traces)
        for first, last, name in trace["reaches"]
        if first <= line <= last
    }
    return {i: name for i, name in names.items() if result.tests[i].state == "runs"} or names


def _verdicts(result: FileResult, index: int | None, outcomes: Sequence[Outcome]) -> list[Json]:
    def row(finding: Finding, verdict: str, reason: str) -> Iterator[Json]:
        if index is None or index in finding.subjects:
            notes = ["suppressed"] * bool(finding.suppressed_by)
            notes += ["decided by the judge"] * (finding.decided_by == "judge")
            reason += f" ({', '.join([f'line {finding.location.line}', *notes])})"
            yield {"rule": finding.rule, "verdict": verdict, "reason": reason}

    rows = [verdict for found in result.findings for verdict in row(found, "fail", found.message)]
    rows += [
        verdict for case in result.undecided for verdict in row(case.fault, "unsure", case.text)
    ]
    spoken = {verdict["rule"] for verdict in rows}
    for outcome in outcomes:
        if outcome.rule not in spoken:
            rows.append({"rule": outcome.rule, "verdict": outcome.status, "reason": outcome.reason})
    return sorted(rows, key=lambda verdict: verdict["rule"])


def render(tests: Sequence[Json]) -> str:
    return "\n".join("".join(f"{terminal(line).rstrip()}\n" for line in _lines(t)) for t in tests)


def _lines(test: Json) -> Iterator[str]:
    if reached := test["reached"]:
        count = reached["tests"]
        which = f"first of {count:,} tests that run" if count > 1 else "only test that runs"
        yield from (f"Line {reached['line']} is in `{reached['in']}`. This is the {which} it.", "")
    yield f"{test['path']}:{test['line']}: {test['name']}"
    if included := test["included_at"]:
        yield f"Included at {included['path']}:{included['line']}"
    if test["state"] in _WITHOUT_VERDICTS:
        yield _WITHOUT_VERDICTS[test["state"]]
    if test["steps"]:
        yield from ("", "Steps")
    heading = None
    for step in test["steps"]:
        where = " > ".join(step["from"]) + " (for the whole suite)" * step["suite_wide"]
        where += f", in {step['path']}" if step["path"] != test["path"] else ""
        if where != heading:
            yield f"  {(heading := where)}"
        yield f"  {step['line']:>5}  {step['kind']:<10}  {step['code']}"
        yield f"{'':21}{'; '.join([step['detail'], *step['guards']])}"
    if test["verdicts"]:
        yield from ("", "Verdicts")
    width = max((len(verdict["rule"]) for verdict in test["verdicts"]), default=0)
    for verdict in test["verdicts"]:
        yield f"  {verdict['rule']:<{width}}  {verdict['verdict']:<6}  {verdict['reason']}"
