"""What the suite holds, and whether the audit saw enough of it."""

from speclint.commands.audit.collector import AUDITED
from speclint.engine.assemble import written_tests
from speclint.fs.view import View
from speclint.languages.census import lines_of_tests
from speclint.model.audit import Entry
from speclint.model.errors import UnreadableError
from speclint.model.results import FileResult
from speclint.model.source import Source


def entry_for(result: FileResult, view: View) -> Entry:
    """Tests that the parser could not list are counted from the file's text."""
    audited = AUDITED.of(result)
    if audited is None:
        source = _source_of(result.path, view)
        if source is None:  # nothing is known of it, and it must still weigh against the gate
            return Entry(result.path, 0, 1, 0)
        return Entry(result.path, len(source.text), len(lines_of_tests(source)), 0)
    tests = written_tests(result)
    return Entry(
        path=result.path,
        characters=audited.characters,
        tests=max(len(tests), audited.scanned),
        summarised=sum(test.state != "unparsed" for test in tests),
        frameworks=tuple(sorted({test.framework for test in result.tests})),
        tier=audited.tier,
    )


def _source_of(path: str, view: View) -> Source | None:
    """Even a file in no valid encoding has tests to count."""
    try:
        return view.optional_source(path) or Source(
            path, view.read(path).decode(errors="replace").encode()
        )
    except UnreadableError:
        return None
