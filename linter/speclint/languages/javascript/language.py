"""JavaScript and TypeScript, with Jest, Vitest, Mocha, `node:test`, Bun and Playwright Test."""

from collections.abc import Sequence

from speclint.languages.base import CommentSyntax, Language
from speclint.languages.javascript.facts import JavaScriptCode, JavaScriptSetup
from speclint.languages.javascript.resolution import SUFFIXES
from speclint.languages.javascript.runner import discovery
from speclint.model.production import ProductionCode
from speclint.model.source import Source, Span
from speclint.model.suite_setup import SuiteSetup
from speclint.model.tests import TestFile
from speclint.workspace import Workspace


class JavaScript(Language):
    name = "JavaScript"
    suffixes = SUFFIXES
    comments = CommentSyntax("//", inline=("/*", "*/"))
    syntax_checker = "npx tsc --noEmit --allowJs"
    test_start = r"""^[ \t]*[xf]?(?:it|test|specify)(?:\.\w+)*[ \t]*[(`]"""

    def may_hold_tests(self, path: str, workspace: Workspace) -> bool:
        return discovery.may_hold_tests(path, workspace.view)

    def why_passed_over(self, path: str, start: str, workspace: Workspace) -> str:
        return discovery.why_passed_over(path, start, workspace.view)

    def read(self, path: str, workspace: Workspace) -> TestFile | None:
        from speclint.languages.javascript.reader import read

        return read(path, workspace)

    def syntax_faults(self, source: Source) -> tuple[int, ...]:
        from speclint.languages.javascript.syntax.parsing import parse

        return (len(parse(source).damage),)

    def production_code(self, workspace: Workspace) -> ProductionCode:
        return JavaScriptCode(workspace.view)

    def suite_setup(self, path: str, workspace: Workspace) -> SuiteSetup:
        return JavaScriptSetup(workspace.view, path)

    def definitions_named_by(self, spans: Sequence[Span]) -> list[Span]:
        from speclint.languages.javascript.definitions import named_by

        return named_by(spans)
