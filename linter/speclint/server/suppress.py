"""Places where a comment might suppress a finding, nearest first.

Not every line can take a comment: it may lie in a heredoc, a fence or a YAML block. So these are
only candidates, and the server offers the first that a trial check shows to work.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from speclint.languages.registry import language_of
from speclint.model.results import Finding, ProposedFix, TextEdit
from speclint.model.source import Location


def candidates(finding: Finding, lines: Sequence[str]) -> Iterator[ProposedFix]:
    path, line, rule = finding.location.path, finding.location.line, finding.rule
    if not 0 < line <= len(lines):
        return

    language = language_of(path)
    mark = language.comments.line if language else "#"

    def insert(where: str, line: int, column: int, text: str) -> ProposedFix:
        edit = TextEdit(Location(path, line, column, line, column), text)
        return ProposedFix(f"Suppress {rule} {where}", True, (edit,))

    def above(where: str, line: int, directive: str = "ignore") -> ProposedFix:
        text = lines[line - 1]
        indent = text[: len(text) - len(text.lstrip())]
        return insert(where, line, 1, f"{indent}{mark} speclint: {directive}[{rule}]\n")

    def after(where: str, line: int, text: str) -> ProposedFix:
        return insert(where, line, len(lines[line - 1]) + 1, text)

    suffix = path.rpartition(".")[2].lower()
    if suffix in ("md", "markdown"):
        body = _body_start(lines)
        if line >= body:  # a comment on a line of its own would split a paragraph or a table
            yield after("here", line, f" <!-- speclint: ignore[{rule}] -->")
        elif line > 1:
            yield above("here", line)
        whole_file = f"<!-- speclint: ignore-file[{rule}] -->"
        yield after("in this file", body - 1 or len(lines), f"\n{whole_file}")
    elif language or suffix in ("yaml", "yml"):
        # A shebang and an encoding comment must stay at the top.
        top = min(
            len([*takewhile(lambda text: text.startswith(("#!", mark)), lines)]) + 1, len(lines)
        )
        if line >= top and not (line > 1 and lines[line - 2].endswith("\\")):
            yield above("here", line)
        if finding.test and finding.test.line >= top:
            yield above("for this test", finding.test.line)
        yield above("in this file", top, "ignore-file")


def _body_start(lines: Sequence[str]) -> int:
    """The first line after the front matter."""
    fences = [number for number, text in enumerate(lines, 1) if text.rstrip() == "---"]
    return fences[1] + 1 if fences[:1] == [1] and len(fences) > 1 else 1
