"""Evidence files: a report kept in the project, from which `skill audit` learns the last result."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import count
from typing import Literal, NamedTuple

from speclint.config.files import shown
from speclint.fs.symlinks import is_outside
from speclint.fs.view import View
from speclint.model.errors import SpeclintError
from speclint.model.skill_tests import EVIDENCE_FOLDER
from speclint.model.source import Source
from speclint.skills.front_matter import read_front_matter

VERSION = 1

EvidenceMode = Literal["spec", "category"]
_MODES: tuple[EvidenceMode, ...] = ("spec", "category")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class EvidenceRecord(NamedTuple):
    mode: EvidenceMode
    skill: str
    source: str  # the spec or the rubric
    date: str
    result: str
    digest: str = ""  # of the skill that was tested


class EvidenceFile(NamedTuple):
    path: str  # absolute
    text: str


def digest_of(skill: Source) -> str:
    return f"sha256-{sha256(skill.data).hexdigest()[:16]}"


def drafts(
    view: View, base: str, reports: Sequence[tuple[EvidenceRecord, str]]
) -> list[EvidenceFile]:
    """A second file of the same day gets a number, so that nothing is overwritten."""
    folder = posixpath.join(base, EVIDENCE_FOLDER)
    if is_outside(view.real(folder)):
        raise SpeclintError(f"{shown(view.absolute(folder))} links outside the project")
    found: dict[str, EvidenceFile] = {}
    for record, report in reports:
        name = re.sub(r"[^\w-]+", "-", record.skill).encode()[:100].decode(errors="ignore")
        stem = view.absolute(f"{folder}/skill-test-{record.mode}-{name}-{record.date}")
        paths = (f"{stem}.md" if number == 1 else f"{stem}-{number}.md" for number in count(1))
        path = next(
            candidate
            for candidate in paths
            if candidate not in found and not os.path.lexists(candidate)
        )
        found[path] = EvidenceFile(path, _text(record, report))
    return list(found.values())


def write(draft: EvidenceFile) -> None:
    try:
        os.makedirs(os.path.dirname(draft.path), exist_ok=True)
        with open(draft.path, "xb") as file:
            file.write(draft.text.encode(errors="backslashreplace"))
    except OSError as error:
        raise SpeclintError(f"cannot write {shown(draft.path)}: {error.strerror}") from None


def _text(record: EvidenceRecord, report: str) -> str:
    fields = {
        "version": VERSION,
        "skill": _scalar(record.skill),
        "source_spec": _scalar(record.source),
        f"last_{record.mode}": record.date,
        f"last_{record.mode}_result": record.result,
    } | ({"skill_digest": record.digest} if record.digest else {})
    front_matter = "".join(f"{key}: {value}\n" for key, value in fields.items())
    # Fenced, so that the skill's words cannot act as Markdown or HTML.
    fence = "`" * max(3, *(len(ticks) + 1 for ticks in re.findall("`*", report)))
    return f"---\n{front_matter}---\n\n{fence}text\n{report}{fence}\n"


def _scalar(text: str) -> str:
    is_word = text.lower() in ("true", "false", "null", "yes", "no", "on", "off")
    is_plain = re.fullmatch(r"[A-Za-z][\w ./-]*(?<! )", text) and not is_word
    return text if is_plain else f'"{"".join(map(_escaped, text))}"'


def _escaped(character: str) -> str:
    """As YAML has it. JSON's pairs of surrogates are not valid there, and nor is a lone one."""
    code = ord(character)
    if 0xD800 <= code <= 0xDFFF:
        return "\N{REPLACEMENT CHARACTER}"
    if character.isprintable():
        return f"\\{character}" if character in '"\\' else character
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def read(view: View, base: str, warnings: list[str]) -> Iterator[EvidenceRecord]:
    """In the order of writing, as far as the names tell it. Bad files only add to `warnings`."""
    folder = posixpath.join(base, EVIDENCE_FOLDER)
    names = (name for name in view.list(folder) if re.fullmatch(r"skill-test-.*\.md", name))
    for name in sorted(names, key=lambda name: (len(name), name)):
        path = f"{folder}/{name}"
        try:
            yield from _records(view, path)
        except SpeclintError as error:
            warnings.append(f"{shown(view.absolute(path))}: skipped, since {error}")


def _records(view: View, path: str) -> list[EvidenceRecord]:
    field = read_front_matter(view.source(path)).text
    if field("version").isdecimal() and int(field("version")[:9]) > VERSION:
        raise SpeclintError(f"its version, {field('version')}, needs a newer speclint")
    records = [
        EvidenceRecord(
            mode,
            field("skill"),
            field("source_spec"),
            date,
            field(f"last_{mode}_result"),
            field("skill_digest"),
        )
        for mode in _MODES
        if _DATE.match(date := field(f"last_{mode}"))
    ]
    if not records or not field("skill"):
        raise SpeclintError("its front matter names no skill and date")
    return records
