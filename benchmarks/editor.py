"""How soon the language server answers an edit.

    python benchmarks/editor.py PROJECT FILE

FILE is a test file in PROJECT; it is not changed on disk. The time runs from sending the edited
text to receiving its diagnostics. The budget is 4 times the file's bare parse and walk, or 100 ms
if that is more. The exit code is 1 if the median is over it.
"""

import statistics
import sys
import time
from pathlib import Path

from speclint.interpret.syntax import parser

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from support.editor import Editor

EDITS = 40
LANGUAGES = {".rb": "ruby", ".py": "python"}


def parse_and_walk(file: Path) -> float:
    grammar, data = parser(LANGUAGES[file.suffix]), file.read_bytes()
    started = time.process_time()
    stack = [grammar.parse(data).root_node]
    while stack:
        stack += stack.pop().named_children
    return time.process_time() - started


def answer_times(project: Path, path: str) -> list[float]:
    """The first is for opening the file, which also starts the worker and reads the helpers."""
    text = (project / path).read_text(encoding="utf-8")
    times = []
    with Editor(project) as editor:
        for edit in range(EDITS + 1):
            started = time.perf_counter()
            editor.type(path, "\n" * edit + text)  # every line moves
            times.append(time.perf_counter() - started)
    return times


def main(arguments: list[str]) -> int:
    file = Path(*arguments)
    if len(arguments) != 2 or not file.is_file() or file.suffix not in LANGUAGES:
        print(__doc__, file=sys.stderr)
        return 2
    floor = statistics.median(parse_and_walk(file) for _ in range(EDITS))
    opening, *edits = answer_times(Path(arguments[0]).resolve(), arguments[1])
    median, budget = statistics.median(edits), max(4 * floor, 0.1)
    print(f"{arguments[1]}: {len(file.read_bytes().splitlines())} lines")
    for name, seconds in (
        ("parse and walk", floor),
        ("open", opening),
        ("edit, median", median),
        ("edit, slowest", max(edits)),
        ("budget", budget),
    ):
        print(f"{name:<16}{seconds * 1000:8.1f} ms")
    return int(median > budget)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
