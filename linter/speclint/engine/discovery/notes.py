"""Notes on paths that gave nothing to check, which would otherwise look clean."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from speclint.config.files import shown
from speclint.config.project import Project
from speclint.config.root import relative, resolve
from speclint.engine.discovery.walk import Discovery
from speclint.fs.symlinks import is_at_or_below
from speclint.fs.view import View
from speclint.languages.census import is_named_as_test
from speclint.model.results import FileResult

_ODD_SPACE = r"[\xa0\u1680\u2000-\u200b\u202f\u205f\u3000]"
_MOST_NAMED = 3


def notes_on(
    discovery: Discovery,
    project: Project,
    view: View,
    results: Sequence[FileResult],
    absent: Sequence[str],
) -> Iterator[str]:
    """The notes for standard error. `absent` are the files outside a sparse checkout."""
    yield from discovery.notes
    if absent:
        yield f"files outside the sparse checkout were not read, such as {absent[0]}"
    for folder in sorted(discovery.checkouts) if view.kind(".git") != "missing" else ():
        name = shown(view.absolute(folder))
        yield f"{name}: passed over, since it is a repository of its own; name it to check it"
    for scope in project.scopes:
        yield from scope.notes()
    yield from _on_empty_files(results, view)
    holds, checked = project.options.holds, {result.path for result in results}
    for given, targets in discovery.found.items():
        if given in discovery.left_out or any(target.path in checked for target in targets):
            continue
        path = relative(resolve(given), project.root)
        if reason := discovery.passed_over.get(path):
            yield f"{given}: skipped, since it is {reason}"
        elif not os.path.isdir(given):
            kind = {"tests": "not a test", "skills": "not a skill"}.get(holds)
            yield f"{given}: skipped, since it is {kind or 'neither a test nor a skill'}"
        elif not any(
            is_at_or_below(p, path) for p in (*discovery.passed_over, *discovery.checkouts)
        ):
            yield f"{given}: no {holds or 'tests or skills'} found, so there is nothing to check"


def _on_empty_files(results: Iterable[FileResult], view: View) -> Iterator[str]:
    """One note for them all, but for a file in which the likely cause can be seen."""
    plain = []
    for result in results:
        is_empty = not (result.tests or result.skill or result.problem or result.broken_helpers)
        if not is_empty or result.is_plugin_file or not is_named_as_test(result.path):
            continue
        name, source = shown(view.absolute(result.path)), view.optional_source(result.path)
        text = source.data.decode(errors="replace") if source else ""
        if space := re.search(_ODD_SPACE, text):
            line = text.count("\n", 0, space.start()) + 1
            cause = f"line {line} has U+{ord(space[0]):04X}, which is not a space in code"
            yield f"{name}: it holds no test; {cause}"
        elif not result.findings:
            plain.append(name)
    if len(plain) == 1:
        yield f"{plain[0]}: it holds no test that speclint can see"
    elif plain:
        rest = f" and {len(plain) - _MOST_NAMED:,} more" if len(plain) > _MOST_NAMED else ""
        named = ", ".join(plain[:_MOST_NAMED])
        yield f"{len(plain):,} files hold no test that speclint can see: {named}{rest}"
