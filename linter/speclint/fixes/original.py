"""Edits a file as it is stored, so that every byte outside the edits stays as it was."""

from collections.abc import Iterable
from typing import NamedTuple

from speclint.fs.decoding import encoding_of
from speclint.languages.registry import text_format_of
from speclint.model.errors import FixError
from speclint.model.results import TextEdit


class Splice(NamedTuple):
    """Text for a range of characters."""

    start: int
    end: int
    text: str

    def touches(self, other: "Splice") -> bool:
        """Whether they overlap or meet: two insertions at one place have no defined order."""
        return self.start <= other.end and other.start <= self.end


class Original:
    """A file with its own encoding, byte order mark and line ends, which may be mixed."""

    def __init__(self, path: str, data: bytes) -> None:
        self.data = data
        self._mark, self._codec = encoding_of(data, text_format_of(path))
        self.text = data[len(self._mark) :].decode(self._codec)
        separator = "\r" if "\r" in self.text and "\n" not in self.text else "\n"
        self._lines: list[tuple[int, int, str]] = []  # each one's start, length and line end
        start, ending = 0, separator
        *ended, last = self.text.split(separator)
        for line in ended:
            ending = "\r\n" if line.endswith("\r") else separator
            self._lines.append((start, len(line) + 1 - len(ending), ending))
            start += len(line) + 1
        self._lines.append((start, len(last), ending))

    def splice(self, edit: TextEdit) -> Splice:
        at = edit.location
        start, end = self._offset(at.line, at.column), self._offset(at.end_line, at.end_column)
        if end < start:
            raise FixError("its range ends before it starts")
        # Each new line ends as the one that it replaces did.
        *ended, last = edit.text.split("\n")
        endings = [ending for _, _, ending in self._lines[at.line - 1 : at.end_line]]
        lines = (line + endings[min(n, len(endings) - 1)] for n, line in enumerate(ended))
        return Splice(start, end, "".join(lines) + last)

    def edited(self, splices: Iterable[Splice]) -> bytes:
        # Some encodings spell a character in two ways, so kept text is copied and not re-encoded.
        pieces, character, byte = [self._mark], 0, len(self._mark)
        for start, end, text in sorted(splices):
            if start < character:
                raise FixError("its edits overlap")
            kept = len(self._encode(self.text[character:start]))
            pieces += [self.data[byte : byte + kept], self._encode(text)]
            byte += kept + len(self._encode(self.text[start:end]))
            character = end
        return b"".join([*pieces, self.data[byte:]])

    def _encode(self, text: str) -> bytes:
        try:
            return text.encode(self._codec)
        except UnicodeError:
            raise FixError(f"its text cannot be saved as {self._codec}") from None

    def _offset(self, line: int, column: int) -> int:
        if not 0 < line <= len(self._lines) or not 0 < column <= self._lines[line - 1][1] + 1:
            raise FixError("its range lies outside the file")
        return self._lines[line - 1][0] + column - 1
