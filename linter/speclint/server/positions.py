"""Locations count code points from 1; an editor counts the unit it chose, from 0."""

from lsprotocol import types
from pygls.uris import from_fs_path
from pygls.workspace import PositionCodec

from speclint.fs.view import View
from speclint.model.source import Location


class Positions:
    """For the files as one check saw them."""

    def __init__(self, view: View, codec: PositionCodec, uris: dict[str, str]) -> None:
        self.view = view
        self._codec = codec
        self._uris = uris  # of the open files, as the editor spells them
        self._lines: dict[str, list[str]] = {}

    def uri(self, path: str) -> str:
        return self._uris.get(path) or from_fs_path(self.view.absolute(path)) or path

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            source = self.view.optional_source(path)
            self._lines[path] = source.text.split("\n") if source else []
        return self._lines[path]

    def range(self, at: Location) -> types.Range:
        start = self._position(at.path, at.line, at.column)
        return types.Range(start, self._position(at.path, at.end_line, at.end_column))

    def _position(self, path: str, line: int, column: int) -> types.Position:
        lines = self.lines(path)
        before = lines[line - 1][: column - 1] if 0 < line <= len(lines) else ""
        return types.Position(max(line - 1, 0), self._codec.client_num_units(before))


def overlap(first: types.Range, other: types.Range) -> bool:
    return first.start <= other.end and other.start <= first.end
