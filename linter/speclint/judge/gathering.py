"""How a command tells `speclint judge export|import|prune` what it would ask.

The command's module has a function `questions(scope: Scope) -> Gathered`, and is named in
`workflows/gathering.py`.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from speclint.model.results import Problem, Question

if TYPE_CHECKING:
    from speclint.config.options import Options


class Scope(NamedTuple):
    root: str
    paths: Sequence[str]  # as the user typed them; the root, if none was given
    options: "Options"
    # For `import` and `prune`: also what only a flag or a rule that is not selected would ask.
    everything: bool = False
    whole_files: bool = False  # as for `audit --judge-whole-files`
    spec: str = ""  # as for `skill spec --spec`


class Gathered(NamedTuple):
    """Answered questions too. Paths that hold nothing for the command give none, and no error."""

    questions: Sequence[Question] = ()
    problems: Sequence[Problem] = ()  # what could not be read; `prune` then drops nothing
    # The start of keys that `prune` must keep, for questions that take a flag's value to list.
    key_prefixes: Sequence[str] = ()
