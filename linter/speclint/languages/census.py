"""Finds tests by their text alone: in files that do not parse, and in languages with no reader."""

import re

from speclint.languages.registry import language_of
from speclint.model.audit import ForeignFile
from speclint.model.source import Source

_CALLED = r"""^[ \t]*[xf]?(?:it|test|specify|testWidgets|test_that)(?:\.\w+)*[ \t]*[("'`]"""
_ANNOTATED = r"^[ \t]*@(?:Test|ParameterizedTest|RepeatedTest)\b"
_LANGUAGES = [
    ("CoffeeScript", "coffee", _CALLED),
    ("Vue or Svelte", "vue svelte", _CALLED),
    ("Go", "go", r"^func[ \t]+(?:\([^)\n]*\)[ \t]*)?Test(?!Main\b)|^[ \t]*It\("),
    ("Rust", "rs", r"^[ \t]*#\[(?:\w+::)?(?:rs)?test\b"),
    ("Java", "java", _ANNOTATED),
    ("Kotlin", "kt", f"{_ANNOTATED}|{_CALLED}"),
    ("Scala", "scala", _CALLED + r'|^.{0,200}" in \{'),
    ("C#", "cs", r"^[ \t]*\[(?:Fact|Theory|Test|TestMethod)\b"),
    ("Swift", "swift", r"^[ \t]*(?:func[ \t]+test|@Test\b)"),
    ("PHP", "php", r"^[ \t]*(?:(?:public[ \t]+)?function[ \t]+test|#\[Test\])|" + _CALLED),
    ("Elixir", "exs", _CALLED),
    ("Dart", "dart", _CALLED),
    ("Lua", "lua", _CALLED),
    ("R", "r", _CALLED),
    ("C or C++", "c cc cpp cxx", r"^[ \t]*(?:TEST(?:_[FP]|_CASE)?|BOOST_AUTO_TEST_CASE)\("),
    ("Shell", "bats sh", r"^[ \t]*(?:@test\b|(?:function[ \t]+)?test\w*\(\))"),
    ("Gherkin", "feature", r"^[ \t]*(?:Scenario(?: Outline)?|Example):"),
]  # fmt: skip
_BY_SUFFIX = {
    suffix: (name, pattern) for name, suffixes, pattern in _LANGUAGES for suffix in suffixes.split()
}
_TEST_NAME = re.compile(r"^test[_-]|[._-](?:test|spec|cy)s?\.\w+$|[a-z](?:Tests?|Spec|IT)\.\w+$")
_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|specs?|__tests__|e2e|features|cypress)/", re.I)
_INLINE_TESTS = ("rs", "bats")  # no name or folder marks their test files


def lines_of_tests(source: Source) -> tuple[int, ...]:
    language = language_of(source.path)
    pattern = language.test_start if language else _BY_SUFFIX[_suffix(source.path)][1]
    matches = re.finditer(pattern.encode(), source.data, re.MULTILINE)
    return tuple(source.line_at(match.start()) for match in matches)


def may_be_foreign(path: str) -> bool:
    suffix = _suffix(path)
    if suffix not in _BY_SUFFIX or language_of(path):
        return False
    return suffix in _INLINE_TESTS or is_named_as_test(path) or bool(_TEST_FOLDER.search(path))


def unread_language(path: str) -> str:
    """For a file that its path marks as tests in a language with no reader, why it is not read."""
    suffix = _suffix(path)
    if suffix not in _BY_SUFFIX or language_of(path):
        return ""
    is_test = suffix in ("bats", "feature") or (suffix == "rs" and "/tests/" in f"/{path}")
    if not is_test and not is_named_as_test(path):
        return ""
    return f"in {_BY_SUFFIX[suffix][0]}, which speclint does not read"


def suite_of(path: str) -> str:
    """The outermost folder above a path that is named as a suite's is, with its `/`."""
    found = re.match(r"(.*?/)??(spec|tests?|__tests__)/", path)
    return found[0] if found else ""


def foreign_file(path: str, source: Source | None) -> ForeignFile | None:
    """None for a file that merely lies among tests. `source` is None if it cannot be read."""
    lines = lines_of_tests(source) if source else ()
    if not lines and not is_named_as_test(path):
        return None
    return ForeignFile(path, _BY_SUFFIX[_suffix(path)][0], len(source.text) if source else 0, lines)


def _suffix(path: str) -> str:
    return path.rpartition(".")[2].lower()


def is_named_as_test(path: str) -> bool:
    return bool(_TEST_NAME.search(path.rpartition("/")[2]))
