"""Reads an RSpec or Minitest file."""

import re
from collections.abc import Sequence

from speclint.interpret import syntax
from speclint.languages.ruby.runner.collection import RubyCollector
from speclint.languages.ruby.runner.loading import why_never_loaded
from speclint.languages.ruby.runner.omissions import omissions_in
from speclint.languages.ruby.runner.outliner import outline_file
from speclint.languages.ruby.runner.support_code import library_for, suite_folder
from speclint.languages.ruby.scopes import Suite
from speclint.languages.ruby.syntax.parsing import parse
from speclint.languages.tiers import tier_of
from speclint.model.source import Source, Span
from speclint.model.tests import Framework, Omission, TestFile
from speclint.workspace import Workspace

_DECLARES_TESTS = re.compile(rb"describe|context|feature|example|\btest")
_LOADS_MINITEST = re.compile(rb"^\s*require .minitest/(autorun|spec)", re.MULTILINE)
_TYPES_BY_FOLDER = {
    **dict.fromkeys(("requests", "integration", "api", "apis"), "request"),
    **{f"{kind}s": kind for kind in ("controller", "model", "view", "helper", "job", "channel")},
    **{f"{kind}s": kind for kind in ("mailer", "feature", "component")},
    "system": "system",
    "routing": "routing",
}


def read(path: str, workspace: Workspace) -> TestFile | None:
    named_as_test = path.endswith(("_spec.rb", "_test.rb"))
    source = workspace.view.source(path) if named_as_test else workspace.view.optional_source(path)
    if source is None or not (named_as_test or _DECLARES_TESTS.search(source.data)):
        return None
    folder = suite_folder(workspace, path)
    minitest = _is_minitest(source, folder, workspace)
    file = outline_file(parse(source), workspace.vocabulary, minitest)
    is_template = "/templates/" in f"/{path}" and file.parsed.damage and b"<%" in source.data
    is_test_data = "/fixtures/" in path and not named_as_test  # no runner loads it
    if is_template or is_test_data or not (file.holds_tests or named_as_test):
        return None
    library = library_for(workspace, source, folder, minitest)

    def comments(of: Source) -> Sequence[Span]:
        holder = file if of.path == path else library.load(of.path)
        return syntax.comments(of, holder.parsed.root) if holder else ()

    document = TestFile(
        source=source,
        damage=file.parsed.damage,
        comments=comments,
        vocabulary=workspace.vocabulary,
        tier=tier_of(path, workspace.settings),
        broken_helpers={other: why for other, why in library.broken.items() if other != path},
        on_close=file.close,
    )
    below = path.removeprefix(f"{folder}/").partition("/")[0]
    framework: Framework = "minitest" if minitest else "rspec"
    suite = Suite(file, library, folder)
    RubyCollector(document, suite, framework, _TYPES_BY_FOLDER.get(below, "")).collect()
    if folder and not minitest and not named_as_test:
        runs = any(test.state == "runs" for test in document.tests)
        is_stray = runs and document.groups and path not in library.paths
        if is_stray and (why := why_never_loaded(workspace.view, path, folder)):
            document.omissions.append(Omission("unloaded", document.groups[0].header, why))
    elif folder and not document.damage:  # damage can move a method out of its class
        document.omissions += omissions_in(file.outline, workspace.view, folder, minitest)
    return document


def _is_minitest(source: Source, folder: str | None, workspace: Workspace) -> bool:
    path = source.path
    if b"RSpec." in source.data:
        return False
    if path.endswith("_test.rb") or (folder or "").rpartition("/")[2] == "test":
        return True

    def helper_loads_minitest() -> bool:
        helper = workspace.view.data(f"{folder}/spec_helper.rb")
        return bool(_LOADS_MINITEST.search(helper) and b"RSpec" not in helper)

    if b"minitest" in source.data and _LOADS_MINITEST.search(source.data):
        return True
    return bool(folder) and workspace.view.memo(("minitest", folder), helper_loads_minitest)
