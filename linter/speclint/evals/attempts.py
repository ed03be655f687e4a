"""Runs one case once, and decides it."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from speclint.evals import checks
from speclint.evals.activation import check_activation
from speclint.evals.command import run_command
from speclint.evals.executor import run_model
from speclint.evals.grader import Grading, grade
from speclint.evals.planning import is_executed
from speclint.evals.results import Attempt, CaseError, Execution, Graded, Planned
from speclint.evals.scratch import scratch_for
from speclint.evals.subject import Subject
from speclint.judge.client import CallError, Client
from speclint.model.evals import EvalCase, holds_placeholder

_KEPT_CHARACTERS = 20_000  # of an output, in the reports


class Task(NamedTuple):
    subject: Subject
    planned: Planned
    with_skill: bool = True
    earlier_digest: str = ""  # what a regression case made in the baseline run


def attempt(task: Task, client: Client | None, command: str) -> Attempt:
    """Whatever goes wrong costs only this case."""
    started = time.monotonic()
    try:
        result = _attempt(task, client, command)
    except (CaseError, CallError) as error:
        result = ended_by(error, client)
    except Exception as error:
        evidence = checks.one_line(f"internal error: {type(error).__name__}: {error}")
        result = Attempt("error", evidence, "internal-error")
    return result._replace(seconds=time.monotonic() - started)


def ended_by(error: CaseError | CallError, client: Client | None) -> Attempt:
    if isinstance(error, CaseError):
        return Attempt(error.verdict, str(error), error.reason)
    if client and client.stopped == "interrupted":
        return Attempt("skipped", "the run was interrupted", "interrupted")
    return Attempt("error", f"the model call failed: {error}", "model-error")


def _attempt(task: Task, client: Client | None, command: str) -> Attempt:
    case = task.planned.case
    if not is_executed(case):
        return check_activation(task.subject, case, client)
    activation = None
    if case.should_activate is not None and task.with_skill:
        activation = check_activation(task.subject, case, client)
    inputs, execution = _execute(task, client, command)
    graded = list(activation.graded) if activation else []
    try:
        graded += [checks.check(coded, execution) for coded in case.checks]
        if case.kind == "regression" and task.earlier_digest:
            graded.append(_unchanged(execution, task.earlier_digest))
        real = tuple(text for text in case.expectations if not holds_placeholder(text))
        grading = None
        if client and real:
            grading = grade(client, case._replace(expectations=real), inputs, execution)
        result = _decided(task, graded, grading, ungraded=bool(real) and not grading)
    except (CaseError, CallError) as error:
        result = ended_by(error, client)._replace(graded=graded)
    return result._replace(
        activated=activation.activated if activation else None,
        output=execution.output[:_KEPT_CHARACTERS],
        artefacts=list(execution.files),
        simulated=execution.simulated,
        digest=checks.digest(execution) if case.kind == "regression" else "",
    )


def _execute(
    task: Task, client: Client | None, command: str
) -> tuple[Mapping[str, bytes], Execution]:
    case: EvalCase = task.planned.case
    skill = task.subject.text if task.with_skill else None

    def carry_on() -> None:
        if client:
            client.pause(0)

    carry_on()
    with scratch_for(task.subject, case, task.with_skill) as scratch:
        inputs = scratch.input_contents() if client else {}
        if client and not command:
            return inputs, run_model(client, skill, case, scratch)
        return inputs, run_command(command, skill, case, scratch, carry_on)


def _unchanged(execution: Execution, earlier: str) -> Graded:
    same = checks.digest(execution) == earlier
    what = checks.one_line(", ".join(execution.files)) or "the output"
    evidence = f"{what}: {'the same as in' if same else 'changed since'} the baseline run"
    return Graded("unchanged from the baseline run", "pass" if same else "fail", evidence, True)


def _decided(task: Task, coded: list[Graded], grading: Grading | None, ungraded: bool) -> Attempt:
    case, is_suite = task.planned.case, task.planned.dialect == "suite.yaml"
    graded = [*coded, *(grading.graded if grading else ())]
    result = Attempt("pass", "", graded=graded)
    faults = [one for one in coded if one.grade != "pass"]
    if grading:
        result = result._replace(judge_verdict=grading.verdict, judge_notes=grading.notes)
        if grading.verdict == "fail" or not is_suite:
            faults += [one for one in grading.graded if one.grade != "pass"]
    if faults:
        worst = min(faults, key=lambda one: one.grade != "fail")
        evidence = worst.evidence if worst.coded else f'"{worst.text}": {worst.evidence}'
        return result._replace(verdict="fail", evidence=checks.one_line(evidence, 300))
    checked = bool(case.checks) or case.kind == "regression"
    if ungraded and not (is_suite and checked):
        reason, evidence = "needs-grader", "it was executed, but fast mode grades nothing"
    elif case.kind == "regression" and not task.earlier_digest:
        reason, evidence = "no-baseline", "its result is recorded for the next run to compare"
    elif not checked and not grading:
        reason, evidence = "nothing-to-check", "it was executed, but it has no expectation"
    else:
        return result._replace(evidence=graded[-1].evidence)
    return result._replace(verdict="skipped", reason=reason, evidence=evidence)
