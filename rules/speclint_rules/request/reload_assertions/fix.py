"""Writes the edit that reloads a record."""

import re

from speclint import Edit, Span
from speclint_rules.request.reload_assertions.stored_reads import Read


def reloading(read: Read) -> Edit | None:
    """Returns the edit that reloads the holder just before a read."""
    span = read.span
    if read.call is None:
        holder = read.holder_span
        return Edit(holder, f"{holder.text}.reload") if holder else None
    if match := re.fullmatch(r"change\(([\w@.]+?)(?:\.reload)?, *:(\w+\??)\)", span.text):
        return Edit(span, f"change {{ {match[1]}.reload.{match[2]} }}")
    tail = r"\[[^\[\]]*\]" if read.name == "[]" else rf"\.{re.escape(read.name)}(\(.*\))?"
    if match := re.fullmatch(rf"(.*[^&\s])(?=\s*{tail}$).*", span.text, re.DOTALL):
        at = span.start_byte + len(match[1].encode())
        return Edit(Span(span.source, at, at), ".reload")
    return None
