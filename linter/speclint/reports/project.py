"""The files that a report speaks of: how to name them, and their lines."""

import os

from speclint.languages.registry import project_view
from speclint.model.source import Location
from speclint.reports import Context

_LONGEST_CODE = 200


class Project:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._shown: dict[str, str] = {}
        self._lines: dict[str, list[str]] = {}
        self.view = project_view(context.root, context.overlay)

    def shown(self, path: str) -> str:
        """A path from the root, as seen from the working directory."""
        if path not in self._shown:
            absolute = os.path.join(self._context.root, path)
            try:
                shown = os.path.relpath(absolute, self._context.cwd)
            except ValueError:  # on another drive
                shown = absolute
            self._shown[path] = shown.replace(os.sep, "/")
        return self._shown[path]

    def lines(self, path: str) -> list[str]:
        """Empty if the file can no longer be read."""
        if path not in self._lines:
            source = self.view.optional_source(path)
            self._lines[path] = source.text.split("\n") if source else []
        return self._lines[path]

    def code(self, location: Location) -> str:
        """The lines of a location as one, cut short if it is long."""
        lines = self.lines(location.path)[location.line - 1 : location.end_line]
        code = " ".join(" ".join(lines).split())
        return code if len(code) <= _LONGEST_CODE else code[: _LONGEST_CODE - 1] + "…"

    def uses_crlf(self, path: str) -> bool:
        return bool(self.lines(path)) and b"\r\n" in self.view.read(path)
