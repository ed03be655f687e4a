"""How a command tells `speclint judge export|import|prune` what it would ask.

Each command that asks has a function from a QuestionScope to what is Gathered.
"""

from collections.abc import Sequence
from typing import NamedTuple

from speclint.config.options import Options
from speclint.engine.run import Run
from speclint.engine.since import Since
from speclint.fs.git import GitChanges
from speclint.fs.symlinks import is_at_or_below
from speclint.model.results import FileResult, Problem, Question


class QuestionScope(NamedTuple):
    root: str
    paths: Sequence[str]  # as the user typed them; the root, if none was given
    options: Options
    # For `import` and `prune`: also what only a flag or a rule that is not selected would ask.
    everything: bool = False
    whole_files: bool = False  # as for `audit --judge-whole-files`
    spec: str = ""  # as for `skill spec --spec`
    changes: GitChanges | None = None  # for `--since`

    def narrow(self, done: Run, results: Sequence[FileResult]) -> Sequence[FileResult]:
        """What `--since` leaves of a run's results."""
        return Since(self.changes, done).narrow(results) if self.changes else results

    def has_changed(self, path: str) -> bool:
        """Whether `--since` leaves a file, or anything in a folder."""
        if self.changes is None:
            return True
        return any(is_at_or_below(changed, path) for changed in self.changes.paths)


class Gathered(NamedTuple):
    """Answered questions too. Paths that hold nothing for the command give none, and no error."""

    questions: Sequence[Question] = ()  # one about shared code may be here several times
    problems: Sequence[Problem] = ()  # what could not be read; `prune` then drops nothing
    # The start of keys that `prune` must keep, for questions that take a flag's value to list.
    key_prefixes: Sequence[str] = ()
    notes: Sequence[str] = ()  # on what was passed over
