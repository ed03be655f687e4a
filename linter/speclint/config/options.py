"""What a command asks of the engine."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from speclint.model.collector import DataCollector, QuestionBuilder


class Options(NamedTuple):
    """The flags that every command shares. They win over any config file."""

    config: tuple[str, ...] = ()  # at most one file, and any number of `key = value` in TOML
    isolated: bool = False
    select: tuple[str, ...] | None = None
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    # A command's own selectors. They replace the config's `select`, but every `ignore` still holds.
    rules: tuple[str, ...] | None = None
    every_rule: bool = False  # whatever any selector says, and with no rule yielding to another
    every_file: bool = False  # also those that the test runner's settings leave out
    exclude: tuple[str, ...] | None = None
    extend_exclude: tuple[str, ...] = ()
    force_exclude: bool | None = None
    respect_gitignore: bool | None = None
    allow_plugins: bool = False
    no_cache: bool = False
    cache_dir: str = ""
    jobs: int = 0  # 0 suits the number of workers to the amount of work
    holds: str = ""  # "tests" or "skills", to leave out the other kind


class Job(NamedTuple):
    """What a command wants to know about each file, beyond its findings."""

    questions: QuestionBuilder | None = None  # gives each undecided case its key and excerpts
    outcomes: Sequence[str] = ()  # selectors of the rules whose passes and n/a are wanted too
    collector: DataCollector[Any] | None = None
    extents: bool = False  # the lines that each test and skill is made of
