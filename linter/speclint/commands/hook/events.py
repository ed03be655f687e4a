"""The events that Claude Code and Codex send to a hook."""

import json
from typing import Any

import msgspec

from speclint.commands.hook.patches import Edit, edits_in
from speclint.model.errors import SpeclintError

_FILE_TOOLS = ("Write", "Edit", "MultiEdit")


class Event(msgspec.Struct):
    hook_event_name: str
    cwd: str = "."
    workspace_cwd: str | None = None  # Codex's own folder, when a tool ran in another
    stop_hook_active: bool | None = None  # a hook has already kept this turn from ending
    tool_name: str = ""
    tool_input: Any = None
    tool_response: Any = None

    def edits(self) -> list[Edit]:
        """Returns the files that the tool wrote. Relative paths start from `cwd`."""
        if self.tool_name == "apply_patch":
            return edits_in(_text(self.tool_input, "command") or "")
        if self.tool_name in _FILE_TOOLS and (path := _text(self.tool_input, "file_path")):
            return [Edit(path, original=_text(self.tool_response, "originalFile"))]
        return []


def parse_event(data: bytes) -> Event:
    try:
        # A shell on Windows may add a byte order mark, or send UTF-16, which `json` detects.
        return msgspec.convert(json.loads(data), Event)
    except (ValueError, RecursionError) as error:
        raise SpeclintError(f"standard input is not an agent's hook event: {error}") from None


def _text(fields: object, name: str) -> str | None:
    value = fields.get(name) if isinstance(fields, dict) else None
    return value if isinstance(value, str) else None
