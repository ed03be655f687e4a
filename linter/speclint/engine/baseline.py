"""`speclint-baseline.json`: findings that a project has agreed to live with for now."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from speclint.config.files import shown
from speclint.engine.assemble import identity
from speclint.engine.run import Run
from speclint.fs.atomic import write_atomically
from speclint.fs.decoding import decode
from speclint.fs.view import read_file
from speclint.model.errors import SpeclintError, UnreadableError
from speclint.model.results import FileResult, Report

NAME = "speclint-baseline.json"
VERSION = 1
_MOST_BYTES = 256 * 1024 * 1024


class DamagedBaselineError(SpeclintError):
    """Writing it afresh from the whole project is a remedy."""


class Entry(NamedTuple):
    path: str
    rule: str
    test: str
    fingerprint: str  # of the three fields above and the evidence; it alone is compared
    via: tuple[str, ...] = ()  # the files whose check finds it, unless that is `path` alone


def load(file: str) -> list[Entry]:
    try:
        document = json.loads(decode(file, read_file(file, _MOST_BYTES)).text)
    except UnreadableError as error:
        raise _damaged(file, str(error)) from None
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        is_conflict = "\n<<<<<<< " in getattr(error, "doc", "")
        cause = "it has a merge conflict" if is_conflict else f"line {line} is not valid JSON"
        raise _damaged(file, cause) from None
    version = document.get("version") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise _damaged(file, "it has no `version` that is a whole number")
    if version > VERSION:
        raise SpeclintError(
            f"{shown(file)}: this baseline has version {version}, and this speclint reads version "
            f"{VERSION}; upgrade speclint"
        )
    if not isinstance(document.get("findings"), list):
        raise _damaged(file, "it has no list of `findings`")
    return [_entry(file, number, row) for number, row in enumerate(document["findings"], 1)]


def save(file: str, entries: Iterable[Entry]) -> None:
    """One entry a line, so that diffs are short and most merges are clean."""
    rows = [json.dumps(_row(entry), ensure_ascii=False) for entry in sorted(entries)]
    listed = "[\n    " + ",\n    ".join(rows) + "\n  ]" if rows else "[]"
    text = f'{{\n  "version": {VERSION},\n  "findings": {listed}\n}}\n'
    try:
        os.makedirs(os.path.dirname(file), exist_ok=True)
        write_atomically(file, text.encode(errors="backslashreplace"))
    except OSError as error:
        raise SpeclintError(f"cannot write {shown(file)}: {error.strerror}") from None


def updated(
    entries: Sequence[Entry], report: Report, results: Sequence[FileResult], run: Run
) -> list[Entry]:
    """The report's findings, and the old entries that this run could not have found."""
    finders = defaultdict(set)
    for result in results:
        for finding in result.findings:
            if not finding.suppressed_by:
                finders[identity(finding)].add(result.path)
    kept = {entry.fingerprint: entry for entry in _unexamined(entries, results, run)}
    for finding in report.findings:
        path, old = finding.location.path, kept.get(finding.fingerprint)
        files = finders[identity(finding)].union(_finders(old) if old else ())
        entry = Entry(
            path, finding.rule, finding.test.name if finding.test else "", finding.fingerprint
        )
        kept[finding.fingerprint] = _found_by(entry, files)
    return list(kept.values())


def count_fixed(
    entries: Sequence[Entry], report: Report, results: Sequence[FileResult], run: Run
) -> int:
    found = {finding.fingerprint for finding in report.findings}
    absent = [entry for entry in entries if entry.fingerprint not in found]
    return len(absent) - len(_unexamined(absent, results, run))


def hide(entries: Sequence[Entry], report: Report) -> Report:
    known = {entry.fingerprint for entry in entries}
    new = tuple(finding for finding in report.findings if finding.fingerprint not in known)
    summary = report.summary._replace(baselined=len(report.findings) - len(new))
    return report._replace(findings=new, summary=summary)


def _unexamined(entries: Sequence[Entry], results: Sequence[FileResult], run: Run) -> list[Entry]:
    """Each entry, with only those of its files about which this run cannot speak."""
    by_path = {result.path: result for result in results}
    open_cases = {case.fault.fingerprint for result in results for case in result.undecided}
    damaged = {one.path for one in results if any(test.state == "unparsed" for test in one.tests)}

    def is_examined(entry: Entry, path: str) -> bool:
        if result := by_path.get(path):
            is_decided = path not in damaged and entry.fingerprint not in open_cases
            return is_decided and entry.rule in result.rules.split()
        return path in run.targets or (run.covers(path) and run.view.kind(path) == "missing")

    rest = ((one, [p for p in _finders(one) if not is_examined(one, p)]) for one in entries)
    return [_found_by(entry, files) for entry, files in rest if files]


def _finders(entry: Entry) -> tuple[str, ...]:
    return entry.via or (entry.path,)


def _found_by(entry: Entry, files: Iterable[str]) -> Entry:
    via = tuple(sorted(files))
    return entry._replace(via=() if via == (entry.path,) else via)


def _row(entry: Entry) -> dict[str, object]:
    fields = entry._asdict().items()
    return {key: value for key, value in fields if value or key not in ("test", "via")}


def _entry(file: str, number: int, row: Any) -> Entry:
    if isinstance(row, dict) and isinstance(via := row.get("via", []), list):
        fields = [row.get("path"), row.get("rule"), row.get("test", ""), row.get("fingerprint")]
        if all(isinstance(field, str) for field in fields + via):
            return Entry._make((*fields, tuple(via)))
    raise _damaged(file, f"finding {number} lacks its `path`, `rule` or `fingerprint`")


def _damaged(file: str, cause: str) -> DamagedBaselineError:
    return DamagedBaselineError(
        f"{shown(file)}: cannot read the baseline: {cause}; restore it, or write it afresh with "
        "`speclint check --write-baseline` at the project's root"
    )
