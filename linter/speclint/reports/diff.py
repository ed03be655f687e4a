"""What `--diff` prints: a patch that `git apply` and `patch -p1` accept."""

import re
from collections.abc import Iterable
from difflib import unified_diff

from speclint.reports import Context
from speclint.reports.project import Project
from speclint.reports.text import paint, terminal

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def patch(
    changes: Iterable[tuple[str, bytes, bytes]], context: Context, to_terminal: bool
) -> bytes:
    """Bytes, since a patch must keep each file's encoding. A terminal gets escaped text instead."""
    project = Project(context)
    lines: list[str] = []
    for path, before, after in changes:
        old, new = (_quoted(f"{side}/{project.shown(path)}") for side in "ab")
        for line in unified_diff(_lines(before), _lines(after), old, new):
            lines += (
                [line] if line.endswith("\n") else [f"{line}\n", "\\ No newline at end of file\n"]
            )
    if to_terminal:
        shown = (terminal(line.rstrip("\r\n").replace("\t", "    ")) for line in lines)
        lines = [
            f"{paint(line, _STYLES[line[0]], context.colour) if line[0] in _STYLES else line}\n"
            for line in shown
        ]
    return "".join(lines).encode(errors="surrogateescape")


def _lines(data: bytes) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", data.decode(errors="surrogateescape"))


def _quoted(name: str) -> str:
    """As git writes a name."""
    if name.isprintable() and not re.search(r'["\\]', name):
        return f"{name}\t" if " " in name else name
    data = name.encode(errors="surrogateescape")
    plain = (chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03o}" for b in data)
    return f'"{"".join(plain)}"'
