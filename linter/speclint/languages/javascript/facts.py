"""What a JavaScript project says around its tests: which members are private, and its setup."""

import re
from collections.abc import Sequence
from functools import partial

from speclint.fs.view import View
from speclint.languages.javascript.resolution import SUFFIXES
from speclint.languages.javascript.runner.detection import runner_of, suite_around
from speclint.languages.production import IndexedCode
from speclint.model.production import Member
from speclint.model.source import Source
from speclint.model.suite_setup import SuiteSetup

_ISOLATING = ("jest", "vitest", "node:test")
_EXTENDS_A_BUILT_IN = re.compile(
    rb"(?:Array|String|Number|Object|RegExp|Map|Set)\.prototype(?:\.\w+ *=[^=]|, *[\"'])"
)


class JavaScriptSetup(SuiteSetup):
    def __init__(self, view: View, path: str) -> None:
        self._view = view
        self._path = path
        self._suite = suite_around(view, path)

    def sources(self) -> Sequence[Source]:
        return list(filter(None, map(self._view.optional_source, self._suite.setup)))

    def isolates_files(self) -> bool:
        return runner_of(self._view.source(self._path), self._suite) in _ISOLATING

    def may_reset_environment(self) -> bool:
        return self.mentions("unstubEnvs") or self.mentions("process.env =")


class JavaScriptCode(IndexedCode):
    suffixes = SUFFIXES
    definition = (
        rb"^[ \t]+(?:(?:private|protected|public) +(?:(?:static|readonly|async|override|get) +)*"
        rb"|(?:(?:static|async|get|set) +)*(?=\w+\(.*\{$))(\w+)"
    )
    clue = rb"(?m)^[ \t]+(?:p(?:rivate|rotected|ublic) .*|[\w ]+\(.*\{$)"

    def members(self, name: str) -> Sequence[Member]:
        is_setter = name.endswith("=")
        found = []
        for span in self.definitions_of(name.removesuffix("=")).values():
            line = span.source.line_span(span.line)
            if not is_setter or f"set {span.text}(".encode() in span.source.data:
                is_private = line.text.lstrip().startswith(("private", "protected"))
                found.append(Member("", is_private, line))
        return found

    def extends_built_ins(self) -> bool:
        key = "extends JavaScript's classes"
        return self.view.memo(key, partial(self.holds, _EXTENDS_A_BUILT_IN))
