"""The tools of the model executor. None of them reaches beyond the scratch folder."""

import os
from pathlib import Path
from typing import Any

from speclint.evals.masks import Masks
from speclint.evals.scratch import Scratch
from speclint.reports.text import one_line

_READ_CHARACTERS = 60_000
_LISTED_FILES = 500


def _tool(name: str, description: str, required: list[str], **fields: str) -> dict[str, Any]:
    properties = {key: {"type": kind} for key, kind in fields.items()}
    schema = {"type": "object", "properties": properties, "required": required}
    return {"name": name, "description": description, "input_schema": schema}


DEFINITIONS = [
    _tool(
        "list_files",
        "List the files in the working folder, or below one of its folders.",
        [],
        path="string",
    ),
    _tool(
        "read_file",
        "Read a text file. `offset` is the character to start at.",
        ["path"],
        path="string",
        offset="integer",
    ),
    _tool(
        "write_file",
        "Create or replace a text file in the working folder. Its folders are made as needed.",
        ["path", "content"],
        path="string",
        content="string",
    ),
    _tool(
        "simulate_step",
        "Record a step that you cannot carry out here, such as a command or a network call: "
        "say exactly what you would do. Nothing is run.",
        ["step"],
        step="string",
    ),
]


class ToolError(Exception):
    """The model is told, and may try again."""


class Tools:
    def __init__(self, scratch: Scratch, masks: Masks) -> None:
        self._masks = masks
        self._scratch = scratch
        self.steps: list[str] = []
        self.simulated: list[str] = []

    def call(self, name: str, arguments: object) -> str:
        given = arguments if isinstance(arguments, dict) else {}
        step = one_line(f"{name} {given.get('path', '')}")
        try:
            if name == "simulate_step":
                self.simulated.append(one_line(_text(given, "step"), 1000))
                return "Recorded as simulated. Nothing ran, so there is no result."
            if name not in ("list_files", "read_file", "write_file"):
                raise ToolError(f"There is no tool named {name}.")
            reply: str = getattr(self, f"_{name}")(given)
        except (ToolError, OSError, ValueError) as error:
            self.steps.append(f"{step} (failed)")
            raise ToolError(getattr(error, "strerror", None) or str(error)) from None
        self.steps.append(step)
        return reply

    def _list_files(self, given: dict[str, Any]) -> str:
        folder = self._inside(_text(given, "path") if given.get("path") else ".")
        names = [
            name for name in self._scratch.names() if self._inside(name).is_relative_to(folder)
        ]
        more = [f"… and {len(names) - _LISTED_FILES} more"] if len(names) > _LISTED_FILES else []
        return "\n".join(names[:_LISTED_FILES] + more) or "There are no files."

    def _read_file(self, given: dict[str, Any]) -> str:
        data = self._inside(_text(given, "path")).read_bytes()
        if b"\0" in data[:8192]:
            raise ToolError(f"It is a binary file of {len(data)} bytes.")
        offset = given.get("offset")
        start = max(offset, 0) if isinstance(offset, int) else 0
        text, end = self._masks.hide(data.decode(errors="replace")), start + _READ_CHARACTERS
        more = f"\n[The file goes on: read from offset {end}.]" if len(text) > end else ""
        return text[start:end] + more or "[The file is empty.]"

    def _write_file(self, given: dict[str, Any]) -> str:
        path = self._inside(_text(given, "path"))
        data = _text(given, "content").encode(errors="replace")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return f"Wrote {len(data)} bytes."

    def _inside(self, name: str) -> Path:
        path = Path(os.path.realpath(self._scratch.folder / name))
        if not path.is_relative_to(self._scratch.top):
            raise ToolError("That path is outside the working folder and the skill's plugin.")
        return path


def _text(given: dict[str, Any], key: str) -> str:
    value = given.get(key)
    if not isinstance(value, str):
        raise ToolError(f"`{key}` must be a string.")
    return value
