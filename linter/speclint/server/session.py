"""The open files, their latest results, and when to check each again."""

import asyncio
import sys
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from speclint.config.options import Options
from speclint.fixes.original import Original
from speclint.model.results import Report
from speclint.reports.text import visible
from speclint.server import diagnostics
from speclint.server.actions import FIX_ALL, QUICK_FIX, Actions
from speclint.server.checker import BufferCheck, Checker
from speclint.server.diagnostics import Shown
from speclint.server.positions import Positions, overlap

T = TypeVar("T")
# Many editors send no file events, so the disk is looked at whenever typing pauses this long.
POLL_SECONDS = 1.0
_MAX_FINDINGS_WITH_ACTIONS = 10  # each costs a trial check, and a selection may cover hundreds


@dataclass
class Result:
    checked: BufferCheck
    texts: Mapping[str, str]  # of every open file, as the check saw them
    positions: Positions
    shown: list[Shown]


@dataclass
class OpenFile:
    uri: str
    file: str
    text: str
    version: int
    result: Result | None = None
    known: frozenset[str] | None = None  # its findings when it last parsed


class Session:
    def __init__(self, server: LanguageServer, options: Options, show_undecided: bool) -> None:
        self.files: dict[str, OpenFile] = {}  # by URI
        self._server = server
        self._checker = Checker(options)
        self._show_undecided = show_undecided
        self._thread = ThreadPoolExecutor(1)  # all use of the checker and the parsers
        self._waiting: list[str] = []
        self._wake = asyncio.Event()
        self._checking = asyncio.Lock()
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._said: set[str] = set()
        self._task = asyncio.ensure_future(self._work())

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._checker.close()

    def schedule(self, uris: Iterable[str]) -> None:
        """They go first. Edits that arrive during a check are answered by one more, not by each."""
        self._waiting = list(dict.fromkeys([*uris, *self._waiting]))
        self._wake.set()

    def schedule_outdated(self) -> None:
        self.schedule([uri for uri, file in self.files.items() if self._is_outdated(file)])

    def forget(self, uri: str) -> None:
        self.files.pop(uri, None)
        self._publish(uri)

    def hover(self, uri: str, position: types.Position) -> types.Hover | None:
        here = self._at(uri, types.Range(position, position))
        pages = {
            shown.finding.rule: diagnostics.manual_page(shown.finding.rule, result.checked.catalog)
            for _, result, shown in here
            if shown.finding
        }
        if not pages:
            return None
        page = types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(pages.values()))
        return types.Hover(page, here[0][2].diagnostic.range)

    async def actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        uri = params.text_document.uri
        # Whole lines, so that the cursor need not be on the finding itself.
        lines = types.Range(
            types.Position(params.range.start.line, 0), types.Position(params.range.end.line, 2**30)
        )
        for owner in dict.fromkeys([uri, *(file.uri for file, _, _ in self._at(uri, lines))]):
            if (file := self.files.get(owner)) and self._is_outdated(file):
                await self._check(owner)
        texts, only = self._texts(), params.context.only
        found = self._at(uri, lines)[:_MAX_FINDINGS_WITH_ACTIONS]
        opened = self.files.get(uri)

        def work_out() -> list[types.CodeAction]:
            actions: list[types.CodeAction] = []
            for file, result, shown in found if _wanted(QUICK_FIX, only or [QUICK_FIX]) else ():
                actions += self._actions(file, result).quick_fixes(shown)
            if opened and opened.result and _wanted(FIX_ALL, only or ()):
                path = opened.result.checked.path_of(opened.file)
                actions += self._actions(opened, opened.result).fix_all(path)
            return actions

        if any(self._was_edited(file) for file, _, _ in found):
            return []
        actions = await self._in_thread(work_out)
        return actions if self._texts() == texts else []  # their ranges would be wrong by now

    async def _work(self) -> None:
        while True:
            self._wake.clear()
            if self._waiting:
                try:
                    await self._check(self._waiting.pop(0))
                except Exception as error:  # this loop must outlive any one file
                    print(f"speclint: {type(error).__name__}: {error}", file=sys.stderr)
                continue
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), POLL_SECONDS)
            if not self._waiting:
                self.schedule_outdated()

    def _is_outdated(self, file: OpenFile) -> bool:
        return file.result is None or self._was_edited(file) or file.result.checked.is_stale()

    def _was_edited(self, file: OpenFile) -> bool:
        """Whether it, or an open file that its result rests on, has changed in the editor."""
        if file.result is None:
            return True
        before, now = file.result.texts, self._texts()
        edited = (path for path in {*before, *now} if before.get(path) != now.get(path))
        return any(path == file.file or path in file.result.checked.stamps for path in edited)

    async def _check(self, uri: str) -> None:
        async with self._checking:
            file, texts = self.files.get(uri), self._texts()
            if file is None:
                return
            text = file.text
            checked = await self._in_thread(lambda: self._checker.check(file.file, texts))
            if self.files.get(uri) is not file or file.text != text:
                return  # it was closed, or a newer text is waiting
            report = checked.report
            if diagnostics.is_half_typed(report):
                report = diagnostics.calmed(report, file.known)
            else:
                file.known = frozenset(finding.fingerprint for finding in report.findings)
            uris = {checked.path_of(opened.file): opened.uri for opened in self.files.values()}
            positions = Positions(checked.view, self._server.workspace.position_codec, uris)
            shown = list(diagnostics.shown(report, positions, self._show_undecided))
            file.result = Result(checked, texts, positions, shown)
            self._publish(uri)
            self._announce()

    def _publish(self, checked_uri: str) -> None:
        """A finding in a helper is shown there for as long as any open file leads to it."""
        current: dict[str, list[types.Diagnostic]] = {checked_uri: []}
        for _, _, shown in self._everything():
            current.setdefault(shown.uri, []).append(shown.diagnostic)
        for uri in {**self._published, **current}:
            found = current.get(uri, [])
            if uri == checked_uri or found != self._published.get(uri, []):
                file = self.files.get(uri)
                version = file.version if file and uri == checked_uri else None
                params = types.PublishDiagnosticsParams(uri, found, version)
                self._server.text_document_publish_diagnostics(params)
        self._published = current

    def _announce(self) -> None:
        """Each message once, for as long as it holds."""
        results = [file.result.checked for file in self.files.values() if file.result]
        messages = {note: types.MessageType.Info for checked in results for note in checked.notes}
        messages |= {checked.error: types.MessageType.Error for checked in results if checked.error}
        for message, kind in messages.items():
            if message not in self._said:
                params = types.ShowMessageParams(kind, visible(f"speclint: {message}"))
                self._server.window_show_message(params)
        self._said = set(messages)

    def _everything(self) -> list[tuple[OpenFile, Result, Shown]]:
        """What several open files report alike is listed once."""
        found = {
            (shown.uri, repr(shown.diagnostic.range), shown.diagnostic.message): (
                file,
                result,
                shown,
            )
            for file in self.files.values()
            if (result := file.result)
            for shown in result.shown
        }
        return list(found.values())

    def _at(self, uri: str, where: types.Range) -> list[tuple[OpenFile, Result, Shown]]:
        return [
            (file, result, shown)
            for file, result, shown in self._everything()
            if shown.uri == uri and overlap(shown.diagnostic.range, where)
        ]

    def _actions(self, file: OpenFile, result: Result) -> Actions:
        view = result.checked.view

        def trial(changed: Mapping[str, bytes]) -> Report:
            texts = {view.absolute(p): Original(p, data).text for p, data in changed.items()}
            return self._checker.check(file.file, {**result.texts, **texts}).report

        return Actions(result.checked.report, result.positions, trial)

    def _texts(self) -> dict[str, str]:
        return {file.file: file.text for file in self.files.values()}

    async def _in_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)


def _wanted(kind: str, only: Iterable[str]) -> bool:
    names = (getattr(item, "value", item) for item in only)
    return any(kind == name or kind.startswith(f"{name}.") for name in names)
