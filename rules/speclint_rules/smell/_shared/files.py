"""Finds the files that a value was read from."""

import re
from collections.abc import Iterable

from speclint import Test, Value, has_role

from .steps import own_calls
from .words import words


def files_behind(value: Value, name_pattern: re.Pattern[str]) -> list[Value]:
    """Returns the strings that name one kind of file, among all that a value is made from."""
    strings = (part for part in value.parts() if len(part.string or "") < 200)
    return [part for part in strings if name_pattern.search(part.string or "")]


def reads_in(value: Value) -> list[Value]:
    """Returns the calls that read a file, among all that a value is made from."""
    return [part for part in value.parts() if has_role(part, "file-read")]


def makes_its_own_files(test: Test) -> bool:
    """Returns whether the test writes files or works in a temporary folder."""
    calls = own_calls(test)
    names = [binding.name for binding in test.bindings if not binding.frame.root.everywhere]
    names += [call.root.name for call in calls]
    return any(has_role(call, "file-write") for call in calls) or is_temporary(test, names)


def is_temporary(test: Test, names: Iterable[str]) -> bool:
    """Returns whether any of the names is that of a temporary file or folder."""
    return not test.file.vocabulary["temporary-files"].isdisjoint(words(" ".join(names)))


def is_shared_with_other_files(test: Test) -> bool:
    """Returns whether it is a shared example or a mixin's test that its own file never runs."""
    if test.state != "unincluded":
        return False
    return not any(other.included_at and other.span == test.span for other in test.file.tests)


def is_commented(test: Test) -> bool:
    """Returns whether the test has a docstring, or a comment that is not for a linter."""
    return bool(test.docstring) or any(not comment.is_suppression for comment in test.comments)
