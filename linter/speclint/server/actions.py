"""Code actions: a finding's fix, a comment that suppresses it, and all the safe fixes at once."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from lsprotocol import types

from speclint.fixes import syntax
from speclint.fixes.apply import fix
from speclint.fixes.edits import Resolver
from speclint.fixes.original import Original
from speclint.model.errors import FixError
from speclint.model.results import Finding, Report, TextEdit
from speclint.model.source import Location
from speclint.reports.text import visible
from speclint.server import suppress
from speclint.server.diagnostics import Shown, is_half_typed
from speclint.server.positions import Positions

QUICK_FIX = types.CodeActionKind.QuickFix.value
FIX_ALL = "source.fixAll.speclint"
# Repeats the check with other contents for some paths.
Trial = Callable[[Mapping[str, bytes]], Report]


class Actions:
    """For the text that one check saw."""

    def __init__(self, report: Report, positions: Positions, trial: Trial) -> None:
        self._report = report
        self._positions = positions
        self._view = positions.view
        self._resolver = Resolver(positions.view)
        self._trial = trial

    def quick_fixes(self, shown: Shown) -> Iterator[types.CodeAction]:
        finding = shown.finding
        if finding is None:
            return
        if finding.fix and self._edited(edits := self._resolver.possible_edits(finding.fix)):
            title = finding.fix.title + ("" if finding.fix.safe else " (unsafe)")
            yield self._action(title, QUICK_FIX, edits, [shown.diagnostic], preferred=True)
        lines = self._positions.lines(finding.location.path)
        for comment in suppress.candidates(finding, lines):
            edited = self._edited(comment.edits)
            if edited and self._hides(finding, self._trial(edited)):
                yield self._action(comment.title, QUICK_FIX, comment.edits, [shown.diagnostic])
                break

    def fix_all(self, path: str) -> Iterator[types.CodeAction]:
        def here(report: Report) -> Report:
            findings = (finding for finding in report.findings if finding.location.path == path)
            return report._replace(findings=tuple(findings))

        fixed = fix(
            here(self._report),
            lambda files: here(self._trial(files)),
            self._view.root,
            unsafe=False,
            write=False,
            overlay=self._view.unsaved,
        )
        for change in fixed.changes:
            if change.path == path:
                lines = self._positions.lines(path)
                whole = Location(path, 1, 1, len(lines), len(lines[-1]) + 1)
                text = Original(path, change.after).text.replace("\r\n", "\n")
                yield self._action("Apply speclint's safe fixes", FIX_ALL, [TextEdit(whole, text)])

    def _edited(self, edits: Sequence[TextEdit]) -> dict[str, bytes]:
        """Nothing, if the edits cannot be made or would break a file."""
        edited = {}
        for path in {edit.location.path for edit in edits}:
            if not self._positions.lines(path):
                return {}
            original = Original(path, self._view.read(path))
            try:
                splices = [original.splice(edit) for edit in edits if edit.location.path == path]
                edited[path] = original.edited(splices)
            except FixError:
                return {}
            before, after = syntax.faults(path, original.data), syntax.faults(path, edited[path])
            if syntax.is_worse(after, before):
                return {}
        return edited

    def _hides(self, finding: Finding, after: Report) -> bool:
        before = self._report
        if len(after.problems) > len(before.problems) or is_half_typed(after) > is_half_typed(
            before
        ):
            return False
        return _by_rule(after)[finding.rule] < _by_rule(before)[finding.rule]

    def _action(
        self,
        title: str,
        kind: str,
        edits: Sequence[TextEdit],
        diagnostics: list[types.Diagnostic] | None = None,
        preferred: bool = False,
    ) -> types.CodeAction:
        changes: dict[str, list[types.TextEdit]] = {}
        for at, text in edits:
            if b"\r\n" in self._view.read(at.path):
                text = text.replace("\n", "\r\n")
            edit = types.TextEdit(self._positions.range(at), text)
            changes.setdefault(self._positions.uri(at.path), []).append(edit)
        return types.CodeAction(
            title=visible(title),
            kind=kind,
            diagnostics=diagnostics,
            is_preferred=preferred,
            edit=types.WorkspaceEdit(changes=changes),
        )


def _by_rule(report: Report) -> Counter[str]:
    faults = (*report.findings, *(case.fault for case in report.undecided))
    return Counter(fault.rule for fault in faults)
