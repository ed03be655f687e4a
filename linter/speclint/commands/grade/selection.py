"""From `FILE[:LINE]` arguments to the examples to grade. Bad input is refused before any write."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from speclint.analysis.requests import REQUEST_FOLDERS, is_request_path
from speclint.commands.grade.collector import REQUEST_SPEC
from speclint.config.root import relative, resolve
from speclint.engine.run import Run
from speclint.languages.registry import language_of
from speclint.model.errors import SpeclintError
from speclint.model.results import FileResult, TestRecord

_WHAT_COUNTS = "one under {}, {} or {}, or with `type: :request`".format(*REQUEST_FOLDERS)


class Wanted(NamedTuple):
    path: str  # as typed
    line: int | None


def parse(argument: str) -> Wanted:
    if os.path.exists(argument):
        return Wanted(argument, None)
    match = re.fullmatch(r"(.+):([0-9]{1,12})", argument, re.DOTALL)
    path = match[1] if match else argument
    if not os.path.exists(path):
        raise SpeclintError(f"File not found: {path}")
    if os.path.isdir(path):
        raise SpeclintError(f"{path} is a folder, so it has no line {argument.rpartition(':')[2]}")
    return Wanted(path, int(argument.rpartition(":")[2]))


def choose(wanted: Sequence[Wanted], done: Run) -> dict[str, list[int]]:
    """The examples of each spec, as indexes into its tests, in source order."""
    results = {result.path: result for result in done.results}
    chosen: dict[str, set[int]] = {}
    for given, line in wanted:
        path = relative(resolve(given), done.root)
        if os.path.isdir(given):
            inside = [
                result for result in done.results if not path or result.path.startswith(f"{path}/")
            ]
            found = {
                result.path: _examples(result)
                for result in inside
                if REQUEST_SPEC.of(result) and _examples(result)
            }
            if not found and not any(result.problem for result in inside):
                if any(REQUEST_SPEC.of(result) for result in inside):
                    raise SpeclintError(f"No `it` blocks found in {given}. Nothing to grade.")
                raise SpeclintError(f"No request specs found in {given}: each is {_WHAT_COUNTS}.")
        else:
            result = results.get(path) or results.get(done.view.real(path))
            if result and result.problem:
                continue
            found = {result.path if result else path: _in_file(result, given, path, line)}
        for spec, indexes in found.items():
            chosen.setdefault(spec, set()).update(indexes)
    return {
        path: sorted(indexes, key=lambda index: (*_position(results[path].tests[index]), index))
        for path, indexes in chosen.items()
    }


def _in_file(result: FileResult | None, given: str, path: str, line: int | None) -> list[int]:
    spec = REQUEST_SPEC.of(result) if result else None
    if not (spec if result else is_request_path(path) and language_of(path)):
        raise SpeclintError(f"{given} is not a request spec: speclint grades {_WHAT_COUNTS}.")
    examples = _examples(result) if result else []
    if spec and spec.damage and not examples:
        raise SpeclintError(f"{given}:{spec.damage[0]}: speclint could not parse this")
    if not result or not examples:
        raise SpeclintError(f"No `it` blocks found in {given}. Nothing to grade.")
    if line is None:
        return examples
    if holding := [index for index in examples if _holds(result.tests[index], result.path, line)]:
        return holding
    starts = (_position(result.tests[index])[0] for index in examples)
    nearest = min(starts, key=lambda start: abs(start - line))
    raise SpeclintError(
        f"Line {line} of {given} is in no example. The nearest is at line {nearest}."
    )


def _examples(result: FileResult) -> list[int]:
    """A shared example is graded where it is included, and not where it is written."""
    included = {(test.path, test.line) for test in result.tests if test.included_at}
    return [
        index
        for index, test in enumerate(result.tests)
        if test.included_at
        or (test.state != "unincluded" and (test.path, test.line) not in included)
    ]


def _position(test: TestRecord) -> tuple[int, int]:
    return test.included_at.line if test.included_at else test.line, test.line


def _holds(test: TestRecord, path: str, line: int) -> bool:
    if (at := test.included_at) and at.path == path and at.line <= line <= at.end_line:
        return True
    return test.path == path and test.line <= line <= test.end_line
