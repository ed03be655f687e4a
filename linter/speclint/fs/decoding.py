"""Bytes as people save them, to text as readers expect it."""

import codecs
import re
from typing import NamedTuple

from speclint.model.errors import UnreadableError
from speclint.model.source import Source

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_CODING = rb"[ \t]*#[^\n]*?coding[ \t]*[:=][ \t]*([-\w.]+)"
_ASCII = "# a+b-c\\u0041.xn--\n"
# Ruby's names for encodings that Python spells otherwise.
_ALIASES = {"binary": "latin-1", "ascii-8bit": "latin-1", "windows-31j": "cp932"}


class TextFormat(NamedTuple):
    """What a language allows in its source files, beyond plain Unicode text."""

    # A pattern for what may come before an encoding comment; None if there can be no such comment.
    before_coding: bytes | None = None
    allows_nul: bool = False


PLAIN_TEXT = TextFormat()


def decode(path: str, data: bytes, text_format: TextFormat = PLAIN_TEXT) -> Source:
    mark, encoding = encoding_of(data, text_format)
    data = data[len(mark) :]
    try:
        text = data.decode(encoding)
        if encoding != "utf-8":
            data = text.encode()
    except UnicodeError as error:
        if b"\0" in data and encoding == "utf-8":
            raise UnreadableError("it is a binary file") from None
        if (declared := _declared(data, text_format)) and not _is_usable(declared):
            raise UnreadableError(f"it declares the unknown encoding `{declared}`") from None
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        name = encoding[:6].upper() if mark else encoding.upper()
        raise UnreadableError(f"line {line} is not valid {name}; save it as UTF-8") from None
    # In UTF-16, up to half of all bytes are NUL.
    if b"\0" in data and not (text_format.allows_nul and data.count(b"\0") * 100 < len(data)):
        raise UnreadableError("it is a binary file, or UTF-16 without a byte order mark")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n") if b"\n" in data else data.replace(b"\r", b"\n")
    return Source(path, data, encoding)


def as_utf8(data: bytes) -> bytes:
    """A data file's bytes in UTF-8 with no byte order mark, for a reader that skips bad lines."""
    mark, encoding = encoding_of(data, PLAIN_TEXT)
    data = data[len(mark) :]
    return data if encoding == "utf-8" else data.decode(encoding, "replace").encode()


def encoding_of(data: bytes, text_format: TextFormat) -> tuple[bytes, str]:
    """The file's byte order mark, if it has one, and the encoding of what follows."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return mark, encoding
    declared = _declared(data, text_format)
    return b"", declared if declared and _is_usable(declared) else "utf-8"


def _declared(data: bytes, text_format: TextFormat) -> str:
    head = data[:1024]
    if b"coding" not in head or text_format.before_coding is None:
        return ""
    found = re.match(text_format.before_coding + _CODING, head)
    name = re.sub("-(unix|dos|mac)$", "", found[1].decode().lower()) if found else ""
    return _ALIASES.get(name, name)


def _is_usable(encoding: str) -> bool:
    """A comment that was read as ASCII can only declare an encoding that agrees with ASCII."""
    try:
        return _ASCII.encode().decode(encoding) == _ASCII
    except (LookupError, ValueError):
        return False
