"""Masks strings that look like secrets, before they leave the machine."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

# Each pattern's one group is the secret.
_KNOWN_SHAPES = re.compile(
    r"""
      -----BEGIN[A-Z\ ]{0,30}PRIVATE\ KEY[A-Z\ ]{0,10}-----(.{16,8000}?)(?:-----END|\Z)
    | (?<![A-Za-z0-9])(
        (?:AKIA|ASIA|AGPA|AIDA|AROA)[A-Z0-9]{16}
      | (?:sk|rk|pk|whsec)_(?:live_|test_)?[A-Za-z0-9]{16,}
      | (?:sk|rk)_(?:live|test)_[A-Za-z0-9]{8,}
      | sk-[\w-]{20,}
      | (?:gh[pousr]|github_pat|npm|hf|dop_v1|shp(?:at|ss)|rubygems)_[A-Za-z0-9]{20,}\w*
      | (?:glpat|xox[abeprs]|xapp|pypi|GOCSPX)-[\w-]{16,}
      | AIza[\w-]{30,}
      | SG\.[\w-]{16,}\.[\w-]{16,}
      | eyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]*
      )
    | hooks\.slack\.com/services/([\w/]{16,})
    | ://[^\s:/@"']{0,100}:([^\s/@"'\#{}$]{3,200})@
    | \b(?:Bearer|Basic)\ (?=[\w.~+/-]{0,200}[\d=])([\w.~+/-]{12,}=*)
    """,
    re.VERBOSE | re.DOTALL,
)
_NAME = (
    r"(?:passw(?:or)?d|passphrase|pwd|secret|token|credential|(?:api|access|private|auth)[_-]?key)"
)
# `name = "…"`, `name: "…"`, `"name" => "…"`, `ENV["NAME"] = "…"`, `let(:name) { "…" }`
_NAMED_STRING = re.compile(
    _NAME + r"""[\w-]{0,30}["'\])]{0,2}\ {0,20}(?::\ ?str\ ?=|:=|=>|[=:,{])\s{0,40}[bruf]?"""
    r"""(["'])((?:(?!\1|\#?\{)\S){6,500})\1""",
    re.IGNORECASE,
)
# `NAME=…` in a shell line or a query string, and `name: …` in YAML
_NAMED_WORD = re.compile(
    _NAME + r"""[\w-]{0,30}(?:=|:\ )([\w+/@!%^*~-]{8,500}=*)(?=[\s&"'`]|\Z)""", re.IGNORECASE
)
_LONG_WORD = re.compile(r"[A-Za-z0-9+/_-]{32,}=*")


def secrets_in(texts: Iterable[str]) -> list[str]:
    """Each once, in order of appearance."""
    return list(dict.fromkeys(secret for text in texts for secret in _found(text)))


def masker(texts: Iterable[str]) -> Callable[[str], str]:
    """Hides these texts' secrets wherever they occur. Equal secrets get equal masks."""
    masks = {secret: f"[SECRET-{n}]" for n, secret in enumerate(secrets_in(texts), 1)}
    if not masks:
        return lambda text: text
    # A short password such as `test` must not eat into the words around it.
    patterns = (
        re.escape(secret) if len(secret) > 11 else rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])"
        for secret in sorted(masks, key=len, reverse=True)
    )
    anywhere = re.compile("|".join(patterns))
    return lambda text: anywhere.sub(lambda match: masks[match[0]], text)


@lru_cache(maxsize=256)
def _found(text: str) -> tuple[str, ...]:
    """Many questions share an excerpt, and it may be a whole file."""
    return tuple(_secrets(text))


def _secrets(text: str) -> Iterator[str]:
    for match in _KNOWN_SHAPES.finditer(text):
        yield match[match.lastindex or 0].strip() or match[0]
    for match in _NAMED_STRING.finditer(text):
        if not _is_plain(match[2]):
            yield match[2]
    for match in _NAMED_WORD.finditer(text):
        if re.search(r"\d\D", match[1]) and not _is_plain(match[1]):
            yield match[1]
    yield from filter(_is_random, _LONG_WORD.findall(text))


def _is_plain(value: str) -> bool:
    """A placeholder such as `wrong-password`, a path or an address: the judge needs to read it."""
    words = r"(?:[a-z]{1,14}|[A-Z]{1,14}|[A-Z][a-z]{1,14})(?:[-_.:/@]+[A-Za-z][a-z]{0,14}|_[A-Z]+)*"
    return bool(re.fullmatch(rf"/?{words}/?|https?://[^?]*|\$\w+|<.*>|\W*", value))


def _is_random(word: str) -> bool:
    """Keys switch between digits, capitals and small letters far more often than names do."""
    if re.fullmatch(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}", word):
        return False
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", word)
    return len(runs) > len(word) * 0.3 and sum(run.isdigit() for run in runs) > 1
