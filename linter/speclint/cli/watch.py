"""`check --watch`. It polls, which works on every file system and needs no limits raised."""

import gc
import sys
import time
from collections.abc import Callable, Sequence
from typing import NoReturn

import click

from speclint.cli import output
from speclint.commands.check import CheckRequest, check
from speclint.commands.checked import Checked
from speclint.engine.watching import stamp
from speclint.model.errors import SpeclintError

_POLL_SECONDS = 0.25
Texts = list[tuple[str, str | None]]


def watch(
    paths: Sequence[str], request: CheckRequest, texts: Callable[[Checked], Texts], quiet: bool
) -> NoReturn:
    watched: frozenset[str] = frozenset()
    shown: Texts | str = ""
    while True:
        # Stamped before the run, so that a change during it brings on another.
        before = stamp(watched)
        try:
            checked = check(paths, request)
            watched, latest = checked.watched, texts(checked)
            if latest != shown:
                notes = (*checked.notes, "watching for changes")
                _show(latest, checked.warnings if quiet else notes)
            shown = latest
        except SpeclintError as error:
            if not watched:
                raise
            if str(error) != shown:
                output.complain(shown := str(error))
        gc.collect()
        time.sleep(_POLL_SECONDS)
        # A run that failed does not say what it read, so the mend may be in any file.
        while not isinstance(shown, str) and stamp(watched) == before:
            time.sleep(_POLL_SECONDS + len(watched) / 20_000)


def _show(texts: Texts, notes: Sequence[str]) -> None:
    if sys.stdout.isatty():
        click.clear()
    for text, file in reversed(texts):
        output.emit(text, file)
    output.note(notes)
