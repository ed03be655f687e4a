"""The keys of a config file, and the values that each takes."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from speclint.config.catalog import Catalog
from speclint.model.errors import SpeclintError, did_you_mean
from speclint.model.settings import DEFAULT_MAX_COST, HouseRule
from speclint.model.verdicts import SEVERITIES
from speclint.model.vocabulary import BUILT_IN

CONFIG_VERSION = 1
SLUG = r"[a-z][a-z0-9]*(-[a-z0-9]+)*"

# Takes a value and its dotted key; gives the value as `Settings` holds it.
Check = Callable[[Any, str], Any]

_NOT_FOR_A_REPOSITORY = {
    "enabled": "pass --judge",
    "enable": "pass --judge",
    "yes": "pass --yes",
    **dict.fromkeys(
        ("provider", "endpoint", "base-url", "url", "api-key", "price", "prices", "pricing"),
        "set it on the command line or in the environment",
    ),
}

_SELECTING = ("select", "extend-select", "ignore")
# Not tables, so in TOML each belongs to whichever table is above it.
TOP_LEVEL_KEYS = (
    *_SELECTING,
    *("include", "extend-include", "exclude", "extend-exclude", "force-exclude"),
    *("respect-gitignore", "fail-on", "extend", "plugins", "version"),
)


class MisplacedKeyError(SpeclintError):
    """The remedy depends on the kind of file, so `config.blaming` adds it."""

    def __init__(self, name: str, table: str) -> None:
        super().__init__(f"`{name}` is a top-level key, but here it is inside `{table}`")


def validate(table: Mapping[str, Any]) -> dict[str, Any]:
    _check_version(table.get("version", CONFIG_VERSION))
    judge = table.get("judge", {})
    if judge is True:
        raise SpeclintError("a config cannot turn the judge on: pass --judge")
    for key in judge if isinstance(judge, dict) else ():
        if remedy := _NOT_FOR_A_REPOSITORY.get(key.replace("_", "-")):
            raise SpeclintError(f"a config cannot set `judge.{key}`: {remedy}")
    if "tool" in table:
        raise SpeclintError("only pyproject.toml has `[tool.speclint]`: put the keys at the top")
    checked: dict[str, Any] = _CONFIG(table, "")
    return checked


def option_check(default: object) -> Check:
    """The check for a rule's option, going by its default."""
    checks: dict[type, Check] = {bool: _flag, int: _whole(0), float: _amount, str: _text}
    return checks.get(type(default), _texts)


def unknown(what: str, word: str, choices: Iterable[str], key: str = "") -> SpeclintError:
    choices = list(choices)
    hint = did_you_mean(word, choices)
    if not hint and 0 < len(choices) <= 25:
        hint = f" Choose from {', '.join(choices)}."
    hint = hint or did_you_mean(word, choices, cutoff=0)
    return SpeclintError(f"unknown {what} `{word}`{f' in `{key}`' if key else ''}.{hint}")


def _check_version(version: object) -> None:
    if _whole(1)(version, "version") > CONFIG_VERSION:
        raise SpeclintError(
            f"this config has version {version}, and this speclint reads version "
            f"{CONFIG_VERSION}; upgrade speclint"
        )


def _kind(expected: str, accepts: Callable[[Any], bool]) -> Check:
    def check(value: Any, key: str) -> Any:
        if not accepts(value):
            given = str(value).lower() if isinstance(value, bool) else repr(value)
            raise SpeclintError(f"`{key}` must be {expected}, not {given[:60]}")
        return tuple(value) if isinstance(value, list) else value

    return check


_flag = _kind("true or false", lambda value: isinstance(value, bool))
_text = _kind("a string", lambda value: isinstance(value, str))
_words = _kind("a string with words in it", lambda v: isinstance(v, str) and bool(v.strip()))
_texts = _kind(
    "a list of strings", lambda v: isinstance(v, list) and all(isinstance(item, str) for item in v)
)
_amount = _kind("a number, 0 or more", lambda v: type(v) in (int, float) and 0 <= v < float("inf"))
_table = _kind("a table", lambda value: isinstance(value, dict))
_slug = _kind(
    "lower-case words joined by hyphens",
    lambda value: isinstance(value, str) and bool(re.fullmatch(SLUG, value)),
)


def _whole(least: int) -> Check:
    return _kind(f"a whole number, {least} or more", lambda v: type(v) is int and v >= least)


def _one_of(*choices: str) -> Check:
    def check(value: Any, key: str) -> Any:
        if _text(value, key) not in choices:
            raise unknown("value", value, choices, key)
        return value

    return check


def _some_of(*choices: str) -> Check:
    return lambda value, key: tuple(_one_of(*choices)(word, key) for word in _texts(value, key))


def _mapping(each: Check) -> Check:
    def check(value: Any, key: str) -> dict[str, Any]:
        for name, item in _table(value, key).items():
            if name in TOP_LEVEL_KEYS and not (
                key == "per-file-ignores" and _is_folder(name, item)
            ):
                raise MisplacedKeyError(name, key)
        return {name: each(item, f"{key}.{name}") for name, item in value.items()}

    return check


def _is_folder(name: str, value: Any) -> bool:
    """`plugins = ["smell"]` in `[per-file-ignores]` is about a folder of that name."""
    selectors = Catalog().selectors()
    return name not in _SELECTING and isinstance(value, list) and any(v in selectors for v in value)


def _fields(checks: Mapping[str, Check]) -> Check:
    def check(value: Any, key: str) -> dict[str, Any]:
        for name in _table(value, key):
            if name not in checks and name in TOP_LEVEL_KEYS:
                raise MisplacedKeyError(name, key)
            if name not in checks:
                raise unknown("key", name, checks, key)
        prefix = f"{key}." if key else ""
        return {name: checks[name](item, prefix + name) for name, item in value.items()}

    return check


def _vocabulary(value: Any, key: str) -> Any:
    return _fields(dict.fromkeys(BUILT_IN, _texts))(value, key)


def _cap(value: Any, key: str) -> Any:
    if _amount(value, key) > DEFAULT_MAX_COST:
        raise SpeclintError(
            f"a config can lower `{key}`, but not raise it above {DEFAULT_MAX_COST:g}: "
            "pass --max-cost"
        )
    return value


def _regex(value: Any, key: str) -> Any:
    try:
        re.compile(_text(value, key))
    except (re.error, OverflowError, RecursionError) as error:
        raise SpeclintError(f"`{key}` is not a valid regular expression: {error}") from None
    return value


def _house_rules(value: Any, key: str) -> tuple[HouseRule, ...]:
    rules: list[HouseRule] = []
    for table in _kind(f"a list of `[[{key}]]` tables", lambda v: isinstance(v, list))(value, key):
        fields = _HOUSE_RULE(table, key)
        for name in ("slug", "applies-to", "question"):
            if name not in fields:
                which = f"house rule `{fields['slug']}`" if "slug" in fields else "a house rule"
                raise SpeclintError(f"{which} needs `{name}`")
        if any(rule.slug == fields["slug"] for rule in rules):
            raise SpeclintError(f"two house rules have the slug `{fields['slug']}`")
        rules.append(HouseRule(**as_fields(fields)))
    return tuple(rules)


def as_fields(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key.replace("-", "_"): value for key, value in table.items()}


_severity = _one_of(*SEVERITIES)
_HOUSE_RULE = _fields(
    {
        "slug": _slug,
        "applies-to": _one_of("test", "file", "skill"),
        "question": _words,
        "paths": _texts,
        "matches": _regex,
        "message": _text,
        "help": _text,
        "severity": _severity,
        "version": _whole(1),
    }
)
_CONFIG = _fields(
    {
        "version": _whole(1),
        "extend": _words,
        "select": _texts,
        "extend-select": _texts,
        "ignore": _texts,
        "per-file-ignores": _mapping(_texts),
        "include": _texts,
        "extend-include": _texts,
        "exclude": _texts,
        "extend-exclude": _texts,
        "respect-gitignore": _flag,
        "force-exclude": _flag,
        "fail-on": _one_of("undecided", *SEVERITIES),
        "severity": _mapping(_severity),
        "rules": _mapping(_table),
        "vocabulary": _vocabulary,
        "tiers": _fields({"unit": _texts, "integration": _texts}),
        "skills": _fields(
            {
                "hosts": _some_of("claude-code", "codex", "spec"),
                "always-on": _texts,
                "paths": _texts,
                "framework": _text,
            }
        ),
        "judge": _fields({"model": _words, "max-cost": _cap, "concurrency": _whole(1)}),
        "house-rules": _house_rules,
        "plugins": _texts,
    }
)
