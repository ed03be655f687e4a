"""Runs one case once, and decides it."""

import time
from typing import NamedTuple

from speclint.evals import activation, checks, planning
from speclint.evals.bundle import SkillBundle
from speclint.evals.execution import CaseError, Execution
from speclint.evals.executors import claude_code, codex
from speclint.evals.executors.assignment import CaseAssignment
from speclint.evals.executors.command import run_command
from speclint.evals.executors.model import run_model
from speclint.evals.grader import Grading, grade
from speclint.evals.masks import Masks
from speclint.evals.planning import RunOptions
from speclint.evals.scratch import scratch_for
from speclint.evals.subject import SkillUnderTest
from speclint.judge.client import CallError, Client
from speclint.model.eval_runs import HOSTS, Attempt, GradedCheck, PlannedCase
from speclint.model.evals import EvalCase
from speclint.reports.text import one_line

INTERRUPTED = Attempt("skipped", "the run was interrupted", "interrupted")

_KEPT_CHARACTERS = 20_000  # of an output, in the reports
_TURNS_TO_ACTIVATE = 3


class CaseTask(NamedTuple):
    skill: SkillUnderTest
    bundle: SkillBundle
    options: RunOptions
    planned: PlannedCase
    with_skill: bool
    earlier_digest: str  # what a regression case made in its baseline


def attempt(task: CaseTask, client: Client | None) -> Attempt:
    """The result of one run. Whatever goes wrong costs only this case."""
    started = time.monotonic()
    try:
        result = _attempt(task, client)
    except (CaseError, CallError) as error:
        result = ended_by(error, client)
    except Exception as error:
        evidence = one_line(f"internal error: {type(error).__name__}: {error}")
        result = Attempt("error", evidence, "internal-error")
    return result._replace(seconds=time.monotonic() - started)


def ended_by(error: CaseError | CallError, client: Client | None) -> Attempt:
    if isinstance(error, CaseError):
        return Attempt(error.verdict, str(error), error.reason)
    if client and client.stopped == "interrupted":
        return INTERRUPTED
    return Attempt("error", f"the model call failed: {error}", "model-error")


def _attempt(task: CaseTask, client: Client | None) -> Attempt:
    case, masks = task.planned.case, Masks()
    if not planning.is_executed(case):
        return _activation(task, client)
    activated = None
    if case.should_activate is not None and task.with_skill:
        activated = _activation(task, client)
        if activated.reason:
            return activated
    execution, made = _execute(task, case, client, masks)
    graded = list(activated.graded) if activated else []
    try:
        graded += _coded_grades(task, execution, made, masks)
        grading = None
        if client and (expectations := planning.expectations(case)):
            skill = task.skill.text if task.planned.is_drafted and task.with_skill else None
            grading = grade(
                client, case._replace(expectations=expectations), execution, masks, skill
            )
        result = _decided(task, graded, grading)
    except (CaseError, CallError) as error:
        result = ended_by(error, client)._replace(graded=graded)
    return result._replace(
        executed=True,
        activated=activated.activated if activated else None,
        output=execution.output[:_KEPT_CHARACTERS],
        tool_calls=execution.calls,
        artefacts=list(execution.files),
        simulated=execution.simulated,
        digest=made if case.kind == "regression" else "",
    )


def _activation(task: CaseTask, client: Client | None) -> Attempt:
    case, executor = task.planned.case, task.options.executor
    if foregone := activation.foregone(task.skill, case, executor):
        return foregone
    if executor not in HOSTS:
        return activation.predicted(task.skill, case, client)
    opening = case._replace(kind="activation", max_turns=_TURNS_TO_ACTIVATE)
    execution, _ = _execute(task, opening, client, Masks())
    loaded = (codex if executor == "codex" else claude_code).loaded_skills(execution)
    reason = f"{executor} loaded {one_line(', '.join(loaded)) or 'no skill'}"
    result = activation.decided(case, any(name in loaded for name in task.skill.names), reason)
    return result._replace(tool_calls=execution.calls)


def _execute(
    task: CaseTask, case: EvalCase, client: Client | None, masks: Masks
) -> tuple[Execution, str]:
    """What the agent did, and the digest of what it made."""
    skill, options = task.skill, task.options

    def carry_on() -> None:
        if client:
            client.pause(0)

    # A case for `claude plugin eval` tests whether the host finds the skill by itself.
    is_found = case.kind == "activation" or task.planned.dialect == "plugin"
    is_called = skill.arguments_in(case.prompt) is not None or not is_found
    can_be_called = skill.facts.user_invocable or options.executor == "codex"
    carry_on()
    with scratch_for(task.bundle, case, task.with_skill, options.executor, masks) as scratch:
        inputs = scratch.input_contents()
        given = skill if task.with_skill else None
        calls = is_called and can_be_called
        assignment = CaseAssignment(
            given, case, scratch, masks, carry_on, calls, options.executor_model
        )
        if options.executor == "claude-code":
            execution = claude_code.run_claude_code(assignment)
        elif options.executor == "codex":
            execution = codex.run_codex(assignment)
        elif client and options.executor == "model":
            execution = run_model(client, assignment)
        else:
            execution = run_command(options.executor_command, assignment)
    digest = checks.digest(_unmasked(execution, masks), str(scratch.top))
    return execution._replace(inputs=inputs), digest


def _unmasked(execution: Execution, masks: Masks) -> Execution:
    return execution._replace(
        output=masks.reveal(execution.output.encode(errors="replace")).decode(),
        files={name: masks.reveal(data) for name, data in execution.files.items()},
        inputs={name: masks.reveal(data) for name, data in execution.inputs.items()},
    )


def _coded_grades(
    task: CaseTask, execution: Execution, made: str, masks: Masks
) -> list[GradedCheck]:
    """The checks see the secrets that the agent did not, and their evidence hides them again."""
    unmasked = _unmasked(execution, masks)
    masks.learn(unmasked.output)
    graded = [
        checks.check(coded, unmasked, masks.hide)
        for coded in planning.coded_checks(task.planned.case, task.options)
        if task.with_skill or not coded.needs_skill
    ]
    if task.planned.case.kind == "regression" and task.earlier_digest:
        is_same = made == task.earlier_digest
        what = one_line(", ".join(execution.files)) or "the output"
        change = "the same as in the baseline" if is_same else "changed; --accept keeps the change"
        text = "unchanged from the baseline run"
        graded.append(GradedCheck(text, "pass" if is_same else "fail", f"{what}: {change}", True))
    return graded


def _decided(task: CaseTask, coded: list[GradedCheck], grading: Grading | None) -> Attempt:
    case, is_suite = task.planned.case, task.planned.dialect == "suite.yaml"
    graded = [*coded, *(grading.graded if grading else ())]
    result = Attempt("pass", "", graded=graded)
    faults = [check for check in coded if check.grade != "pass"]
    if grading:
        result = result._replace(judge_verdict=grading.verdict, judge_notes=grading.notes)
        if grading.verdict == "fail" or not is_suite:
            faults += [criterion for criterion in grading.graded if criterion.grade != "pass"]
    if faults:
        worst = min(faults, key=lambda fault: fault.grade != "fail")
        text = one_line(worst.text, 120)
        evidence = worst.evidence if worst.coded else f'"{text}": {worst.evidence}'
        return result._replace(verdict="fail", evidence=one_line(evidence, 300))
    if unsupported := planning.unsupported(case, task.options):
        reason, evidence = "unsupported", unsupported
    elif planning.expectations(case) and not grading and not is_suite:
        reason, evidence = "needs-grader", "its coded checks hold, but fast mode grades nothing"
    elif case.kind == "regression" and not task.earlier_digest:
        reason = "accepted" if task.options.accept else "no-baseline"
        evidence = "its result is recorded for the next run to compare"
    elif not graded:
        reason, evidence = "nothing-to-check", "all its checks need the skill"
    else:
        return result._replace(evidence=graded[-1].evidence)
    return result._replace(verdict="skipped", reason=reason, evidence=evidence)
