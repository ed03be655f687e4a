"""All that the rest of speclint needs to know about a language."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from speclint.fs.decoding import PLAIN_TEXT, TextFormat
from speclint.model.errors import FixError
from speclint.model.production import ProductionCode
from speclint.model.results import TextEdit
from speclint.model.source import Location, Source, Span
from speclint.model.suite_setup import SuiteSetup
from speclint.model.tests import TestFile
from speclint.workspace import Workspace

# Takes the name of a `Rewrite` and its place. Raises FixError if the code has another shape.
Rewriter = Callable[[str, Location], list[TextEdit]]


class CommentSyntax(NamedTuple):
    line: str  # opens a comment that runs to the end of the line
    inline: tuple[str, str] | None = None  # open and close one that may stand within a line
    other: str = ""  # a pattern for any other form, which holds no suppression of its own
    # A suppression above a line that starts with one of these covers the next line too.
    decorators: tuple[str, ...] = ()

    @property
    def pattern(self) -> bytes:
        """Matches a comment of any form, and also its look-alike in a string."""
        inline = r"(?s:.*?)".join(map(re.escape, self.inline or ()))
        return "|".join(filter(None, (f"{re.escape(self.line)}.*", inline, self.other))).encode()


class Language(Protocol):
    """Subclass this in the language's folder, and list it in `registry.py`.

    A run that the cache answers loads no grammar, so import the parser only where it is used.
    """

    name: str
    suffixes: tuple[str, ...]  # each with its dot
    comments: CommentSyntax
    text_format: TextFormat = PLAIN_TEXT
    syntax_checker: str  # a command that shows where a file is invalid
    test_start: str  # a pattern for a line that starts a test, to count those that do not parse

    def may_hold_tests(self, path: str, workspace: Workspace) -> bool:
        """Whether a runner would look for tests in this file, if it were pointed at it."""

    def why_passed_over(self, path: str, start: str, workspace: Workspace) -> str:
        """Why a runner that is given the folder `start` leaves the file out; empty if it does not.

        The reason follows a count of files, as in "3 outside pytest's `testpaths`".
        """
        return ""

    def read(self, path: str, workspace: Workspace) -> TestFile | None:
        """The file's tests, or None if it is not a test file after all.

        Raises PassedOverError for syntax that is not read. Each helper that it loads and cannot
        read or parse goes in `TestFile.broken_helpers`.
        """

    def syntax_faults(self, source: Source) -> tuple[int, ...]:
        """How many places each of the language's parsers rejects. A fix may raise no count."""

    def production_code(self, workspace: Workspace) -> ProductionCode: ...

    def suite_setup(self, path: str, workspace: Workspace) -> SuiteSetup: ...

    def rewriter(self, source: Source) -> Rewriter:
        """What turns a fix's `Rewrite` into edits. Plain edits need none."""
        raise FixError(f"speclint has no rewrites for {self.name}")

    def whole_definition(self, span: Span) -> Span:
        """The span with what the grammar puts beside it, such as decorators or a heredoc."""
        return span

    def definitions_named_by(self, spans: Sequence[Span]) -> list[Span]:
        """The definitions that the spans name without being seen to run them."""
        return []

    def is_import(self, span: Span) -> bool:
        return False

    def is_comment(self, span: Span) -> bool:
        opens = re.compile(self.comments.pattern).match(span.source.data, span.start_byte)
        return bool(opens) and not span.tokens

    def comments_in(self, span: Span) -> list[tuple[int, int]]:
        """The byte range of each comment, in order. A range may lie within an earlier one."""
        source, start, end = span
        if source.tokenizer is None:  # only a comment that starts its line is certain
            whole_lines = rb"(?m)^[ \t]*%b(?!\{).*" % re.escape(self.comments.line).encode()
            return [
                match.span() for match in re.compile(whole_lines).finditer(source.data, start, end)
            ]
        overlapping = re.compile(rb"(?=(%b))" % self.comments.pattern)
        ranges = (match.span(1) for match in overlapping.finditer(source.data, start, end))
        return [(first, last) for first, last in ranges if not source.tokenizer(first, first + 1)]
