"""What a run examined. Whatever calls a finding fixed, or deletes a stored entry, asks this."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from speclint.fs import git
from speclint.fs.symlinks import is_at_or_below
from speclint.fs.view import View, folders_above
from speclint.languages.base import Language
from speclint.languages.census import is_named_as_test
from speclint.languages.registry import language_of
from speclint.model.results import FileResult, Problem


class Examined:
    """Which files were read in full, with all of their helpers, and under which rules."""

    def __init__(self, view: View, given: Sequence[str], results: Iterable[FileResult]) -> None:
        self._view = view
        self._given = given
        self._results = {result.path: result for result in results}

    def settled(self, results: Iterable[FileResult]) -> "Examined":
        """The same record, once the judge's answers have closed some of its questions."""
        return Examined(self._view, self._given, [*self._results.values(), *results])

    @property
    def gaps(self) -> list[Problem]:
        """The files below the given paths that may hold more than the run saw, each with why."""
        found = [Problem(path, self.gap_in(path)) for path in self._results]
        found += [Problem(path, "it is outside the sparse checkout") for path in self.absent]
        return [problem for problem in found if problem.message]

    def gap_in(self, path: str) -> str:
        """Why a file that the run read was not examined in full; empty if it was."""
        result = self._results[path]
        if gap := result.problem or result.gap:
            return gap
        missing = self._absent_by_language.get(language_of(path))
        return f"it may load {missing}, which is outside the sparse checkout" if missing else ""

    @property
    def absent(self) -> list[str]:
        """The source files and pages below the given paths that a sparse checkout leaves out."""
        return sorted(filter(self._covers, self._absent))

    def is_fixed(self, rule: str, path: str, test: str | None, finder: str = "") -> bool:
        """Whether the run shows that a finding which it did not report is gone.

        `finder` is the file whose check found it, if that is not `path`. `test` is the name of the
        test that it lay in: while its rule asks about that test, it is not fixed.
        """
        finder = finder or path
        result = self._results.get(finder)
        if result is None:
            # A folder has a result only if it could not be listed.
            was_listed = self._results.keys().isdisjoint(f or "." for f in folders_above(finder))
            is_missing = self._covers(finder) and self._view.kind(finder) == "missing"
            return was_listed and is_missing and finder not in self._absent
        if self.gap_in(finder) or path in self._absent:
            return False
        if result.ignored:
            return not result.passed_over and self._parses(finder)
        return rule in result.rules.split() and not _is_open(result, rule, path, test)

    def _covers(self, path: str) -> bool:
        return any(is_at_or_below(path, given) for given in self._given)

    def _parses(self, path: str) -> bool:
        """A file can seem to hold no test because it is broken."""
        source, language = self._view.optional_source(path), language_of(path)
        return source is not None and not (language and any(language.syntax_faults(source)))

    @cached_property
    def _absent(self) -> set[str]:
        """The tests, helpers and skills' pages that a sparse checkout leaves out."""
        paths = git.outside_sparse_checkout(self._view.root)
        wanted = (path for path in paths if _may_be_checked(path))
        return {path for path in wanted if self._view.kind(path) == "missing"}

    @cached_property
    def _absent_by_language(self) -> dict[Language | None, str]:
        """An absent file of each language, tests aside. Any may be a helper or a base class."""
        helpers = (path for path in self._absent if language_of(path))
        return {language_of(path): path for path in sorted(helpers) if not is_named_as_test(path)}


def _is_open(result: FileResult, rule: str, path: str, test: str | None) -> bool:
    """Whether the rule has a question there, or a fault that is set aside."""
    faults = (*result.set_aside, *(case.fault for case in result.undecided))
    for fault in (fault for fault in faults if fault.rule == rule):
        places = {(fault.location.path, fault.test.name if fault.test else "")}
        places |= {(affected.path, affected.name) for affected in fault.affects}
        if (path, test) in places:
            return True
    return False


def _may_be_checked(path: str) -> bool:
    return bool(language_of(path)) or path.lower().endswith(".md")
