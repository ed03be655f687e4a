"""Bytes as people save them, to text as readers expect it."""

import codecs
import re

from speclint.model.errors import UnreadableError
from speclint.model.source import Source

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARATION = re.compile(rb"(?:[ \t]*(?:#[^\n]*)?\r?\n)?[ \t]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")
# Ruby's names for encodings that Python spells otherwise.
_ALIASES = {"binary": "latin-1", "ascii-8bit": "latin-1", "windows-31j": "cp932"}


def decode(path: str, data: bytes) -> Source:
    encoding = encoding_of(path, data)
    try:
        text = data.decode(encoding)
        if encoding != "utf-8":
            data = text.encode()
    except LookupError:
        raise UnreadableError(f"it declares the unknown encoding `{encoding}`") from None
    except UnicodeError as error:
        if b"\0" in data and encoding == "utf-8":
            raise UnreadableError("it is a binary file") from None
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        name = encoding.removesuffix("-sig").upper()
        raise UnreadableError(f"line {line} is not valid {name}; save it as UTF-8") from None
    if b"\0" in data:
        raise UnreadableError("it is a binary file, or UTF-16 without a byte order mark")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n") if b"\n" in data else data.replace(b"\r", b"\n")
    return Source(path, data, encoding)


def encoding_of(path: str, data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if path.endswith((".py", ".rb")) and (declared := _DECLARATION.match(data)):
        name = re.sub("-(unix|dos|mac)$", "", declared[1].decode().lower())
        return _ALIASES.get(name, name)
    return "utf-8"
