"""A pattern that matches far more than its author meant."""

import re
import warnings

from speclint import Assertion, Fail, Unsure, Value

_QUESTION = "An empty pattern matches any text. Which bug gets through?"
_ESCAPE = re.compile(r"\\(?:[pP]\{\w*\}|[xu]\{?[0-9a-fA-F]+|.)|\[:\^?\w+:\]", re.DOTALL)
_CLASS = re.compile(r"\[(?!\^)([^\]]*)\]")
_LOOKAROUND = re.compile(r"\(\?<?[=!]")
_WILDCARDS = ("", ".*")
_LONGEST_PATTERN = 200


def any_text(check: Assertion) -> Fail | Unsure | None:
    span = check.span.first_line()
    written = (value for value in check.expected if check.span.contains(value.span))
    if check.kind == "containment" and any((value.name, value.literal) == ("string", "") for value in written):
        message = "Every string holds the empty string"
        fault = Fail(span, message, "Give the text to expect", kind="any-text")
        return Unsure(_QUESTION, fault, fault.kind)
    if check.kind not in ("pattern", "raises"):
        return None
    for pattern in (value for value in check.expected if value.form == "pattern"):
        source, shown = str(pattern.literal), pattern.span.brief(40)
        if _has_empty_row(pattern):
            message = f"For one parameter set `{shown}` is empty, and so matches any text"
            fault = Fail(span, message, "Give that set the text to expect", kind="any-text")
            return Unsure(_QUESTION, fault, fault.kind)
        if source not in _WILDCARDS and matches_anything(pattern):
            help = "Escape what is meant literally, or anchor the pattern"
            return Fail(span, f"`{shown}` matches any text, even none", help, kind="any-text")
        if not pattern.args and (word := _bracketed_word(source)):
            message = f"`[{word}]` in this pattern matches any one of those characters"
            return Fail(span, message, "Escape the brackets", kind="any-text")
    return None


def matches_anything(pattern: Value) -> bool:
    """Returns whether a pattern finds an empty match, whatever the text."""
    source = pattern.literal
    if pattern.form != "pattern" or pattern.args or not isinstance(source, str):
        return False
    if len(source) > _LONGEST_PATTERN or _LOOKAROUND.search(source):
        return False
    try:
        with warnings.catch_warnings(action="error"):
            compiled = re.compile(source)
    except (re.error, Warning, OverflowError):  # another language's syntax
        return False
    found = (match[0] for match in compiled.finditer("\0"))
    return compiled.search("") is not None and "" in found


def _has_empty_row(pattern: Value) -> bool:
    is_given = len(pattern.args) == 1 and pattern.args[0].form == "parameter"
    return is_given and any(row.string == "" for row in pattern.args[0].args)


def _bracketed_word(source: str) -> str:
    """Returns the text of a character class that repeats a letter, which no real class does."""
    for found in _CLASS.finditer(_ESCAPE.sub("_", source)):
        letters = re.findall(r"[A-Za-z]", re.sub(r".-.", "", found[1]))
        if len(set(letters)) < len(letters):
            return found[1]
    return ""
