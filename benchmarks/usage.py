"""What a command costs, with every process that it starts."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import click

SPECLINT = (sys.executable, "-P", "-m", "speclint")
_PACKAGES = ("speclint", "speclint_rules", "click", "pathspec", "tomli", "tree_sitter", "yaml")
_MAXRSS_PER_MIB = 2**20 if sys.platform == "darwin" else 2**10


class Usage(NamedTuple):
    cpu: float  # seconds
    wall: float
    memory: float  # MiB at the peak of the largest process; on Linux, never less than this one's


def measure(command: Sequence[str], folder: Path, stdin: bytes = b"") -> Usage:
    """Exit code 1 stands for findings. Any other failure would make the figures worthless."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as given:
        given.write(stdin)
        given.seek(0)
        start = time.perf_counter()
        try:
            child = subprocess.Popen(command, cwd=folder, stdin=given, stdout=output, stderr=output)
        except OSError as error:
            raise click.ClickException(f"cannot run {command[0]}: {error.strerror}") from None
        _, status, used = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(max(0, output.tell() - 500))
        said = output.read().decode(errors="replace")
    if child.returncode not in (0, 1):
        raise click.ClickException(f"`{' '.join(command[:6])}` failed in {folder}:\n{said}")
    return Usage(used.ru_utime + used.ru_stime, wall, used.ru_maxrss / _MAXRSS_PER_MIB)


def best(runs: Iterable[Usage]) -> Usage:
    return Usage._make(map(min, zip(*runs, strict=True)))


def compile_bytecode() -> None:
    """An installer does this, but not for an editable install."""
    for spec in filter(None, map(find_spec, _PACKAGES)):
        for folder in spec.submodule_search_locations or ():
            compileall.compile_dir(folder, quiet=2)
