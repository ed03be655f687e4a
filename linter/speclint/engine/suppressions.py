"""`speclint: ignore[slug] reason` comments, and what each of them covers."""

import re
from functools import cached_property

from speclint.engine.span_index import SpanIndex
from speclint.languages.base import CommentSyntax
from speclint.languages.registry import language_of
from speclint.model.document import Suppression
from speclint.model.source import Source, Span
from speclint.model.tests import Test, TestFile

_WHOLE_FILE = 0  # in place of a line number
_WORDS = rb"\s*speclint\s*:(\s*ignore(-file)?(?:\s*\[([^][\n]*)\]|(?![\w-])))?"
_YAML = CommentSyntax("#")
_MARKDOWN = CommentSyntax("", inline=("<!--", "-->"))


def parse(comment: Span) -> list[Suppression]:
    found = []
    source, syntax = comment.source, _syntax_of(comment)
    is_inline = syntax.inline and comment.text.startswith(syntax.inline[0])
    directive = (
        _enclosed(*syntax.inline) if syntax.inline and is_inline else _to_line_end(syntax.line)
    )
    for match in directive.finditer(source.data, comment.start_byte, comment.end_byte):
        slugs = (match[3] or b"").decode(errors="replace").replace(",", " ").split()
        reason = match[4].decode(errors="replace").strip().strip(" -:—")
        span = Span(source, match.start(), match.start() + len(match[0].rstrip()))
        named = tuple(dict.fromkeys(slugs))
        found.append(Suppression(span, named, reason, bool(match[2]), understood=bool(match[1])))
    return found


def _to_line_end(mark: str) -> re.Pattern[bytes]:
    """A directive may share its comment with other tools': each starts with the mark again."""
    opener = re.escape(mark).encode()
    reason = rb"((?:(?!\s%b(?:\s|noqa|speclint)).)*)" % opener
    return re.compile(rb"(?<![`'\"])" + opener + _WORDS + reason)


def _enclosed(opener: str, closer: str) -> re.Pattern[bytes]:
    start, end = (re.escape(mark).encode() for mark in (opener, closer))
    return re.compile(start + rb"[\s*]*?" + _WORDS + rb"(.*?)(?:\*?%b|\Z)" % end, re.DOTALL)


class Suppressions:
    """The suppressions in a document and in the files that it reaches."""

    def __init__(self, spans: SpanIndex) -> None:
        self._spans = spans
        self._document = spans.document
        self._parsed: dict[str, list[Suppression]] = {}
        self._by_line: dict[tuple[str, int], list[Suppression]] = {}

    def of(self, source: Source) -> list[Suppression]:
        if source.path not in self._parsed:
            comments = self._document.comments(source) if b"speclint" in source.data else ()
            found = [directive for comment in comments for directive in parse(comment)]
            self._parsed[source.path] = found
            for directive in found:
                for line in (_WHOLE_FILE,) if directive.whole_file else _lines(directive):
                    self._by_line.setdefault((source.path, line), []).append(directive)
        return self._parsed[source.path]

    def hiding(self, slug: str, span: Span, test: Test | None) -> list[Suppression]:
        """Those on the finding's line or the line above, on its test or groups, or on the file."""
        sources = {self._document.source, span.source, test.span.source if test else span.source}
        if not (test and test.included_at) and not any(map(self.of, sources)):
            return []
        groups = test.groups if test else self._spans.groups_at(span)
        anchors = [span, *(group.header for group in groups)]
        if test is not None:
            anchors += [test.header, test.span, *filter(None, [test.included_at])]
        found = self._on(self._document.source, _WHOLE_FILE)
        for anchor in anchors:
            if self.of(anchor.source):
                found += self._on(anchor.source, _WHOLE_FILE) + self._on(anchor.source, anchor.line)
        return [directive for directive in dict.fromkeys(found) if slug in directive.slugs]

    def _on(self, source: Source, line: int) -> list[Suppression]:
        return self._by_line.get((source.path, line), [])[:] if self.of(source) else []

    def is_decidable(self, suppression: Suppression) -> bool:
        """Whether this file alone can show that a suppression hides nothing."""
        if not isinstance(self._document, TestFile):
            return True
        if suppression.whole_file:
            return not self._undecided_lines
        runs = any(test.state == "runs" for test in self._spans.tests)
        return runs and self._undecided_lines.isdisjoint(_lines(suppression))

    @cached_property
    def _undecided_lines(self) -> set[int]:
        """Of damage, of tests that get no verdict here and their groups, and of shared groups."""
        spans = [
            *self._document.damage,
            *(g.span for g in self._spans.groups if g.kind == "shared"),
        ]
        for test in self._spans.tests:
            if test.state != "runs":
                spans += [test.span, *(group.header for group in test.groups)]
                spans += filter(None, [test.included_at])
        own = (span for span in set(spans) if span.path == self._document.path)
        return {line for span in own for line in range(span.line, span.end_line + 1)}


def _lines(suppression: Suppression) -> range:
    """A comment covers its own line. Alone on a line, it covers the next one that is no comment."""
    span, source = suppression.span, suppression.span.source
    syntax = _syntax_of(span)
    openers = tuple(filter(None, (syntax.line, *(syntax.inline or ())[:1])))
    before = Span(source, source.line_starts[span.line - 1], span.start_byte).text.strip()
    if before and not before.startswith(openers):
        return range(span.line, span.line + 1)

    def is_passed_over(line: int) -> bool:
        text = source.line_span(line).text.lstrip()
        return text.startswith(openers + syntax.decorators) or (not text and syntax is _MARKDOWN)

    last = span.end_line + 1
    while last < source.line_count and is_passed_over(last):
        last += 1
    return range(span.line, last + 1)


def _syntax_of(comment: Span) -> CommentSyntax:
    if language := language_of(comment.path):
        return language.comments
    return _MARKDOWN if comment.source.data.startswith(b"<", comment.start_byte) else _YAML
