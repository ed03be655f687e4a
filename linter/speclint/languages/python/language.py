"""Python, with pytest and unittest."""

import ast
import warnings
from collections.abc import Sequence

from speclint.fs.decoding import TextFormat
from speclint.interpret.syntax import damage, parser
from speclint.languages.base import CommentSyntax, Language, Rewriter
from speclint.languages.python import definitions
from speclint.languages.python.facts import PytestSetup, PythonCode
from speclint.languages.python.runner import discovery
from speclint.model.production import ProductionCode
from speclint.model.source import Source, Span
from speclint.model.suite_setup import SuiteSetup
from speclint.model.tests import TestFile
from speclint.workspace import Workspace


class Python(Language):
    name = "Python"
    suffixes = (".py",)
    comments = CommentSyntax("#", decorators=("@",))
    text_format = TextFormat(rb"(?:[ \t]*(?:#[^\n]*)?\r?\n)??")  # on the first or second line
    syntax_checker = "python -m py_compile"
    test_start = r"^[ \t]*(?:async[ \t]+)?def[ \t]+test"

    def may_hold_tests(self, path: str, workspace: Workspace) -> bool:
        return discovery.is_named_as_test(path, workspace.view)

    def why_passed_over(self, path: str, start: str, workspace: Workspace) -> str:
        return discovery.why_passed_over(path, start, workspace.view)

    def read(self, path: str, workspace: Workspace) -> TestFile | None:
        from speclint.languages.python.reader import read

        return read(path, workspace)

    def syntax_faults(self, source: Source) -> tuple[int, ...]:
        tree = parser("python").parse(source.data + b"\n")
        return not _compiles(source), len(damage(source, tree.root_node))

    def production_code(self, workspace: Workspace) -> ProductionCode:
        return PythonCode(workspace.view)

    def suite_setup(self, path: str, workspace: Workspace) -> SuiteSetup:
        return PytestSetup(workspace.view, path)

    def rewriter(self, source: Source) -> Rewriter:
        from speclint.languages.python.rewrites import PythonFile

        return PythonFile(source).rewrite

    def whole_definition(self, span: Span) -> Span:
        return definitions.with_decorators(span)

    def definitions_named_by(self, spans: Sequence[Span]) -> list[Span]:
        return definitions.named_by(spans)

    def is_import(self, span: Span) -> bool:
        return definitions.is_import(span)


def _compiles(source: Source) -> bool:
    with warnings.catch_warnings(action="ignore"):
        try:
            ast.parse(source.text)
        except (SyntaxError, RecursionError, MemoryError):
            return False
    return True
