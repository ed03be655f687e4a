"""`speclint-verdicts.jsonl`: the answers that were paid for, one a line, sorted by key."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Literal, NamedTuple

from speclint.fs.atomic import locked, write_atomically
from speclint.fs.decoding import as_utf8
from speclint.model.errors import SpeclintError
from speclint.model.results import Question

NAME = "speclint-verdicts.jsonl"
VERSION = 1
CANNOT_TELL = "cannot tell"
_CONFLICT_MARKERS = (b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")


class Item(NamedTuple):
    """One of several findings in an answer."""

    kind: str  # one of the question's kinds
    reason: str
    quote: str


class Answer(NamedTuple):
    key: str
    rule: str
    verdict: str  # one of the question's choices, or CANNOT_TELL
    reason: str
    quote: str  # text of the excerpts that shows it; a fail has this or `findings`
    by: str  # a model or a person
    findings: tuple[Item, ...] = ()


class Failure(NamedTuple):
    """Why a question has no answer.

    - `declined`: the judge cannot tell, or refused.
    - `malformed`: its reply was invalid, and is in `raw`.
    - `error`: the call failed, or the cap or the deadline kept it from being made.
    - `open`: nobody was asked, or the stored answers disagree.
    """

    kind: Literal["declined", "malformed", "error", "open"]
    reason: str
    raw: str = ""


Listener = Callable[[Question, Answer | Failure], None]


class StoredAnswers(NamedTuple):
    """What a verdict file says. `StoredAnswers()` stands for none."""

    answers: Mapping[str, Answer] = {}  # those that decide their question
    undecided: Mapping[str, str] = {}  # by key, why its lines decide nothing
    declined: frozenset[str] = frozenset()  # keys whose only answer is "cannot tell"
    warnings: tuple[str, ...] = ()  # about damaged lines, for standard error


class _Line(NamedTuple):
    number: int
    data: bytes
    answer: Answer | None
    fault: str = ""


def exists(root: str) -> bool:
    return os.path.lexists(os.path.join(root, NAME))


def load(root: str) -> StoredAnswers:
    lines = _read(root)
    warnings = [f"{NAME}:{line.number}: {line.fault}" for line in lines if line.fault]
    by_key: dict[str, list[tuple[int, Answer]]] = {}
    for number, _, answer, _ in lines:
        if answer:
            by_key.setdefault(answer.key, []).append((number, answer))
    answers, undecided, declined = {}, {}, set()
    for key, given in by_key.items():
        # "Cannot tell" abstains, so it disagrees with nobody.
        decisive = [(number, said) for number, said in given if said.verdict != CANNOT_TELL]
        if not decisive:
            declined.add(key)
            undecided[key] = declined_reason(given[0][1])
        elif len({conclusion(said) for _, said in decisive}) == 1:
            answers[key] = decisive[0][1]
        else:
            numbers = " and ".join(str(number) for number, _ in decisive)
            undecided[key] = f"the answers on lines {numbers} of {NAME} disagree"
            warnings.append(f"{undecided[key]}, so that question is undecided")
    return StoredAnswers(answers, undecided, frozenset(declined), tuple(warnings))


def declined_reason(answer: Answer) -> str:
    return f"the judge cannot tell: {answer.reason}"


def store(root: str, answers: Iterable[Answer]) -> None:
    """Adds answers, each in place of any that has its key."""
    added = {answer.key: answer for answer in answers}
    if added:
        _rewrite(root, lambda old: old.key not in added, added.values())


def drop(root: str, keys: frozenset[str]) -> None:
    _rewrite(root, lambda old: old.key not in keys, ())


def every_answer(root: str) -> list[Answer]:
    """Each readable line, whether or not it decides anything."""
    return [line.answer for line in _read(root) if line.answer]


def check_writable(root: str) -> None:
    """Fails now, and not after the answers have been paid for."""
    _read(root)
    if not os.access(root, os.W_OK):
        raise SpeclintError(f"cannot write {NAME}: {root} is read-only")


def conclusion(answer: Answer) -> tuple[str, frozenset[str]]:
    """What two answers must share to agree."""
    return answer.verdict, frozenset(item.kind for item in answer.findings)


def _read(root: str) -> list[_Line]:
    path = os.path.join(root, NAME)
    if not os.path.lexists(path):
        return []
    if os.path.islink(path) or not os.path.isfile(path):
        raise SpeclintError(f"cannot read {NAME}: it is not a regular file")
    try:
        with open(path, "rb") as file:
            data = file.read()
    except OSError as error:
        raise SpeclintError(f"cannot read {NAME}: {error.strerror}") from None
    lines = enumerate(as_utf8(data).splitlines(), 1)
    return [_parse(number, line.strip()) for number, line in lines if line.strip()]


def _parse(number: int, data: bytes) -> _Line:
    if data.startswith(_CONFLICT_MARKERS):
        return _Line(number, data, None, "merge conflict marker; delete it and keep both sides")
    try:
        fields = json.loads(data.decode())
        version = fields["version"]
        if type(version) is int and version > VERSION:
            fault = f"ignored, as it has format version {version}; upgrade speclint to read it"
            return _Line(number, data, None, fault)
        found = fields.get("findings", ())
        items = tuple(Item(item["kind"], item["reason"], item["evidence"]) for item in found)
        words = [fields[name] for name in ("key", "rule", "verdict", "reason", "evidence", "by")]
        texts = (*words, *(text for item in items for text in item))
        if version == VERSION and all(isinstance(text, str) for text in texts) and all(words[:3]):
            words[2] = words[2].strip().lower()  # people overrule a verdict by editing it
            return _Line(number, data, Answer._make([*words, items]))
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    return _Line(number, data, None, "ignored, as it is not a valid answer")


def _encode(answer: Answer) -> bytes:
    key, rule, verdict, reason, quote, by, items = answer
    fields: dict[str, object] = {"key": key, "rule": rule, "verdict": verdict, "reason": reason}
    fields |= {"evidence": quote, "by": by, "version": VERSION}
    if items:
        fields["findings"] = [
            {"kind": item.kind, "reason": item.reason, "evidence": item.quote} for item in items
        ]
    return json.dumps(fields).encode()


def _rewrite(root: str, keep: Callable[[Answer], bool], added: Iterable[Answer]) -> None:
    try:
        with locked(os.path.join(root, NAME)):
            lines = _read(root)
            # Lines are kept as they are: a later speclint may have added fields to them.
            kept = {(old.key, data) for _, data, old, _ in lines if old and keep(old)}
            kept |= {(answer.key, _encode(answer)) for answer in added}
            unread = [line.data for line in lines if line.answer is None]
            out = [data for _, data in sorted(kept)]
            out += [data for data in unread if not data.startswith(_CONFLICT_MARKERS)]
            write_atomically(os.path.join(root, NAME), b"".join(data + b"\n" for data in out))
    except OSError as error:
        raise SpeclintError(f"cannot write {NAME}: {error.strerror}") from None
