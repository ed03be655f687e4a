"""The text edits behind a proposed fix."""

from speclint.fs.view import View
from speclint.languages.base import Rewriter
from speclint.languages.registry import language_of
from speclint.model.errors import FixError
from speclint.model.results import ProposedFix, TextEdit


class Resolver:
    """Works out rewrites against one view of the project, reading each file once."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._rewriters: dict[str, Rewriter] = {}

    def edits(self, fix: ProposedFix) -> tuple[TextEdit, ...]:
        """Raises FixError if the code is not of a shape that the rewrite can change."""
        if fix.rewrite is None:
            return fix.edits
        at, name = fix.rewrite
        if at.path not in self._rewriters:
            source, language = self._view.optional_source(at.path), language_of(at.path)
            if source is None or language is None:
                raise FixError("the file cannot be read")
            self._rewriters[at.path] = language.rewriter(source)
        return (*fix.edits, *self._rewriters[at.path](name, at))

    def possible_edits(self, fix: ProposedFix | None) -> tuple[TextEdit, ...]:
        try:
            return self.edits(fix) if fix else ()
        except FixError:
            return ()
