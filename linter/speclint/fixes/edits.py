"""The text edits behind a proposed fix."""

from typing import TYPE_CHECKING

from speclint.fixes.original import FixError
from speclint.fs.view import View
from speclint.model.results import ProposedFix, TextEdit

if TYPE_CHECKING:
    from speclint.fixes.python import PythonFile


class Resolver:
    """Works out Python rewrites against one view of the project, reading each file once."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._files: dict[str, PythonFile] = {}

    def edits(self, fix: ProposedFix) -> tuple[TextEdit, ...]:
        """Raises FixError if the code is not of a shape that the rewrite can change."""
        if fix.rewrite is None:
            return fix.edits
        from speclint.fixes.python import PythonFile

        at, name = fix.rewrite
        if at.path not in self._files:
            source = self._view.optional_source(at.path)
            if source is None:
                raise FixError("the file cannot be read")
            self._files[at.path] = PythonFile(source)
        return (*fix.edits, *self._files[at.path].rewrite(name, at))

    def possible_edits(self, fix: ProposedFix | None) -> tuple[TextEdit, ...]:
        try:
            return self.edits(fix) if fix else ()
        except FixError:
            return ()
