"""Keeps a repository's text from acting as markup or as a command, wherever it is printed."""

import os
import re
from typing import IO, Any

# Controls, line separators, direction overrides, surrogates and non-characters.
_HIDDEN = "\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff"
_NAMED = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;"}
# One class comes first, so that a search skips plain text quickly. Some marks count only in places.
_MARKUP = (
    r"[-+#=:_.)\\`*\[\]~$&<>|]"
    r"(?:(?<![-+#=:_.)])|(?<=^[-+#=:])|(?<=\d[.)])(?= )|(?<=_)(?:(?<![^\W_]_)|(?![^\W_])))"
)
_MAY_BE_MARKUP = frozenset("\\`*[]~$&<>|_.)@")
_STYLES = {"bold": "1", "dim": "2", "red": "1;31", "green": "1;32", "yellow": "1;33"}
_STYLES |= {"blue": "1;34", "cyan": "1;36"}


def visible(text: str) -> str:
    """One line, with each character that does not print spelt as an escape."""
    return text if text.isprintable() else re.sub(f"[{_HIDDEN}]", _spell, text)


def terminal(text: str) -> str:
    """One line for a terminal or a CI log, which obeys `::name::` and `##[name]`."""
    text = visible(text)
    if "##" in text or "::" in text:
        return re.sub(r"(##(?:vso)?(?=\[)|^\s*(?=::[\w-]+(?:::| .*::)))", r"\1\\", text)
    return text


def markdown(text: str) -> str:
    """Inline text, also for a table cell. What is between backticks is still shown as code."""
    if "`" not in text:
        return _prose(visible(text))
    parts = re.split(r"`(?<!``)([^`]+)`(?!`)", visible(text))
    return "".join(markdown_code(part) if n % 2 else _prose(part) for n, part in enumerate(parts))


def markdown_code(text: str) -> str:
    text = visible(text)
    if text and not ("`" in text or "<" in text or "|" in text or "##" in text):
        return f"`{text}`"
    return f"<code>{_prose(text)}</code>"


def one_line(text: str, width: int = 200) -> str:
    text = " ".join(text[: width * 20].split())
    return text if len(text) <= width else text[: width - 1] + "…"


def plural(count: int, noun: str) -> str:
    ending = "es" if noun.endswith(("x", "s")) else "s"
    return f"{count:,} {noun}{'' if count == 1 else ending}"


def width(text: str) -> int:
    """The cells that printable text takes in a terminal."""
    if text.isascii():
        return len(text)
    from unicodedata import category, east_asian_width

    return sum(
        2 if east_asian_width(char) in "WF" else 1
        for char in text
        if category(char) not in ("Mn", "Me", "Cf")
    )


def wants_colour(stream: IO[Any]) -> bool:
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb" and stream.isatty()


def paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour and text else text


def _spell(match: re.Match[str]) -> str:
    code = ord(match[0])
    return _NAMED.get(match[0]) or (f"\\x{code:02x}" if code < 256 else f"\\u{code:04x}")


def _prose(text: str) -> str:
    if _MAY_BE_MARKUP.isdisjoint(text) and not text.startswith(("-", "+", "#", "=", ":")):
        return text
    escaped = re.sub(_MARKUP, lambda match: _ENTITIES.get(match[0], f"\\{match[0]}"), text)
    # A forge would notify whoever is called `@name`; the empty comment hides it.
    return re.sub(r"(?<!\w)@(?=\w)", "@<!---->", escaped) if "@" in escaped else escaped
