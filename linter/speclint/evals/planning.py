"""Which cases a run holds, which of them it can run, and what they are likely to cost."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from speclint.evals.executors.claude_code import TOOLS
from speclint.evals.subject import SkillUnderTest
from speclint.judge.budget import Estimate, tokens_in
from speclint.model.eval_runs import (
    HOSTS,
    SUITE_INVALID,
    Attempt,
    EvalMode,
    ExecutorName,
    PlannedCase,
)
from speclint.model.evals import CodedCheck, EvalCase, holds_placeholder
from speclint.skills.evals.fields import regex_problem

_LIKELY_TURNS = 3


class RunOptions(NamedTuple):
    mode: EvalMode = "full"
    cases: Sequence[str] = ()
    executor: ExecutorName = "none"
    executor_command: str = ""
    executor_model: str = ""
    repeat: int = 1
    without_skill: bool = False
    compare: str = ""
    accept: bool = False
    output_dir: str = ""
    no_write: bool = False
    write_evals: bool = False


class PlanStep(NamedTuple):
    planned: PlannedCase
    settled: Attempt | None  # its result, if that is known without running it


def plan(skill: SkillUnderTest, options: RunOptions) -> list[PlanStep]:
    steps: dict[str, PlanStep] = {}
    for file in skill.eval_files:
        fault = file.fatal_fault
        cases = [EvalCase(SUITE_INVALID, "functional", "", fault.span)] if fault else file.cases
        for case in cases:
            name = case.id
            while name in steps:  # ids are unique only within a file
                name = f"{posixpath.basename(file.path)}:{name}"
            planned = PlannedCase(name, case, file.dialect)
            if fault:
                evidence = f"{fault.span.path}:{fault.span.line}: {fault.message}"
                steps[name] = PlanStep(planned, Attempt("fail", evidence, SUITE_INVALID))
            else:
                steps[name] = PlanStep(planned, obstacle(skill, planned, options))
    wanted = {*options.cases, SUITE_INVALID}
    return [
        step
        for step in steps.values()
        if not options.cases or wanted & {step.planned.id, step.planned.case.id}
    ]


def is_executed(case: EvalCase) -> bool:
    if case.kind in ("activation", "regression"):
        return case.kind == "regression"
    return bool(case.checks or case.expectations) or case.should_activate is None


def expectations(case: EvalCase) -> tuple[str, ...]:
    """Those that are filled in."""
    return tuple(text for text in case.expectations if not holds_placeholder(text))


def coded_checks(case: EvalCase, options: RunOptions) -> list[CodedCheck]:
    """Those that this run's executor lets it apply."""
    return [check for check in case.checks if not _lack(check, options)]


def unsupported(case: EvalCase, options: RunOptions) -> str:
    """A sentence that names the graders which this run cannot apply; empty if there is none."""
    lacks = {f"`{check.name or check.kind}`": _lack(check, options) for check in case.checks}
    names = [*case.unsupported_graders, *(f"{name} ({why})" for name, why in lacks.items() if why)]
    return f"graders not supported: {', '.join(names)}" if names else ""


def estimates(skill: SkillUnderTest, case: EvalCase, options: RunOptions) -> Iterator[Estimate]:
    """One for each request that speclint itself is likely to send."""
    prompt, facts = tokens_in(case.prompt), skill.facts
    listings = sum(tokens_in(entry.description) for entry in (facts.listing, *facts.siblings))
    for _ in range(options.repeat):
        if case.should_activate is not None and options.executor not in HOSTS:
            yield Estimate(300 + listings + prompt, 150)
        for _ in range(1 + options.without_skill if is_executed(case) else 0):
            if options.executor == "model":
                yield from [
                    Estimate(2000 + prompt, 800, 800 + tokens_in(skill.text))
                ] * _LIKELY_TURNS
            if case.expectations:
                yield Estimate(3000 + prompt, 300 + 100 * len(case.expectations))


def obstacle(skill: SkillUnderTest, planned: PlannedCase, options: RunOptions) -> Attempt | None:
    """The result of a case that cannot be executed, or could not be graded afterwards."""
    case = planned.case
    if is_executed(case):
        if planned.dialect == "suite.yaml" and not skill.facts.user_invocable:
            return Attempt("skipped", "the skill has `user-invocable: false`", "no-slash-command")
        if case.unsupported_setup:
            evidence = f"setup not supported: {', '.join(case.unsupported_setup)}"
            return Attempt("skipped", evidence, "unsupported")
        if error := _unusable_part(case):
            return error
        if options.executor == "none":
            evidence = "this run executes nothing without --executor or --executor-command"
            return Attempt("skipped", evidence, "needs-executor")
    if any(map(holds_placeholder, [case.prompt, *(check.operand for check in case.checks)])):
        return Attempt("skipped", "it still holds a placeholder", "placeholder")
    if not is_executed(case) or case.kind == "regression" or coded_checks(case, options):
        return None
    if expectations(case):
        evidence = "only a model can grade it, and fast mode asks none"
        return Attempt("skipped", evidence, "needs-grader") if options.mode == "fast" else None
    if evidence := unsupported(case, options):
        return Attempt("skipped", evidence, "unsupported")
    return Attempt("skipped", "it has no expectation", "nothing-to-check")


def _unusable_part(case: EvalCase) -> Attempt | None:
    for given in case.inputs:
        if given.fault == "missing":
            return Attempt("error", f"the input `{given.name}` is missing", "missing-file")
        if given.fault:
            evidence = f"the input `{given.name}` lies outside the repository"
            return Attempt("error", evidence, "outside-repository")
    for check in case.checks:
        if check.kind == "matches" and (problem := regex_problem(check.operand)):
            evidence = f"`{check.operand[:60]}` is not a valid regular expression: {problem}"
            return Attempt("error", evidence, "invalid-pattern")
    return None


def _lack(check: CodedCheck, options: RunOptions) -> str:
    """What keeps this run from applying a check; empty if nothing does."""
    if absent := [tool.name for tool in check.tools if tool.name not in TOOLS]:
        return f"the tool {absent[0]} is not offered"
    if (check.tools or check.target == "trace") and options.executor != "claude-code":
        return "needs --executor claude-code"
    return ""
