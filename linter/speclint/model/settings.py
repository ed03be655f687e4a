"""The resolved configuration for one file."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from speclint.model.verdicts import FailOn, Severity

DEFAULT_MAX_COST = 5.0  # dollars; only the command line can allow more
_EMPTY: Mapping[str, Any] = MappingProxyType({})


class SkillSettings(NamedTuple):
    """`[skills]`. Paths are relative to the project root."""

    hosts: tuple[str, ...] = ()  # of claude-code, codex and spec; empty means any of them
    always_on: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    framework: str = ""  # the folder that holds catalog.yaml


class JudgeSettings(NamedTuple):
    """`[judge]`. A repository can lower the cap, but never raise it or turn the judge on."""

    model: str = ""
    max_cost: float | None = None
    concurrency: int | None = None


class HouseRule(NamedTuple):
    """`[[house-rules]]`: a question in plain words, which the judge answers."""

    slug: str
    applies_to: str  # test, file or skill
    question: str
    paths: tuple[str, ...] = ()
    matches: str = ""
    message: str = ""
    help: str = ""
    severity: Severity = "warning"
    version: int = 1


class Settings(NamedTuple):
    """Patterns are as in `.gitignore`, and relative to the project root."""

    select: tuple[str, ...] | None = None  # None is the default set
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    per_file_ignores: Mapping[str, tuple[str, ...]] = _EMPTY
    include: tuple[str, ...] = ()
    extend_include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    respect_gitignore: bool = True
    force_exclude: bool = False
    fail_on: FailOn = "warning"
    severity: Mapping[str, Severity] = _EMPTY
    rules: Mapping[str, Mapping[str, Any]] = _EMPTY
    vocabulary: Mapping[str, tuple[str, ...]] = _EMPTY
    tiers: Mapping[str, tuple[str, ...]] = _EMPTY  # `unit` and `integration`, to patterns
    skills: SkillSettings = SkillSettings()
    judge: JudgeSettings = JudgeSettings()
    house_rules: tuple[HouseRule, ...] = ()
    plugins: tuple[str, ...] = ()
    one_smell_each: bool = True  # whether `Rule.yields_to` holds
