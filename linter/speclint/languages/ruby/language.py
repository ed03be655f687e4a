"""Ruby, with RSpec and Minitest."""

import re

from speclint.fs.decoding import TextFormat
from speclint.interpret.syntax import damage, parser
from speclint.languages.base import CommentSyntax, Language
from speclint.languages.ruby.facts import RubyCode, RubySetup
from speclint.model.production import ProductionCode
from speclint.model.source import Source, Span
from speclint.model.suite_setup import SuiteSetup
from speclint.model.tests import TestFile
from speclint.workspace import Workspace

_TEST_PATH = re.compile(
    r"_(spec|test)\.rb$|(^|/)(spec|testing_support)/|(^|/)test/(.*/)?test_[^/]*$"
)
_HEREDOC = re.compile(rb"""<<[~-]?(?:(["'`])([^"'`\n]+)\1|([A-Za-z_]\w*))""")


class Ruby(Language):
    name = "Ruby"
    suffixes = (".rb",)
    comments = CommentSyntax("#", other=r"(?ms:^=begin\b.*?^=end\b[^\n]*)")
    text_format = TextFormat(rb"(?:#![^\n]*\n)?", allows_nul=True)
    syntax_checker = "ruby -c"
    test_start = (
        r"""^[ \t]*(?:[xf]?(?:its?|specify|example|scenario|test)[ \t]*(?:[({"']|do\b)"""
        r"|def[ \t]+test_)"
    )

    def may_hold_tests(self, path: str, workspace: Workspace) -> bool:
        return _TEST_PATH.search(path) is not None

    def read(self, path: str, workspace: Workspace) -> TestFile | None:
        from speclint.languages.ruby.reader import read

        return read(path, workspace)

    def syntax_faults(self, source: Source) -> tuple[int, ...]:
        return (len(damage(source, parser("ruby").parse(source.data + b"\n").root_node)),)

    def production_code(self, workspace: Workspace) -> ProductionCode:
        return RubyCode(workspace.view)

    def suite_setup(self, path: str, workspace: Workspace) -> SuiteSetup:
        return RubySetup(workspace.view, path)

    def whole_definition(self, span: Span) -> Span:
        """Returns the span with the bodies of the heredocs that its last line opens."""
        data, end = span.source.data, span.end_byte
        last_line = max(data.rfind(b"\n", 0, max(end - 1, 0)), span.start_byte)
        for opener in _HEREDOC.finditer(data, last_line, span.end_byte):
            name = re.escape(opener[2] or opener[3])
            closer = re.compile(rb"\n[ \t]*" + name + rb"$", re.MULTILINE).search(data, end)
            end = closer.end() if closer else end
        return Span(span.source, span.start_byte, end)
