"""A run as Markdown: the run's report, and the skill's `skill-eval-result.md`."""

import os
from collections.abc import Iterator, Sequence

from speclint.model.eval_runs import Benefit, CaseResult, CaseTotals, SkillRun, verdict_of
from speclint.reports.evals import phrases
from speclint.reports.text import markdown, markdown_code

_PROMPT_CHARACTERS = 60
_EXECUTORS = {
    "model": "the model, with file tools and no shell",
    "command": "the command given with --executor-command",
    "claude-code": "Claude Code, with file tools and no shell",
    "codex": "Codex, in its sandbox",
    "none": "none",
}


def run_report(run: SkillRun) -> str:
    totals = CaseTotals.of(run.results)
    executed = [result for result in run.results if result.planned.case.kind != "activation"]
    lines = [f"# Skill eval run: {markdown(run.name)}", "", *_heading(run), *_structure(run)]
    if run.results:
        lines += [*_table(run.results), *_comparison(run), *_benefit(run.results)]
    lines += [line for result in executed if result.outcome.graded for line in _case(result)]
    rate = " — ".join(filter(None, [phrases.score(totals), phrases.besides(totals)]))
    lines += [*_fallback(run), "### Summary", f"Pass rate: {rate}"]
    lines += [f"Grade: {run.grade}"] if run.grade else []
    return "\n".join([*lines, _verdict(run, run.verdict), "", *_issues(run)])


def result_page(run: SkillRun) -> str:
    results = [result for result in run.results if result.planned.dialect != "suite.yaml"]
    counted = results or run.fallback or ()
    passed = sum(graded.grade == "pass" for result in counted for graded in result.outcome.graded)
    total = sum(len(result.outcome.graded) + len(_ungraded(result)) for result in counted)
    lines = [f"## Skill Eval: {markdown(run.name)}", *_heading(run), *_structure(run)]
    lines += [line for result in results for line in _case(result)]
    lines += [*_fallback(run), "### Summary", f"{passed}/{total} expectations passed"]
    return "\n".join([*lines, _verdict(run, verdict_of(results)), "", *_issues(run)])


def _heading(run: SkillRun) -> Iterator[str]:
    yield f"Run: {run.started:%Y-%m-%d}"
    if run.activation == "keyword-proxy":
        yield "Mode: fast — no model was called; activation is guessed by the keyword proxy"
    elif run.mode == "fast":
        yield "Mode: fast — no model graded"
    else:
        yield f"Mode: full — model {markdown(run.model)}"
    yield f"Executor: {_EXECUTORS[run.executor]}"
    if run.withheld:
        yield f"Withheld, as ignored by git or as credentials: {markdown(', '.join(run.withheld))}"
    if run.chosen:
        yield f"Only the chosen cases ran: {markdown(', '.join(run.chosen))}"
    if run.interrupted:
        yield "The run was interrupted; the cases that had not finished are skipped."
    yield ""


def _structure(run: SkillRun) -> list[str]:
    body, evals, _ = run.structure
    return ["### Structural check", f"Body: {markdown(body)}", f"Evals: {markdown(evals)}", ""]


def _table(results: Sequence[CaseResult]) -> Iterator[str]:
    yield from ("### Results", "| Case | Kind | Verdict | Judge | Notes |", "|---|---|---|---|---|")
    for result in results:
        kind, judged = result.planned.case.kind, result.outcome.judge_verdict
        yield _row(result.id, kind, result.verdict, judged, phrases.explanation(result))
    yield ""


def _comparison(run: SkillRun) -> Iterator[str]:
    comparison = run.comparison
    yield "### Since the baseline"
    if comparison.status != "compared":
        yield from (markdown(phrases.uncompared(comparison)), "")
        return
    note = f" ({markdown(comparison.note)})" if comparison.note else ""
    yield f"Baseline: {markdown_code(os.path.basename(comparison.baseline))}{note}"
    for title, changes in (("Regressions", comparison.regressions), ("Wins", comparison.wins)):
        yield f"- {title}: {len(changes)}"
        yield from (f"  - {markdown(phrases.change(change))}" for change in changes)
    yield f"- New cases: {len(comparison.new_cases)}"
    yield from (f"  - {markdown(name)}" for name in comparison.new_cases)
    yield from (f"- Unchanged: {comparison.unchanged}", "")


def _benefit(results: Sequence[CaseResult]) -> Iterator[str]:
    if benefit := Benefit.of(results):
        yield from ("### Without the skill", f"Passed: {phrases.difference(benefit)}")
        yield f"Expectations that pass either way: {len(benefit.either_way)}"
        yield from (f'- {markdown(case)}: "{markdown(text)}"' for case, text in benefit.either_way)
        yield ""


def _case(result: CaseResult) -> Iterator[str]:
    prompt = " ".join(result.planned.case.prompt.split())[:_PROMPT_CHARACTERS]
    yield f"### Case {markdown(result.id)}: {markdown(prompt)}".rstrip()
    yield from _expectations(result)
    yield ""


def _expectations(result: CaseResult) -> Iterator[str]:
    outcome = result.outcome
    if outcome.reason or phrases.repeats(result):
        yield f"Result: {outcome.verdict} — {markdown(phrases.explanation(result))}"
    for graded in outcome.graded:
        yield f'- "{markdown(graded.text)}" → {graded.grade}'
        yield f"  Evidence: {markdown(graded.evidence)}"
    for text in _ungraded(result):
        yield f'- "{markdown(text)}" → skipped'
    if outcome.tool_calls:
        yield f"- Tools called: {markdown(', '.join(call.name for call in outcome.tool_calls))}"
    yield from (f"- Simulated, not run: {markdown(step)}" for step in outcome.simulated)


def _ungraded(result: CaseResult) -> list[str]:
    case, graded = result.planned.case, {graded.text for graded in result.outcome.graded}
    texts = (*(check.text for check in case.checks), *case.expectations)
    return [text for text in texts if text not in graded]


def _fallback(run: SkillRun) -> Iterator[str]:
    if run.fallback is None:
        return
    yield "### Fallback eval (no evals.json)"
    scenarios = [result for result in run.fallback if result.planned.case.prompt]
    for number, result in enumerate(scenarios, 1):
        judged = result.outcome.judge_verdict
        verdict = result.verdict if judged == "skipped" else judged
        yield f"Scenario {number}: {markdown(' '.join(result.planned.case.prompt.split()))}"
        yield f"Verdict: {verdict} — {markdown(phrases.explanation(result))}"
        yield from (*_expectations(result), "")
    names = ", ".join(result.id for result in scenarios) or "none could be drafted"
    yield from (f"Recommended evals: {names}", "", *_benefit(scenarios))


def _verdict(run: SkillRun, verdict: str) -> str:
    drafted = run.fallback is not None and not run.results
    return f"Verdict: {verdict}" + (" (fallback path — no authored evals)" if drafted else "")


def _issues(run: SkillRun) -> list[str]:
    rows = [_row(*issue) for issue in phrases.issues(run)]
    return ["### Issues", "| Issue | Details | Reason |", "|---|---|---|", *rows, ""]


def _row(*cells: str) -> str:
    return f"| {' | '.join(map(markdown, cells))} |"
