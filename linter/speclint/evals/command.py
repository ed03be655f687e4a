"""`--executor-command`: the user's own agent, run in the scratch folder."""

import os
import re
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from speclint.evals.checks import one_line
from speclint.evals.prompts import command_input
from speclint.evals.results import CaseError, Execution, timed_out
from speclint.evals.scratch import Scratch
from speclint.model.evals import EvalCase
from speclint.model.limits import MAX_FILE_BYTES

_MAX_OUTPUT_BYTES = MAX_FILE_BYTES
_MAX_VARIABLE_CHARACTERS = 30_000  # a system refuses to start a program with a huge environment
_CANNOT_START = (126, 127)  # as a POSIX shell says so
_PROGRAM = re.compile(r"\s*(?:\w+=\S*\s+)*([\w./-]+/[\w.-]+)(?!\S)")
_SCRIPT = re.compile(
    r"\s*(?:\w+=\S*\s+)*(?:\S*/)?(?:python[\d.]*|node|ruby|perl|(?:ba|z)?sh|uv|deno|bun)"
    r"(?:\s+(?:run|python|--?[\w-]+))*\s+([\w./-]+)(?!\S)"
)


def anchored(command: str) -> str:
    """Keeps `./agent` and `python agent.py` pointing at the user's files, from any folder."""
    for pattern in (_SCRIPT, _PROGRAM):
        if (found := pattern.match(command)) and os.path.isfile(found[1]):
            path = os.path.abspath(found[1])
            quoted = f'"{path}"' if os.name == "nt" else shlex.quote(path)
            command = command[: found.start(1)] + quoted + command[found.end(1) :]
    return command


def run_command(
    command: str, skill: str | None, case: EvalCase, scratch: Scratch, carry_on: Callable[[], None]
) -> Execution:
    """`skill` is its text, or None for a run without it. `carry_on` raises to end the command."""
    variables = {
        "SPECLINT_PROMPT": case.prompt.replace("\0", "")[:_MAX_VARIABLE_CHARACTERS],
        "SPECLINT_SKILL_DIR": "" if skill is None else str(scratch.folder),
        "PWD": str(scratch.folder),
    }
    # Files, not pipes: a child that the agent leaves behind cannot keep one open and hang the run.
    with tempfile.TemporaryFile() as given:
        given.write(command_input(skill, case.prompt, scratch.inputs).encode())
        given.seek(0)
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            process = subprocess.Popen(
                command,
                shell=True,
                cwd=scratch.folder,
                env=os.environ | variables,
                stdin=given,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
            try:
                status = _wait(process, case.timeout_seconds, (out, err), carry_on)
            finally:
                _end(process)
            output, diagnostics = _read(out), _read(err)
    expects_error = any(check.kind == "expected_error" for check in case.checks)
    if status in _CANNOT_START or (status and not expects_error):
        said = one_line((diagnostics.strip() or output.strip()).rpartition("\n")[2])
        message = f"the executor command exited with status {status}" + (said and f": {said}")
        raise CaseError("error", "executor-failed", message)
    return Execution(output, scratch.created(), diagnostics=diagnostics)


def _wait(
    process: subprocess.Popen[bytes],
    seconds: float,
    outputs: tuple[IO[bytes], ...],
    carry_on: Callable[[], None],
) -> int:
    deadline = time.monotonic() + seconds
    while True:
        carry_on()
        with suppress(subprocess.TimeoutExpired):
            return process.wait(0.05)
        if time.monotonic() > deadline:
            raise timed_out(seconds)
        if any(os.fstat(file.fileno()).st_size > _MAX_OUTPUT_BYTES for file in outputs):
            message = f"the executor command printed over {_MAX_OUTPUT_BYTES >> 20} MiB"
            raise CaseError("error", "executor-failed", message)


def _end(process: subprocess.Popen[bytes]) -> None:
    """Ends the command, and whatever it started."""
    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()
    process.wait()


def _read(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(_MAX_OUTPUT_BYTES).decode(errors="replace").replace("\r\n", "\n")
