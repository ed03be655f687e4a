"""Unquoted YAML values: where a comment cuts one short, and how to quote one."""

import re

from speclint import Edit, Field, Fix, Span

_COMMENT = re.compile(rb"[ \t]++#(?:[ \t]*+(?!#\s*speclint\s*:)[^ \t\n])*")
_DIRECTIVE = re.compile(rb"[ \t]+#\s*speclint\s*:")


def comment_after(field: Field) -> Span | None:
    """The rest of the line, from the space before ` #`, if that is what ends an unquoted value."""
    source, _, end = field.span
    if field.style != "plain" or _DIRECTIVE.match(source.data, end):
        return None
    comment = _COMMENT.match(source.data, end)
    return Span(source, *comment.span()) if comment else None


def quoting(span: Span) -> Fix:
    text = span.text
    needs_escapes = "\\" in text or '"' in text
    quoted = "'" + text.replace("'", "''") + "'" if needs_escapes else f'"{text}"'
    return Fix("Put the value in quotes", [Edit(span, quoted)], safe=True)
