"""`--executor-command`: the user's own agent, run in the scratch folder."""

import os

from speclint.evals.execution import Execution, executor_failed
from speclint.evals.executors.assignment import CaseAssignment
from speclint.evals.prompts import command_input
from speclint.judge.programs import run_program
from speclint.reports.text import one_line

_MAX_VARIABLE_CHARACTERS = 30_000  # a system refuses to start a program with a huge environment
_CANNOT_START = (126, 127)  # as a POSIX shell says so


def run_command(command: str, assignment: CaseAssignment) -> Execution:
    """The command is likely to call a model, so all that it is given is masked."""
    case, scratch, hide = assignment.case, assignment.scratch, assignment.masks.hide
    instructions, task = assignment.instructions(), hide(case.prompt)
    prompt = task.replace("\0", "")[:_MAX_VARIABLE_CHARACTERS]
    variables = {
        "SPECLINT_PROMPT": os.fsdecode(prompt.encode()),  # UTF-8, whatever the locale
        "SPECLINT_SKILL_DIR": str(scratch.folder) if assignment.skill else "",
    }
    with assignment.running("the executor command"):
        done = run_program(
            command,
            command_input(instructions, task, scratch.inputs),
            cwd=scratch.folder,
            timeout=case.timeout_seconds,
            env=variables,
            carry_on=assignment.carry_on,
        )
    expects_error = any(check.kind == "expected_error" for check in case.checks)
    if done.code in _CANNOT_START or (done.code and not expects_error):
        said = done.complaint and f": {one_line(done.complaint)}"
        raise executor_failed(f"the executor command exited with status {done.code}{said}")
    return Execution(done.out, scratch.created(), diagnostics=done.err)
