"""Labelling sheets: a finding's claim and its code, and nothing of how the rule decided."""

from pathlib import Path

from measuring.runs import Json

LABELS = {
    "fault": "the claim is true, and the maintainer would want it fixed",
    "deliberate": "it is true, but the code is written so on purpose",
    "harmless": "it is true, but nothing is lost by it",
    "untrue": "the claim is false",
}
_INSTRUCTIONS = "Label each claim from the code, and open more of the project where you need to:\n"
_LINES_AROUND = 5
_MOST_LINES_OF_A_TEST = 60
_MOST_COLUMNS = 240
_MOST_OTHER_PLACES = 4


def sheet(findings: list[Json]) -> str:
    meanings = "".join(f"- `{label}`: {meaning}\n" for label, meaning in LABELS.items())
    return "\n".join([_INSTRUCTIONS, meanings, *map(_entry, findings)])


def _entry(finding: Json) -> str:
    project = Path(finding["project"])
    parts = [f"## {finding['id']}\n", f"Claim: {finding['message']}\n", _excerpt(project, finding)]
    for note in finding["related"][:_MOST_OTHER_PLACES]:
        parts += [f"Related: {note['message']}\n", _excerpt(project, note)]
    for test in finding["affects"][:1]:
        parts += [
            f"It affects {len(finding['affects'])} tests. The first:\n",
            _excerpt(project, {**test, "test": test}),
        ]
    return "\n".join(parts)


def _excerpt(project: Path, place: Json) -> str:
    path, line = project / place["path"], place["line"]
    if not path.is_file():
        return f"{path}\n"
    lines = path.read_text(encoding="utf-8", errors="replace").split("\n")
    shown = set(range(line - _LINES_AROUND, line + _LINES_AROUND + 1))
    if place.get("test"):
        shown.update(_block(lines, place["test"]["line"]))
    rows = [
        f"{'>' if number == line else ' '}{number:5} {lines[number - 1][:_MOST_COLUMNS]}".rstrip()
        for number in sorted(shown)
        if 1 <= number <= len(lines)
    ]
    return "\n".join([f"{path}:{line}\n", "`````", *rows, "`````\n"])


def _block(lines: list[str], first: int) -> range:
    """The line numbers from `first` to the next statement that is indented no further."""
    depth = _indent(lines[first - 1])
    last = min(first + _MOST_LINES_OF_A_TEST, len(lines))
    for number in range(first + 1, last):
        text = lines[number - 1]
        if text.strip()[:1].isalpha() and _indent(text) <= depth:
            return range(first, number + 1)
    return range(first, last + 1)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
