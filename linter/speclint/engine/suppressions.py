"""`speclint: ignore[slug] reason` comments, and what each of them covers."""

import re

from speclint.model.document import Document, Suppression
from speclint.model.source import Source, Span
from speclint.model.tests import Test, TestFile

_DIRECTIVE = re.compile(
    rb"(?:#|<!--)\s*speclint\s*:\s*ignore(-file)?\s*\[([^\]\n]*)\]((?:(?!#\s*speclint\s*:).)*)",
    re.DOTALL,
)


def parse(comment: Span) -> list[Suppression]:
    found = []
    source = comment.source
    for match in _DIRECTIVE.finditer(source.data, comment.start_byte, comment.end_byte):
        slugs = tuple(match[2].decode().replace(",", " ").split())
        reason = match[3].decode().strip().removesuffix("-->").strip(" \t\n-:—")
        span = Span(source, match.start(), match.start() + len(match[0].rstrip()))
        found.append(Suppression(span, slugs, reason, whole_file=bool(match[1])))
    return found


class Suppressions:
    """The suppressions in a document and in the files that it reaches."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._parsed: dict[str, list[Suppression]] = {}

    def of(self, source: Source) -> list[Suppression]:
        if source.path not in self._parsed:
            comments = self._document.comments(source) if b"speclint" in source.data else ()
            self._parsed[source.path] = [one for comment in comments for one in parse(comment)]
        return self._parsed[source.path]

    def hiding(self, slug: str, span: Span, test: Test | None) -> list[Suppression]:
        """Those on the finding's line or the line above, on its test or groups, or on the file."""
        anchors = [span]
        if test is not None:
            anchors += [test.header, *(group.header for group in test.groups)]
            anchors += [test.included_at] if test.included_at else []
        elif isinstance(self._document, TestFile):
            anchors += [g.header for g in self._document.groups if g.span.contains(span)]
        found = [one for one in self.of(self._document.source) if one.whole_file]
        for anchor in anchors:
            found += [one for one in self.of(anchor.source) if covers(one, anchor.line)]
        return [one for one in dict.fromkeys(found) if slug in one.slugs]

    def is_decidable(self, suppression: Suppression) -> bool:
        """Whether this file alone can show that a suppression hides nothing."""
        document, span = self._document, suppression.span
        if not isinstance(document, TestFile):
            return True
        shared = [group for group in document.groups if group.kind == "shared"]
        undecided = [test for test in document.tests if test.state != "runs"]
        if suppression.whole_file:
            return not shared and not undecided and not document.damage
        if any(damage.contains(span) for damage in document.damage):
            return False
        if any(covers(suppression, g.header.line) for test in undecided for g in test.groups):
            return False
        parts = [group.span for group in shared] + [test.span for test in undecided]
        return len(undecided) < len(document.tests) and not any(
            part.line <= span.line <= part.end_line or covers(suppression, part.line)
            for part in parts
            if part.path == span.path
        )


def covers(suppression: Suppression, line: int) -> bool:
    """A comment covers its own line. Alone on a line, it covers the next one that is no comment."""
    span = suppression.span
    if suppression.whole_file or span.line == line:
        return True
    if line < span.line:
        return False
    source = span.source
    if source.data[source.line_starts[span.line - 1] : span.start_byte].strip():
        return False
    between = (source.line_span(n).text.lstrip() for n in range(span.end_line + 1, line))
    return all(text.startswith(("#", "<!--", "@")) for text in between)
