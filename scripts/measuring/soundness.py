"""What must hold of a report, whatever the files held."""

import re
from collections.abc import Iterator
from pathlib import Path

from measuring.runs import Json

# The causes of a refusal that are speclint's fault, and not the file's.
_BREAKDOWN = re.compile(r"internal error|rule `|crashed|worker|time limit|memory")


def breaches(report: Json, root: Path) -> Iterator[tuple[str, str]]:
    """Each breakdown, and each span that is not inside its file, with the file's path."""
    for problem in report["problems"]:
        if _BREAKDOWN.search(problem["message"]):
            yield problem["path"], problem["message"]
    for case in (*report["findings"], *report["undecided"]):
        edits = (case.get("fix") or {}).get("edits") or ()
        for place in (case, *case.get("related", ()), *edits):
            if not _is_inside(place, root / place["path"]):
                yield place["path"], f"{case['rule']} points outside the file: {place}"


def _is_inside(place: Json, file: Path) -> bool:
    if not file.is_file():
        return False
    lines = file.read_bytes().decode("utf-8-sig", errors="replace")
    widths = [len(line) for line in re.split(r"\r\n|\n" if "\n" in lines else r"\r", lines)]
    start, end = (place["line"], place["column"]), (place["end_line"], place["end_column"])
    return start <= end and all(
        1 <= line <= len(widths) and 1 <= column <= widths[line - 1] + 1
        for line, column in (start, end)
    )
