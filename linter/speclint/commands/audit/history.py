"""What is new or fixed since the last audit of the same folder for the same smells."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from speclint.commands.audit.suite import short_hash
from speclint.commands.audit.workdir import AUDITS, VERSION
from speclint.fs.view import read_file
from speclint.model.audit import Changes, Seen
from speclint.model.errors import UnreadableError
from speclint.model.results import Report

RECORD = "record.json"
_MOST_NEIGHBOURS = 2000


def record_of(
    root: str, folder: str, smells: Sequence[str], started: str, report: Report, complete: bool
) -> dict[str, Any]:
    return {
        "project": short_hash(root, 16),
        "scope": [folder, *smells],
        "started": started,
        "complete": complete,
        "findings": [
            Seen(finding.fingerprint, finding.rule, *finding.location[:2])
            for finding in report.findings
            if finding.rule in smells
        ],
    }


def changes_since_last(
    root: str,
    workdir: str,
    record: dict[str, Any],
    is_fixed: Callable[[Seen], bool],
    notes: list[str],
) -> Changes | None:
    """`is_fixed` says whether this audit shows that a finding which it lacks is gone."""
    earlier = _earlier(root, workdir, record, notes)
    started, complete, before = max(earlier, default=("", False, []))
    if not started:
        return None
    old = {seen.fingerprint for seen in before}
    now = {seen.fingerprint for seen in record["findings"]}
    gone = [seen for seen in before if seen.fingerprint not in now]
    return Changes(
        since=started,
        was_complete=complete,
        new=[seen for seen in record["findings"] if seen.fingerprint not in old],
        fixed=list(filter(is_fixed, gone)),
    )


def _earlier(
    root: str, workdir: str, record: dict[str, Any], notes: list[str]
) -> Iterator[tuple[str, bool, list[Seen]]]:
    """Records in the project's own audits, in the work folder and beside it."""
    own = os.path.join(root, AUDITS)
    beside = _folders_in(os.path.dirname(workdir))
    for folder in dict.fromkeys((*_folders_in(own), workdir, *beside)):
        path = os.path.join(folder, RECORD)
        try:
            old = json.loads(read_file(path))
            if os.path.dirname(folder) != own and old["project"] != record["project"]:
                continue
            if old["version"] > VERSION:
                notes.append(f"{path} is from a newer speclint, so it is not compared")
            elif old["scope"] == record["scope"]:
                found = [Seen(str(a), str(b), str(c), int(d)) for a, b, c, d in old["findings"]]
                yield str(old["started"]), bool(old["complete"]), found
        except (UnreadableError, ValueError, LookupError, TypeError, RecursionError, OverflowError):
            continue


def _folders_in(parent: str) -> list[str]:
    try:
        names = sorted(os.listdir(parent), reverse=True)
    except OSError:
        return []
    return [os.path.join(parent, name) for name in islice(names, _MOST_NEIGHBOURS)]
