"""Finds where production code defines a name."""

import re
from collections.abc import Iterator, Mapping

from speclint.fs.view import View
from speclint.model.production import ProductionCode
from speclint.model.source import Span

_NOT_PRODUCTION = frozenset(
    "spec test tests testing_support features fixtures node_modules vendor venv site-packages "
    "__pycache__ tmp log public build dist db coverage".split()
)
_TEST_FILE = re.compile(r"^test_|[._](?:test|spec)\.\w+$|^conftest\.")


class IndexedCode(ProductionCode):
    """Production code that is searched as text. A language adds its patterns, and `members`."""

    suffixes: tuple[str, ...]
    definition: bytes  # its last group holds the names that a line defines
    clue: bytes  # the rest of any line that may match `definition`; it is far quicker to find

    def __init__(self, view: View) -> None:
        self.view = view

    def is_present(self) -> bool:
        return bool(self._paths())

    def gives(self, name: str, value: str) -> bool:
        word, given = name.encode(), re.escape(value.encode())
        line = re.compile(rb"%b\b.*(?<![\w.])(?i:%b)(?![\w.])" % (re.escape(word), given))
        return any(
            word in data and line.search(data) for data in map(self.view.data, self._paths())
        )

    def has_text(self, text: str) -> bool:
        wanted = text.encode(errors="replace")
        return any(wanted in self.view.data(path) for path in self._paths())

    def holds(self, pattern: re.Pattern[bytes]) -> bool:
        """Returns whether any file matches."""
        return any(pattern.search(self.view.data(path)) for path in self._paths())

    def documents(self, name: str) -> bool:
        return name in self.view.memo("documented names", self._documented)

    def definitions_of(self, name: str) -> Mapping[str, Span]:
        """By path, the first text that looks like a definition of the name."""
        return self.view.memo(("production names", self.suffixes), self._index).get(name, {})

    def _paths(self) -> list[str]:
        key = ("production files", self.suffixes)
        return self.view.memo(key, lambda: list(_walk(self.view, "", self.suffixes)))

    def _index(self) -> dict[str, dict[str, Span]]:
        index: dict[str, dict[str, Span]] = {}
        for source in filter(None, map(self.view.optional_source, self._paths())):
            for match in self._matches(source.data):
                span = Span(source, *match.span(match.lastindex or 0))
                for name in re.findall(r"\w+[?!=]?", span.text):
                    index.setdefault(name, {}).setdefault(source.path, span)
        return index

    def _matches(self, data: bytes) -> Iterator[re.Match[bytes]]:
        pattern = re.compile(self.definition, re.MULTILINE)
        for clue in re.finditer(self.clue, data):
            yield from pattern.finditer(data, data.rfind(b"\n", 0, clue.start()) + 1, clue.end())

    def _documented(self) -> frozenset[str]:
        paths = (path for top in ("docs", "doc") for path in _walk(self.view, top, (".md", ".rst")))
        manual = (path for path in paths if not re.search(r"(?i)change|history|release", path))
        texts = (source.text for path in manual if (source := self.view.optional_source(path)))
        return frozenset(name for text in texts for name in re.findall(r"[.`](_\w+)[`(]", text))


def _walk(view: View, folder: str, suffixes: tuple[str, ...]) -> Iterator[str]:
    entries = view.list(folder)
    if "pyvenv.cfg" in entries:
        return
    for name, entry in entries.items():
        path = f"{folder}/{name}" if folder else name
        if entry == "file" and name.endswith(suffixes) and not _TEST_FILE.search(name):
            yield path
        elif entry == "folder" and name[0] != "." and view.real(path) == path:
            # `lib/db` and `app/features` are production code, and `db` and `features` are not.
            inside = not {"app", "lib", "src"}.isdisjoint(folder.split("/"))
            if name not in _NOT_PRODUCTION or (inside and name in ("db", "features", "public")):
                yield from _walk(view, path, suffixes)
