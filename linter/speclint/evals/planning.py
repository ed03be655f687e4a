"""Which cases a run holds, which of them it can run, and what they are likely to cost."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from speclint.evals.results import SUITE_INVALID, Attempt, Mode, Planned
from speclint.evals.subject import Subject
from speclint.judge.budget import Estimate, tokens_in
from speclint.model.evals import EvalCase, holds_placeholder

_LIKELY_TURNS = 3


class RunOptions(NamedTuple):
    mode: Mode = "full"
    cases: Sequence[str] = ()
    executor_command: str = ""
    repeat: int = 1
    without_skill: bool = False
    compare: str = ""
    output_dir: str = ""
    no_write: bool = False
    write_evals: bool = False


class Step(NamedTuple):
    planned: Planned
    settled: Attempt | None  # its result, if that is known without running it


def plan(subject: Subject, options: RunOptions) -> list[Step]:
    steps: dict[str, Step] = {}
    for file in subject.eval_files:
        fault = file.fatal_fault
        cases = [EvalCase(SUITE_INVALID, "functional", "", fault.span)] if fault else file.cases
        for case in cases:
            name = case.id
            while name in steps:  # ids are unique only within a file
                name = f"{posixpath.basename(file.path)}:{name}"
            planned = Planned(name, case, file.dialect)
            if fault:
                evidence = f"{file.path}:{fault.span.line}: {fault.message}"
                steps[name] = Step(planned, Attempt("fail", evidence, SUITE_INVALID))
            else:
                steps[name] = Step(planned, _obstacle(subject, planned, options))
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


def estimates(subject: Subject, case: EvalCase, options: RunOptions) -> Iterator[Estimate]:
    prompt = tokens_in(case.prompt)
    for _ in range(options.repeat):
        if case.should_activate is not None:
            yield Estimate(300 + tokens_in(subject.description) + prompt, 150)
        for _ in range(1 + options.without_skill if is_executed(case) else 0):
            if not options.executor_command:
                turn = Estimate(2000 + prompt, 800, 800 + tokens_in(subject.text))
                yield from [turn] * _LIKELY_TURNS
            if case.expectations:
                yield Estimate(3000 + prompt, 300 + 100 * len(case.expectations))


def _obstacle(subject: Subject, planned: Planned, options: RunOptions) -> Attempt | None:
    case = planned.case
    if is_executed(case):
        if planned.dialect == "suite.yaml" and not subject.user_invocable:
            return Attempt("skipped", "the skill has `user-invocable: false`", "no-slash-command")
        for given in case.inputs:
            if given.fault == "missing":
                return Attempt("error", f"the input `{given.name}` is missing", "missing-file")
            if given.fault:
                evidence = f"the input `{given.name}` lies outside the repository"
                return Attempt("error", evidence, "outside-repository")
        if options.mode == "fast" and not options.executor_command:
            evidence = "fast mode executes nothing without --executor-command"
            return Attempt("skipped", evidence, "needs-executor")
    if holds_placeholder(case.prompt):
        return Attempt("skipped", "its input is still a placeholder", "placeholder")
    return None
