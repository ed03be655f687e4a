"""Masks secrets before text leaves the machine.

This finds them in any text, by their shape or by the name that they follow. `secret_flow.py` finds
those that reach such a name through variables, helpers and stubs.
"""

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
    | ://[^\s:/"']{0,100}:(?![#$]?\{[\w.]+\}@|\d+[/?])([^\s"']{3,200})@(?=[\w\[#${])
    | \b(?:Bearer|Basic)\ (?=[\w.~+/-]{0,200}[\d=])([\w.~+/-]{12,}=*)
    """,
    re.VERBOSE | re.DOTALL,
)
_STEM = (
    r"(?:passw(?:or)?d|pass_?phrase|passcode|pwd|[_-](?:pass|pw)(?![a-z])|secret|token(?!i[sz])"
    r"|credential|authorization|(?:api|access|private|auth|signing|encryption|master)[_-]?key)"
)
_MENTIONS_SECRET = re.compile(_STEM + r"|auth(?![a-z])", re.IGNORECASE)
# `api_token` holds a secret. `token_url` only may.
_NAMES_SECRET = re.compile(
    _STEM + r"(?:s|[_-]?(?:key|base|confirmation|value|string|\d+))*[=!]?$", re.IGNORECASE
)
_STRING = (
    r"""[brfu]{0,2}(?:"{3}.{1,500}?"{3}|"(?:\\.|[^"\\\n]){0,500}"|'(?:\\.|[^'\\\n]){0,500}')"""
)
# A name, then only what may hand it a value, on any number of lines, then that value.
_NAMED_STRING = re.compile(
    rf"""(?=(?P<name>{_STEM}[\w-]{{0,30}}+)(?P<quoted>["']?)
    (?P<link>(?::[\ \w.\[\]|]{{1,60}}(?==)|[\s()\[\]{{}}=:>,|.\\]
      |(?:do|return|and_return|returns|return_value|default|with|to|eq|toBe|toEqual)\b){{1,200}}+)
    (?P<strings>{_STRING}(?:[\s+\\]*{_STRING})*))""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_GIVES = re.compile(r"(?<!=)=(?!=)|[:{]|\b(?:do|\w*return\w*)\b")
# `NAME=…` in a shell line or a query string, `--name …`, and `name: …` in YAML
_NAMED_WORD = re.compile(
    rf"""({_STEM}[\w-]{{0,30}})(=|:?\ )([^\s&"'`(),;$<{{\[][^\s&"'`(),;]{{3,500}}+)(?!\()""",
    re.IGNORECASE,
)
_LONG_WORD = re.compile(r"[A-Za-z0-9+/_-]{32,}=*")
_BEFORE_ELLIPSIS = re.compile(r"[^\n…]{4,80}(?=…)")
_SCHEME = re.compile(r"^(?:Bearer|Basic|Token)(?: |$)")
_PLACEHOLDER = re.compile(r"\$\w+|<.*>|\W*|.*(?:[#$]\{|\{\{).*|.*\{[\w.]+\}.*", re.DOTALL)
_WORDS = re.compile(
    r"/?(?:[a-z]{1,14}|[A-Z]{1,14}|[A-Z][a-z]{1,14})(?:[-_.:/@]+[A-Za-z][a-z]{0,14}|_[A-Z]+)*/?"
    r"|https?://[^?]*|.*\s.*",
    re.DOTALL,
)


def mentions_secret(name: str) -> bool:
    return _MENTIONS_SECRET.search(name) is not None


def names_secret(name: str) -> bool:
    return _NAMES_SECRET.search(name) is not None


def secrets_among(values: Iterable[str], certain: bool) -> Iterator[str]:
    """The strings to mask. Unless they are `certain` to be credentials, plain words are kept."""
    for value in (_SCHEME.sub("", value) for value in values):
        is_stand_in = _PLACEHOLDER.fullmatch(value) or _NAMES_SECRET.fullmatch(value)
        is_odd = len(value) > 5 and not _WORDS.fullmatch(value)
        if len(value) > 3 and (certain or is_odd) and not is_stand_in:
            yield value


def quoted_in(code: str) -> list[str]:
    """The content of each string literal, as it is spelt."""
    literals = re.findall(_STRING, code, re.DOTALL)
    return [re.sub(r"""(?s)^\w*("{3}|["'])(.*)\1$""", r"\2", text).strip() for text in literals]


def secrets_in(texts: Iterable[str], known: Iterable[str] = ()) -> list[str]:
    """Each once: those of each text in turn, and then the `known` ones."""
    found = [secret for text in texts for secret in _secrets(text)]
    return list(dict.fromkeys([*found, *known]))


def masker(texts: Iterable[str], known: Iterable[str] = ()) -> Callable[[str], str]:
    """A function that hides these texts' secrets, and the `known` ones, wherever they occur.

    Equal secrets get equal masks.
    """
    masks = {secret: f"[SECRET-{n}]" for n, secret in enumerate(secrets_in(texts, known), 1)}
    if not masks:
        return lambda text: text
    anywhere = re.compile("|".join(map(_occurrence, sorted(masks, key=len, reverse=True))))

    def mask_start(match: re.Match[str]) -> str:
        """A message that quotes code may cut it short in the middle of a secret."""
        shown = match[0]
        for at in range(len(shown) - 3):
            if secret := next((s for s in masks if s.startswith(shown[at:])), None):
                return shown[:at] + masks[secret]
        return shown

    def mask(text: str) -> str:
        text = anywhere.sub(lambda match: masks[match[0]], text)
        return _BEFORE_ELLIPSIS.sub(mask_start, text) if "…" in text else text

    return mask


def _occurrence(secret: str) -> str:
    """A pattern for the secret. A password such as `test` must leave names and prose alone."""
    spelt = re.escape(secret)
    if len(secret) > 11:
        return spelt
    if secret.isalpha() and _WORDS.fullmatch(secret):
        places = (
            rf"""(?<=["'`=]{spelt})\b""",  # at the start of a string or a value
            rf"""(?<=\w {spelt})(?=["'])""",  # at the end of a string
            rf"(?<=:{spelt})(?=@)",  # in a URL
            rf"(?<=[\s]{{2}}{spelt})(?=\n|\Z)",  # alone on a line, as in a heredoc
            rf"(?<=[\[ ]{spelt})(?=(?: \w+)*\])",  # in a list of bare words
        )
        return f"{spelt}(?:{'|'.join(places)})"
    return rf"{spelt}(?<![^\W_]{spelt})(?![^\W_])"


@lru_cache(maxsize=1024)  # many questions share an excerpt, and it may be a whole file
def _secrets(text: str) -> tuple[str, ...]:
    shaped = (match[match.lastindex or 0].strip() for match in _KNOWN_SHAPES.finditer(text))
    named = _named(text) if mentions_secret(text) else ()
    return tuple(filter(None, (*shaped, *named, *filter(_is_random, _LONG_WORD.findall(text)))))


def _named(text: str) -> Iterator[str]:
    for match in _NAMED_STRING.finditer(text):
        name, link = match["name"], match["link"]
        if match["strings"].startswith('"""') and link.rstrip().endswith(":"):
            continue  # a docstring
        # `setenv("API_TOKEN", "…")` gives it a value, and `login(token, "…")` does not.
        is_argument = "," in link
        gives = bool(_GIVES.search(link)) or (is_argument and name.isupper())
        if match["quoted"] if is_argument else gives or re.search(r"==|\w", link):
            certain = gives and names_secret(name)
            yield from secrets_among(quoted_in(match["strings"]), certain)
    for name, link, word in _NAMED_WORD.findall(text):
        is_variable = link == "=" and name.isupper() and names_secret(name)
        is_code = re.fullmatch(r"[@:]?[a-z]+\d*(?:[_.]\w+)+\W*|.*\[.*", word)
        if is_variable or (_has_digit(word) and not is_code):
            yield from secrets_among([word], is_variable)


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word)) and any(map(str.isalpha, word))


def _is_random(word: str) -> bool:
    """Keys switch between digits, capitals and small letters far more often than names do."""
    if re.fullmatch(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}", word):
        return False
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", word)
    return len(runs) > len(word) * 0.3 and sum(run.isdigit() for run in runs) > 1
