"""A Python test file, resolved."""

from collections.abc import Sequence
from functools import partial

from speclint.interpret import syntax
from speclint.languages.python.lookup import definition_of
from speclint.languages.python.modules import Module
from speclint.languages.python.project import Project
from speclint.languages.python.runner.collection import Collector
from speclint.languages.python.runner.config import is_under

# Importing these registers the syntax that the tracer evaluates.
from speclint.languages.python.syntax import (
    calls,  # noqa: F401
    classes,  # noqa: F401
    statements,  # noqa: F401
)
from speclint.languages.tiers import tier_of
from speclint.model.source import Source, Span
from speclint.model.tests import TestFile
from speclint.workspace import Workspace


def read(path: str, workspace: Workspace) -> TestFile | None:
    project = Project(path, workspace)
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
        on_close=project.close,
    )
    collector = Collector(project, file)
    if any(_ignores(conftest, path) for conftest in collector.runner.fixtures.conftests):
        return None
    collector.collect()
    return file if file.tests or (collector.by_pytest and file.damage) else None


def _ignores(conftest: Module, path: str) -> bool:
    """Whether `collect_ignore` always names the file. What a condition adds is not counted."""
    patterns = []
    for name in ("collect_ignore", "collect_ignore_glob"):
        statement = conftest.symbols.get(name, [None])[0]
        if statement is not None and statement.parent == conftest.parsed.root:
            listed = conftest.run_definition(conftest.scope, name, statement)
            patterns += [one.string for one in listed.args if one.string and listed.form == "list"]
    return is_under(path, conftest.source.path.rpartition("/")[0], patterns)
