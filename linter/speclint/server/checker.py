"""Checks one open file at a time, in a worker process that outlives each check."""

import codecs
import os
import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from speclint.commands.check import CheckRequest, check
from speclint.config.catalog import Catalog
from speclint.config.options import Options
from speclint.config.root import find_root, is_within, relative
from speclint.engine.watching import stamp
from speclint.engine.workers.pool import Worker
from speclint.fs.decoding import encoding_of
from speclint.fs.view import View
from speclint.languages.registry import text_format_of
from speclint.model.errors import SpeclintError
from speclint.model.results import Report, Summary

Texts = Mapping[str, str]  # the editor's text of each open file, by absolute path


class BufferCheck(NamedTuple):
    report: Report
    view: View
    catalog: Catalog
    stamps: Mapping[str, object]  # of each file and folder that the result rests on
    notes: tuple[str, ...] = ()
    error: str = ""  # why there is no result, such as a bad config

    def path_of(self, file: str) -> str:
        return relative(file, self.view.root)

    def is_stale(self) -> bool:
        return bool(self.error) or stamp(self.stamps) != self.stamps


class Checker:
    """Not for two threads at once."""

    def __init__(self, options: Options) -> None:
        # An editor opens excluded files too, and they should stay quiet.
        self._request = CheckRequest(options._replace(force_exclude=True), watch=True)
        self._worker = Worker(fork=False)

    def close(self) -> None:
        self._worker.close()

    def check(self, file: str, texts: Texts) -> BufferCheck:
        started = time.time_ns()
        root = os.path.dirname(file)
        try:
            root = find_root(file)
            overlay = {at: _encoded(at, text) for at, text in texts.items() if is_within(at, root)}
            done = check([file], self._request, overlay=overlay, worker=self._worker)
        except Exception as error:  # whatever went wrong, the next keystroke gets a fresh try
            cause = "" if isinstance(error, SpeclintError) else f"{type(error).__name__}: "
            nothing = Report((), (), (), Summary())
            return BufferCheck(nothing, View(root), Catalog(), {}, error=f"{cause}{error}")
        [run] = done.runs
        # That a file is neither a test nor a skill is no news in an editor.
        notes = tuple(note for note in done.notes if not note.startswith(file))
        return BufferCheck(
            done.report, run.view, run.catalog, _stamps(done.watched, started), notes
        )


def _encoded(file: str, text: str) -> bytes:
    """The editor has decoded the file already; the mark overrules an encoding comment."""
    data = text.encode(errors="replace")
    return data if encoding_of(data, text_format_of(file))[1] == "utf-8" else codecs.BOM_UTF8 + data


def _stamps(files: Iterable[str], started: int) -> dict[str, object]:
    """A file that changed during the check gets a stamp that it cannot match."""
    marks, during = stamp(files), range(started, time.time_ns())
    return {
        file: None if isinstance(mark, tuple) and mark[0] in during else mark
        for file, mark in marks.items()
    }
