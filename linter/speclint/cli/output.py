"""Reports go to standard output or a file; all else goes to standard error."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from speclint.fs.atomic import write_atomically
from speclint.model.errors import SpeclintError
from speclint.reports.text import paint, terminal, wants_colour

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BEFORE_A_BAR = 1.0
_SECONDS_BETWEEN_LINES = 15.0


def complain(message: str) -> None:
    _say("error", "red", message)


def describe(error: Exception) -> str:
    if isinstance(error, SpeclintError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"internal error: {type(error).__name__}: {error} (SPECLINT_DEBUG=1 shows where)"


def note(messages: Iterable[str]) -> None:
    for message in messages:
        _say("note", "cyan", message)


def emit(text: str, file: str | None = None) -> None:
    """Writes a report. The file's folder is made if need be."""
    if file is None or file == "-":
        sys.stdout.write(text)
        sys.stdout.flush()
    else:
        save(text.encode(errors="backslashreplace"), file)


def save(data: bytes, file: str) -> None:
    try:
        os.makedirs(os.path.dirname(file) or ".", exist_ok=True)
        if os.path.islink(file) or (os.path.exists(file) and not os.path.isfile(file)):
            with open(file, "wb") as stream:  # such as /dev/stderr, or a named pipe
                stream.write(data)
        else:
            write_atomically(file, data)
    except OSError as error:
        raise SpeclintError(f"cannot write {file}: {error.strerror}") from None


@contextmanager
def progress(quiet: bool = False, doing: str = "Checking") -> Iterator[Callable[[int, int], None]]:
    """Gives a callback for `run`. A short run shows nothing; a log gets a line now and then."""
    on_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    due = time.monotonic() + (_SECONDS_BEFORE_A_BAR if on_terminal else _SECONDS_BETWEEN_LINES)
    bar: Progress | None = None

    def advance(done: int, total: int) -> None:
        nonlocal bar, due
        if quiet or time.monotonic() < due:
            return
        due = time.monotonic() + (0.1 if on_terminal else _SECONDS_BETWEEN_LINES)
        if on_terminal and done < total:
            bar = bar or _start_bar(doing, done, total)
            bar.update(bar.task_ids[0], completed=done, total=total, refresh=True)
        elif done < total:
            print(f"{doing}: {done:,} of {total:,} files", file=sys.stderr, flush=True)

    def advance_or_finish(done: int, total: int) -> None:
        nonlocal bar
        advance(done, total)
        if bar and done == total:  # a prompt may follow
            bar.stop()
            bar = None

    try:
        yield advance_or_finish
    finally:
        if bar:
            bar.stop()


def _start_bar(doing: str, done: int, total: int) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    # No refresh thread: a process with threads cannot safely fork another worker.
    bar = Progress(
        doing,
        BarColumn(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task(doing, completed=done, total=total)
    bar.start()
    return bar


def _say(word: str, style: str, message: str) -> None:
    print(f"{paint(word, style, wants_colour(sys.stderr))}: {terminal(message)}", file=sys.stderr)
