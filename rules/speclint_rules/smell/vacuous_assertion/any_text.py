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
    if check.kind not in ("pattern", "raises", "containment"):
        return None
    span = check.span.first_line()
    for expected in check.expected:
        shown = expected.span.brief(40)
        if _may_be_empty(check, expected):
            message = f"`{shown}` can be empty, and then matches any text"
            fault = Fail(span, message, "Give the text to expect", kind="any-text")
            return Unsure(_QUESTION, fault, fault.kind)
        if expected.form != "pattern" or expected.args:
            continue
        if expected.literal not in _WILDCARDS and matches_anything(expected):
            help = "Escape what is meant literally, or anchor the pattern"
            return Fail(span, f"`{shown}` matches any text, even none", help, kind="any-text")
        if word := _bracketed_word(str(expected.literal)):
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


def _may_be_empty(check: Assertion, expected: Value) -> bool:
    """Returns whether it is empty as the check writes it, or in one of the parameter sets."""
    if expected.form == "parameter":
        return any(row.literal == "" for row in expected.args)
    blank = _WILDCARDS if expected.form == "pattern" and not expected.args else ("",)
    is_written = check.span.contains(expected.span) and expected.name != "bytes"
    return is_written and expected.literal in blank and check.kind != "raises"


def _bracketed_word(source: str) -> str:
    """Returns the text of a character class that repeats a letter, which no real class does."""
    for found in _CLASS.finditer(_ESCAPE.sub("_", source)):
        letters = re.findall(r"[A-Za-z]", re.sub(r".-.", "", found[1]))
        if len(set(letters)) < len(letters):
            return found[1]
    return ""
