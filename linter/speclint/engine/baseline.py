"""`speclint-baseline.json`: findings that a project has agreed to live with for now."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from speclint.config.files import shown
from speclint.engine.assemble import identity
from speclint.engine.examined import Examined
from speclint.fs.atomic import write_atomically
from speclint.fs.decoding import decode
from speclint.fs.view import read_file
from speclint.model.errors import SpeclintError, UnreadableError
from speclint.model.results import FileResult, Report

NAME = "speclint-baseline.json"
VERSION = 1
_MOST_BYTES = 256 * 1024 * 1024
_CONFLICT = re.compile(
    r"(?ms)^<{7}[^\n]*\n(?P<ours>.*?)(?:^\|{7}.*?)?^={7}\n(?P<theirs>.*?)^>{7}[^\n]*"
)
_ROW_START = re.compile(r'\{\s*"(?:path|rule|test|fingerprint|via)"')


class BaselineEntry(NamedTuple):
    path: str
    rule: str
    test: str
    fingerprint: str  # of the three fields above and the evidence; it alone is compared
    via: tuple[str, ...] = ()  # the files whose check finds it, unless that is `path` alone

    @property
    def finders(self) -> tuple[str, ...]:
        return self.via or (self.path,)

    def found_by(self, files: Iterable[str]) -> "BaselineEntry":
        via = tuple(sorted(set(files)))
        return self._replace(via=() if via == (self.path,) else via)


class DamagedBaselineError(SpeclintError):
    """Writing it again from the whole project is a remedy."""

    def __init__(self, file: str, cause: str, text: str = "") -> None:
        super().__init__(
            f"{shown(file)}: cannot read the baseline: {cause}; restore it, or mend it with "
            "`speclint check --write-baseline` at the project's root"
        )
        self.entries = _merged(_salvaged(text))  # those that can still be made out


def load(file: str) -> list[BaselineEntry]:
    try:
        text = decode(file, read_file(file, _MOST_BYTES)).text
    except UnreadableError as error:
        raise DamagedBaselineError(file, str(error)) from None
    version = max(map(int, re.findall(r'(?<!\\)"version"\s*:\s*(\d{1,9})', text)), default=0)
    if version > VERSION:
        raise SpeclintError(
            f"{shown(file)}: this baseline has version {version}, and this speclint reads version "
            f"{VERSION}; upgrade speclint"
        )
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = f"line {getattr(error, 'lineno', 1)} is not valid JSON"
        cause = "it has a merge conflict" if "\n<<<<<<< " in f"\n{text}" else cause
        raise DamagedBaselineError(file, cause, text) from None
    if not isinstance(document, dict) or document.get("version") != VERSION:
        raise DamagedBaselineError(file, "it has no `version` that is a whole number", text)
    if not isinstance(document.get("findings"), list):
        raise DamagedBaselineError(file, "it has no list of `findings`", text)
    entries = [_entry(row) for row in document["findings"]]
    if None in entries:
        cause = f"finding {entries.index(None) + 1} lacks its `path`, `rule` or `fingerprint`"
        raise DamagedBaselineError(file, cause, text)
    return list(filter(None, entries))


def save(file: str, entries: Iterable[BaselineEntry]) -> None:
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
    entries: Sequence[BaselineEntry],
    report: Report,
    results: Sequence[FileResult],
    examined: Examined,
) -> list[BaselineEntry]:
    """The report's findings, and the old entries that the run does not show to be fixed."""
    finders = defaultdict(set)
    for result in results:
        for finding in result.findings:
            if not finding.suppressed_by:
                finders[identity(finding)].add(result.path)
    found = []
    for finding in report.findings:
        test = finding.test.name if finding.test else ""
        entry = BaselineEntry(finding.location.path, finding.rule, test, finding.fingerprint)
        found.append(entry.found_by(finders[identity(finding)]))
    return _merged([*_not_fixed(entries, examined), *found])


def hide(entries: Sequence[BaselineEntry], report: Report) -> Report:
    """Leaves out what the baseline accepts, be it a finding now or a question."""
    known = {entry.fingerprint for entry in entries}
    findings = tuple(finding for finding in report.findings if finding.fingerprint not in known)
    cases = tuple(case for case in report.undecided if case.fault.fingerprint not in known)
    hidden = len(report.findings) - len(findings) + len(report.undecided) - len(cases)
    summary = report.summary._replace(baselined=hidden)
    return report._replace(findings=findings, undecided=cases, summary=summary)


def count_fixed(entries: Sequence[BaselineEntry], report: Report, examined: Examined) -> int:
    found = {finding.fingerprint for finding in report.findings}
    absent = [entry for entry in entries if entry.fingerprint not in found]
    return len(absent) - len(list(_not_fixed(absent, examined)))


def _not_fixed(entries: Iterable[BaselineEntry], examined: Examined) -> Iterator[BaselineEntry]:
    """Each entry, with only those of its finders that the run does not clear."""
    for entry in entries:
        fault = entry.rule, entry.path, entry.test
        if finders := [path for path in entry.finders if not examined.is_fixed(*fault, path)]:
            yield entry.found_by(finders)


def _merged(entries: Iterable[BaselineEntry]) -> list[BaselineEntry]:
    """One for each fingerprint, with the finders of all its copies."""
    merged: dict[str, BaselineEntry] = {}
    for entry in entries:
        earlier = merged.get(entry.fingerprint, entry)
        merged[entry.fingerprint] = entry.found_by(earlier.finders + entry.finders)
    return list(merged.values())


def _salvaged(text: str) -> Iterator[BaselineEntry]:
    """Every row that is whole, on either side of a merge conflict."""
    decoder = json.JSONDecoder()
    for side in {_CONFLICT.sub(r"\g<ours>", text), _CONFLICT.sub(r"\g<theirs>", text)}:
        for start in _ROW_START.finditer(side):
            with suppress(ValueError, RecursionError):
                if entry := _entry(decoder.raw_decode(side, start.start())[0]):
                    yield entry


def _row(entry: BaselineEntry) -> dict[str, object]:
    fields = entry._asdict().items()
    return {key: value for key, value in fields if value or key not in ("test", "via")}


def _entry(row: Any) -> BaselineEntry | None:
    if isinstance(row, dict) and isinstance(via := row.get("via", []), list):
        fields = [row.get("path"), row.get("rule"), row.get("test", ""), row.get("fingerprint")]
        if all(isinstance(field, str) for field in fields + via):
            return BaselineEntry._make((*fields, tuple(via)))
    return None
