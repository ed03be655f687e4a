"""A Python test file, resolved."""

from collections.abc import Sequence
from functools import partial

from speclint.interpret import syntax
from speclint.languages.python.lookup import definition_of
from speclint.languages.python.project import ModuleLoader
from speclint.languages.python.runner.collection import PythonCollector
from speclint.languages.tiers import tier_of
from speclint.model.source import Source, Span
from speclint.model.tests import TestFile
from speclint.workspace import Workspace


def read(path: str, workspace: Workspace) -> TestFile | None:
    project = ModuleLoader(path, workspace)
    parsed = project.module.parsed

    def comments(source: Source) -> Sequence[Span]:
        module = project.load(source.path)
        return syntax.comments(source, module.parsed.root) if module else ()

    file = TestFile(
        source=parsed.source,
        damage=parsed.damage,
        comments=comments,
        vocabulary=workspace.vocabulary,
        tier=tier_of(path, workspace.settings),
        definition_of=partial(definition_of, project),
        broken_helpers=project.broken,
        on_close=project.close,
    )
    collector = PythonCollector(project, file)
    collector.runner.fixtures.conftests  # noqa: B018 (pytest loads each, so none may be broken)
    collector.collect()
    # Broken code can hide every test: in the file itself, or in the class that they come from.
    may_hide_tests = collector.by_pytest or b"TestCase" in parsed.source.data
    is_broken = file.damage or project.broken
    return file if file.tests or file.omissions or (may_hide_tests and is_broken) else None
