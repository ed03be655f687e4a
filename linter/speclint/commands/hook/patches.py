"""An agent's edit of one file, and how to read edits from a patch in Codex's format."""

import re
from typing import NamedTuple

_FILE = re.compile(r"^[ \t]*\*\*\* (Add|Update|Delete) File: (.+)\n", re.MULTILINE)
_MOVE = re.compile(r"\*\*\* Move to: (.+)\n")


class Chunk(NamedTuple):
    """Lines that replaced others, each list with the unchanged lines around them."""

    anchor: str  # a line that comes before them, or nothing
    old: list[str]
    new: list[str]


class Edit(NamedTuple):
    path: str
    original: str | None = None
    chunks: tuple[Chunk, ...] = ()

    def undone(self, text: str) -> str | None:
        """Returns what a file that now holds `text` held before, or None if that is not known."""
        if not self.chunks:
            return self.original
        lines = text.split("\n")
        bare = [line.strip() for line in lines]  # Codex lets a patch's indentation be off
        restored: list[str] = []
        done = 0
        for anchor, old, new in self.chunks:
            start = bare.index(anchor, done) if anchor and anchor in bare[done:] else done
            wanted = [line.strip() for line in new]
            places = [at for at in range(start, len(bare)) if bare[at : at + len(new)] == wanted]
            if len(places) != 1:
                return None
            restored += [*lines[done : places[0]], *old]
            done = places[0] + len(new)
        return "\n".join([*restored, *lines[done:]])


def edits_in(patch: str) -> list[Edit]:
    """Returns an edit for each file that the patch adds, changes or moves."""
    edits = []
    _, *parts = _FILE.split(patch.replace("\r\n", "\n"))
    for action, path, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if action == "Add":  # it may have replaced a file, so the original is not known
            edits.append(Edit(path.strip()))
        elif action == "Update":
            moved = _MOVE.match(body)
            edits.append(Edit((moved[1] if moved else path).strip(), chunks=_chunks(body)))
    return edits


def _chunks(body: str) -> tuple[Chunk, ...]:
    chunks = [Chunk("", [], [])]
    for line in body.rstrip("\n").split("\n"):
        if line.startswith("@@"):
            chunks.append(Chunk(line[2:].strip(), [], []))
        elif not line.startswith("***"):
            if not line.startswith("+"):
                chunks[-1].old.append(line[1:])
            if not line.startswith("-"):
                chunks[-1].new.append(line[1:])
    return tuple(chunk for chunk in chunks if chunk.old or chunk.new)
