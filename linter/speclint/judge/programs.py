"""Runs another program, within a time limit, and leaves nothing of it behind."""

import atexit
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO, NamedTuple

from speclint.fs.decoding import as_utf8
from speclint.model.limits import MAX_FILE_BYTES

_VARIABLES = r"\s*(?:\w+=\S*\s+)*"
_INTERPRETER = (
    r"(?:\S*/)?(?:python[\d.]*|node|ruby|perl|(?:ba|z)?sh|uv|deno|bun)"
    r"(?:\s+(?:run|python|--?[\w-]+))*\s+"
)
_PATH = r"""([\w./-]+|"[^"]+"|'[^']+')(?!\S)"""
_PROGRAM = re.compile(rf"{_VARIABLES}(?=\S*/){_PATH}")
_SCRIPT = re.compile(_VARIABLES + _INTERPRETER + _PATH)
_running: set[subprocess.Popen[bytes]] = set()


class ProgramError(Exception):
    """A program could not be run to its end. The message says why."""


class ProgramTimeout(ProgramError):
    pass


class Finished(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def complaint(self) -> str:
        """The line in which a failing program most likely says why. A stack trace may follow it."""
        lines = (self.err.strip() or self.out.strip()).split("\n")
        errors = [line for line in lines if "error" in line.lower() and not line[0].isspace()]
        return (errors or lines)[-1]


def find_program(name: str) -> str:
    """Its path. A relative entry of PATH is passed over, as it would let a repository supply it."""
    folders = filter(os.path.isabs, os.get_exec_path())
    found = (shutil.which(os.path.join(folder, name)) for folder in folders)
    if path := next(filter(None, found), None):
        return path
    raise ProgramError(f"`{name}` is not on the PATH")


def anchored(command: str) -> str:
    """The shell command, with `./agent` or `python agent.py` made to work from any folder."""
    for pattern in (_SCRIPT, _PROGRAM):
        found = pattern.match(command)
        if found and os.path.isfile(path := os.path.abspath(found[1].strip("\"'"))):
            quoted = f'"{path}"' if os.name == "nt" else shlex.quote(path)
            command = command[: found.start(1)] + quoted + command[found.end(1) :]
    return command


def run_program(
    command: str | Sequence[str],
    stdin: str,
    *,
    cwd: str | os.PathLike[str],
    timeout: float,
    env: Mapping[str, str] | None = None,
    carry_on: Callable[[], None] = lambda: None,
) -> Finished:
    """Runs a shell command or a list of arguments. Raises ProgramError.

    `env` is added to this process's environment. `carry_on` raises to end the program early.
    """
    # Files, not pipes: a child that the program leaves behind cannot keep one open and hang us.
    new_file = tempfile.TemporaryFile
    with new_file() as given, new_file() as out, new_file() as err:
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        try:
            process = subprocess.Popen(
                command,
                shell=isinstance(command, str),
                cwd=cwd,
                env={**os.environ, "PWD": os.fspath(cwd), **(env or {})},
                stdin=given,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        except OSError as error:
            raise ProgramError(f"could not be started: {error.strerror}") from None
        _running.add(process)
        try:
            code = _wait(process, timeout, (out, err), carry_on)
        finally:
            _kill(process)
        return Finished(code, _read(out), _read(err))


@atexit.register
def kill_programs() -> None:
    """Ends those that other threads still wait for. Ctrl-C does not reach their process groups."""
    for process in list(_running):
        _kill(process)


def _wait(
    process: subprocess.Popen[bytes],
    seconds: float,
    outputs: Sequence[IO[bytes]],
    carry_on: Callable[[], None],
) -> int:
    deadline = time.monotonic() + seconds
    while True:
        carry_on()
        with suppress(subprocess.TimeoutExpired):
            return process.wait(0.05)
        if time.monotonic() > deadline:
            raise ProgramTimeout(f"did not finish within {seconds:g} s")
        if any(os.fstat(file.fileno()).st_size > MAX_FILE_BYTES for file in outputs):
            raise ProgramError(f"printed over {MAX_FILE_BYTES >> 20} MiB")


def _kill(process: subprocess.Popen[bytes]) -> None:
    """Ends the program, and whatever it started."""
    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()
    process.wait()
    _running.discard(process)


def _read(file: IO[bytes]) -> str:
    file.seek(0)
    return as_utf8(file.read(MAX_FILE_BYTES)).decode(errors="replace").replace("\r\n", "\n")
