"""The part of a suite that a judge must read to understand one test."""

import re
from collections.abc import Sequence
from functools import lru_cache

from speclint.languages.registry import language_of
from speclint.model.context import Frame
from speclint.model.results import Excerpt
from speclint.model.source import Source, Span
from speclint.model.tests import Test
from speclint.model.verdicts import Related

# Past this much hook and helper code, the most indirect helpers are shown by their first line only.
_MOST_CONTEXT_BYTES = 8000
_LONGEST_LINE = 300


def written_parts(test: Test) -> list[Related]:
    """The test as it is typed: its groups' headers, its parameter tables and its body."""
    parts = [Related(group.header, "context") for group in test.groups]
    parts += [Related(test.included_at, "context")] if test.included_at else []
    parts = [Related(in_full(span), role) for span, role in (*parts, Related(test.span, "test"))]
    cells = (value for row in test.parameter_sets for value in row.values())
    # An imported name stands at its import, which changes when code moves.
    values = (cell.span for cell in cells if not _is_import(cell.span))
    if rows := dict.fromkeys(values):
        known = [part.span for part in parts] + [in_full(frame.span) for frame in test.reaches]
        known += definitions_behind(known)
        beyond = (row for row in rows if not any(span.contains(row) for span in known))
        parts += [Related(row, "parameters") for row in beyond]
    return parts


def definitions_behind(spans: Sequence[Span]) -> list[Span]:
    """What the code names and is not seen to run, such as a class that is written for its test."""
    language = language_of(spans[0].path)
    return language.definitions_named_by(spans) if language else []


def _is_import(span: Span) -> bool:
    language = language_of(span.path)
    return bool(language and language.is_import(span))


def slice_of(test: Test) -> list[Related]:
    """The test, and the code that it runs."""
    checking = {frame.span for step in test.assertions for frame in step.frame.chain()}
    wanted = _relevant_frames(test)

    def remoteness(frame: Frame) -> tuple[bool, bool, int]:
        return frame.span not in checking, frame.root.everywhere, len(frame.chain())

    frames = sorted((frame for frame in test.reaches if frame.span in wanted), key=remoteness)
    context = [
        Related(in_full(frame.span), "runs for every test" if frame.everywhere else "context")
        for frame in frames
    ]
    parts, room = written_parts(test), _MOST_CONTEXT_BYTES
    behind = definitions_behind([span for span, role in parts + context if role != "parameters"])
    for span, role in context + [Related(span, "context") for span in behind]:
        size = len(b" ".join(span.source.data[span.start_byte : span.end_byte].split()))
        if size <= max(room, _LONGEST_LINE):
            room -= size
            parts.append(Related(span, role))
        elif len(span.first_line().text) <= _LONGEST_LINE:
            parts.append(Related(span.first_line(), "first line only"))
    return parts


def _relevant_frames(test: Test) -> set[Span]:
    """All but suite-wide set-up that checks nothing, and stubs nothing that the test names."""
    frames = test.trace.frames
    own = {frame.span for frame in frames if not frame.root.everywhere}
    roots = {step.frame.root for step in (*test.assertions, *test.requests)}
    if stubs := [double for double in test.doubles if double.frame.root.everywhere]:
        named = _names(" ".join([test.name, *map(code_of, own)]))
        for stub in stubs:
            target = stub.target.span.text if stub.target and stub.kind != "http" else ""
            if named & _names(f"{target} {stub.method if stub.kind != 'http' else ''}"):
                roots.add(stub.frame.root)
    return own | {frame.span for frame in frames if frame.root in roots}


def _names(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower()))


def excerpts_of(parts: Sequence[Related]) -> tuple[Excerpt, ...]:
    """Whole lines, each once, in reading order: the test's own file comes last."""
    own = next((span.path for span, role in parts if role == "test"), "")
    merged: list[Related] = []
    for span, role in sorted(parts, key=lambda p: (p.span.path == own, p.span.path, p.span[1])):
        lines = span.source.line_span(span.line, span.end_line)
        if merged and _continues(merged[-1], lines, role):
            before, its_role = merged.pop()
            lines = Span(span.source, before.start_byte, max(before.end_byte, lines.end_byte))
            role = role if role == "test" else its_role
        merged.append(Related(lines, role))
    return tuple(Excerpt(span.path, span.line, code_of(span), role) for span, role in merged)


def _continues(earlier: Related, lines: Span, role: str) -> bool:
    before = earlier.span
    if before.path != lines.path:
        return False
    if lines.start_byte <= before.end_byte:
        return True
    gap = Span(before.source, before.end_byte, lines.start_byte)
    return role == earlier.message and gap.end_line - gap.line < 9 and not code_of(gap).strip()


def in_full(span: Span) -> Span:
    """A definition with all that belongs to it, though the grammar puts some of that beside it."""
    language = language_of(span.path)
    return language.whole_definition(span) if language else span


@lru_cache(maxsize=64)
def without_comments(source: Source) -> Source:
    """A file that speclint has not parsed, in any language, with its comments blanked out.

    Every line and column stays where it was.
    """
    from pygments.lexers import find_lexer_class_for_filename
    from pygments.token import Comment

    lexer = find_lexer_class_for_filename(source.path)
    text, kept, start = source.text, [], 0
    for at, kind, token in lexer().get_tokens_unprocessed(text) if lexer else ():
        is_remark = kind in Comment and kind not in (Comment.Preproc, Comment.PreprocFile)
        if is_remark and at >= start and text.startswith(token, at):
            kept += [text[start:at], re.sub(r"[^\n]", " ", token)]
            start = at + len(token)
    blanked = "".join([*kept, text[start:]])
    return Source(source.path, "\n".join(map(str.rstrip, blanked.split("\n"))).encode())


def code_of(span: Span) -> str:
    """The text without its comments, which are in no key and so must sway no answer.

    Every line and column stays where it was.
    """
    if not (language := language_of(span.path)):
        return span.text
    data, kept, start = span.source.data, [], span.start_byte
    for first, last in language.comments_in(span):
        if first >= start:
            kept += [data[start:first].rstrip(b" \t"), b"\n" * data.count(b"\n", first, last)]
            start = last
    return b"".join([*kept, data[start : span.end_byte]]).decode(errors="replace")
