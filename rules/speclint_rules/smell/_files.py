"""Finds the files that a value was read from."""

import re
from typing import NamedTuple

from speclint import Call, Test, Value

_READS = re.compile(r"read(?:_text|_bytes|lines)?|binread|open|(?:safe_)?load_file|foreach")
_WRITES = re.compile(r"write(?:_text|_bytes|lines)?|binwrite|chdir|mktmpdir|mkdtemp|touch|dump")
TEMPORARY = re.compile(r"(?i)(?<![a-z])(?:tmp|temp(?!lat))|isolated_filesystem|destination")


class Named(NamedTuple):
    """A file name, and the literal that spells it."""

    name: str
    value: Value


def files_behind(value: Value, name_pattern: re.Pattern[str]) -> list[Named]:
    """The file names of one kind among all that a value is made from."""
    return [
        Named(part.string, part)
        for part in value.parts()
        if part.string and len(part.string) < 200 and name_pattern.search(part.string)
    ]


def reads_in(value: Value) -> list[Call]:
    return [
        part for part in value.parts() if isinstance(part, Call) and _READS.fullmatch(part.name)
    ]


def makes_its_own_files(test: Test) -> bool:
    """Whether the test writes files or works in a temporary folder."""
    calls = [call for call in test.calls if not call.frame.root.everywhere]
    if any(_WRITES.fullmatch(call.name) for call in calls):
        return True
    names = [one.name for one in test.bindings if not one.frame.root.everywhere]
    return bool(
        TEMPORARY.search(" ".join((test.header.text, *names, *(c.root.name for c in calls))))
    )


def is_explained(test: Test, line: int) -> bool:
    """Whether a comment stands on a line of the test, or on one of the two before it."""
    text = test.span.source.line_span(max(line - 2, 1), line).text
    return bool(re.search(r"(?m)(?:^|\s)# ?(?!speclint|noqa|type:|rubocop)[A-Za-z0-9]", text))
