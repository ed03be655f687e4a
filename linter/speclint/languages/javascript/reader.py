"""Reads a JavaScript or TypeScript test file."""

from collections.abc import Sequence

from speclint.interpret import syntax
from speclint.languages.javascript.modules import Project
from speclint.languages.javascript.runner.collection import MAY_DECLARE, Collector
from speclint.languages.javascript.runner.discovery import is_named_as_test
from speclint.languages.javascript.syntax.parsing import parse
from speclint.languages.tiers import tier_of
from speclint.model.errors import PassedOverError
from speclint.model.source import Source, Span
from speclint.model.tests import TestFile
from speclint.workspace import Workspace

_LONGEST_MEAN_LINE = 1000


def read(path: str, workspace: Workspace) -> TestFile | None:
    is_named = is_named_as_test(path)
    source = workspace.view.source(path) if is_named else workspace.view.optional_source(path)
    if source is None or not (is_named or MAY_DECLARE.search(source.data)):
        return None
    if _is_minified(source):
        if is_named:
            raise PassedOverError("that are minified")
        return None
    parsed = parse(source)
    project = Project(parsed, workspace)

    def comments(of: Source) -> Sequence[Span]:
        module = project.load(of.path)
        return syntax.comments(of, module.parsed.root) if module else ()

    file = TestFile(
        source=source,
        damage=parsed.damage,
        comments=comments,
        vocabulary=workspace.vocabulary,
        tier=tier_of(path, workspace.settings),
        broken_helpers=project.broken,
        on_close=project.close,
    )
    Collector(file, project.module).collect()
    if not (is_named or file.tests):
        return None
    if parsed.damage and project.uses_flow(source):
        raise PassedOverError("with Flow's types, which speclint does not read")
    return file


def _is_minified(source: Source) -> bool:
    size = len(source.data)
    return size > 10 * _LONGEST_MEAN_LINE and size > _LONGEST_MEAN_LINE * source.line_count
