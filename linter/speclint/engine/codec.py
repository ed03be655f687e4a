"""Results as one line of JSON, which a worker sends and the cache keeps: each tuple is a list.

Tests have most of their outcomes in common, so each names its list by its place in a table.
"""

import json
from typing import Any

from speclint.model.results import (
    Excerpt,
    FileResult,
    Finding,
    Lines,
    Note,
    Outcome,
    ProposedFix,
    Question,
    SkillRecord,
    TestRecord,
    TestRef,
    TextEdit,
    Undecided,
    UnusedIf,
)
from speclint.model.source import Location

_ENCODER = json.JSONEncoder(check_circular=False, separators=(",", ":"))


def encode_result(result: FileResult) -> bytes:
    table: dict[Outcome, int] = {}
    lists: dict[tuple[Outcome, ...], int] = {}
    tests = [
        (*test[:-2], lists.setdefault(test.outcomes, len(lists)), test.extent)
        for test in result.tests
    ]
    indexes = [[table.setdefault(one, len(table)) for one in outcomes] for outcomes in lists]
    return encode((list(table), indexes, tests, result.path, *result[2:]))


def encode(data: object) -> bytes:
    return _ENCODER.encode(data).encode()


def decode_result(line: bytes) -> FileResult:
    outcomes, lists, tests, path, skill, findings, undecided, suppressions, *rest = json.loads(line)
    made = list(map(Outcome._make, outcomes))
    table = [tuple(map(made.__getitem__, indexes)) for indexes in lists]
    return FileResult(
        path,
        tuple([_test(table, *test) for test in tests]),
        _skill(*skill) if skill else None,
        tuple([_finding(finding) for finding in findings]),
        tuple([_undecided(*case) for case in undecided]),
        tuple([UnusedIf(Location(*at), rule, _finding(one)) for at, rule, one in suppressions]),
        *rest,
    )


def _test(table: list[tuple[Outcome, ...]], *fields: Any) -> TestRecord:
    *plain, included_at, outcomes, extent = fields
    return TestRecord._make(
        (
            *plain,
            Location(*included_at) if included_at else None,
            table[outcomes],
            tuple(map(Lines._make, extent)),
        )
    )


def _skill(name: str, path: str, outcomes: list[Any]) -> SkillRecord:
    return SkillRecord(name, path, tuple(map(Outcome._make, outcomes)))


def _finding(data: list[Any]) -> Finding:
    rule, severity, at, message, help, fingerprint, label, test, related, affects, *rest = data
    fix, decided_by, subjects, suppressed_by, kind = rest
    return Finding(
        rule,
        severity,
        Location(*at),
        message,
        help,
        fingerprint,
        label,
        TestRef(*test) if test else None,
        tuple([_note(*note) for note in related]),
        tuple(map(TestRef._make, affects)),
        _fix(*fix) if fix else None,
        decided_by,
        tuple(subjects),
        tuple(map(Location._make, suppressed_by)),
        kind,
    )


def _note(at: list[Any], message: str) -> Note:
    return Note(Location(*at), message)


def _fix(title: str, safe: bool, edits: list[Any], rewrite: list[Any] | None) -> ProposedFix:
    changes = tuple([TextEdit(Location(*at), text) for at, text in edits])
    return ProposedFix(title, safe, changes, _note(*rewrite) if rewrite else None)


def _undecided(fault: list[Any], text: str, question: list[Any] | None, reason: str) -> Undecided:
    return Undecided(_finding(fault), text, _question(question) if question else None, reason)


def _question(data: list[Any]) -> Question:
    raw = Question(*data)
    return raw._replace(
        excerpts=tuple(map(Excerpt._make, raw.excerpts)),
        evidence=tuple(map(Excerpt._make, raw.evidence)),
        choices=tuple(raw.choices),
        kinds=tuple(raw.kinds),
        ignores=tuple(map(Location._make, raw.ignores)),
    )
