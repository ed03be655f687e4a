"""Finds config files and reads their TOML."""

import os
import re
from collections.abc import Container
from typing import Any

import tomli

from speclint.fs.decoding import decode
from speclint.fs.view import read_file
from speclint.model.errors import SpeclintError, UnreadableError

CONFIG_NAMES = (".speclint.toml", "speclint.toml", "pyproject.toml")
# Spares most projects a TOML parser, and an error in a pyproject.toml that is not about speclint.
_MENTION = r"""(?m)^\s*(\[*\s*["']?tool["']?\s*\.\s*)?["']?speclint["']?\s*[].=]"""


def config_in(folder: str, names: Container[str] | None = None) -> str | None:
    """A folder's config file. `names` are the folder's entries, if the caller has them."""
    for name in CONFIG_NAMES:
        if names is not None and name not in names:
            continue
        path = os.path.join(folder, name)
        if os.path.lexists(path) and (name != "pyproject.toml" or _has_section(path)):
            return path
    return None


def read_table(path: str) -> dict[str, Any]:
    try:
        table = parse_toml(_text(path), shown(path))
    except UnreadableError as error:
        raise SpeclintError(f"{shown(path)}: cannot read the config: {error}") from None
    if os.path.basename(path) != "pyproject.toml":
        return table
    tool = table.get("tool")
    section = tool.get("speclint", {}) if isinstance(tool, dict) else {}
    if not isinstance(section, dict):
        raise SpeclintError(f"{shown(path)}: `tool.speclint` must be a table")
    return section


def parse_toml(text: str, origin: str) -> dict[str, Any]:
    try:
        return tomli.loads(text)
    except (ValueError, RecursionError) as error:
        raise SpeclintError(f"{origin}: not valid TOML: {error}") from None


def shown(path: str) -> str:
    """A path as messages give it: from the working directory, unless that is the long way."""
    try:
        return min(os.path.relpath(path), path, key=len)
    except ValueError:  # on another drive
        return path


def _text(path: str) -> str:
    return decode(path, read_file(path)).text


def _has_section(path: str) -> bool:
    try:
        text = _text(path)
    except UnreadableError:
        return False
    if "speclint" not in text or not re.search(_MENTION, text):
        return False
    tool = parse_toml(text, shown(path)).get("tool")
    return isinstance(tool, dict) and "speclint" in tool
