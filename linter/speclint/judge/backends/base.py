"""What every backend takes and gives."""

import json
import os
import re
from typing import Any, Literal, NamedTuple, Protocol

from speclint.judge.prices import Usage

NOT_JSON = "the judge's reply is malformed: it is not the JSON that was asked for"
_THINKING_TOKENS = 8000  # they are paid out of `max_tokens` too
_MOST_TOKENS = 20_000  # beyond this the SDK insists on streaming
_FENCED = re.compile(r"^[ \t]*```\w*\s*(\{.*?\})\s*```", re.DOTALL | re.MULTILINE)
_KEY_VARIABLES = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "CODEX_API_KEY")

Cause = Literal["fatal", "rejected", "too-large", "busy", "unreachable", "timeout", "hung"]


class Prompt(NamedTuple):
    """A request for one JSON object."""

    system: str
    text: str
    schema: dict[str, Any]
    answer_tokens: int
    prefix: str = ""  # comes before `text`, and is the same in other requests, so it is cached

    @property
    def max_tokens(self) -> int:
        return min(_THINKING_TOKENS + self.answer_tokens, _MOST_TOKENS)

    @property
    def material(self) -> str:
        return f"{self.prefix}\n{self.text}".lstrip("\n")

    @property
    def schema_instruction(self) -> str:
        """The schema in words, for a backend that may not enforce it."""
        return f"Reply with one JSON object that fits this schema:\n{json.dumps(self.schema)}"


class Reply(NamedTuple):
    text: str
    stop_reason: str = "end_turn"
    usage: Usage = Usage()
    content: tuple[dict[str, Any], ...] = ()  # the API's blocks, to send back as the model's turn
    cost: float = 0
    seconds: float = 0

    @property
    def narration(self) -> str:
        """All that the model said. Newer models put text between tool calls in thinking blocks."""
        said = (block.get("text") or block.get("thinking") for block in self.content)
        return "\n".join(text for text in said if isinstance(text, str))

    def json(self) -> dict[str, Any] | None:
        """The object that the text is, or that its last code fence holds."""
        answer = self.text.partition("</think>")[2] if self.text.startswith("<think>") else ""
        text = answer or self.text
        return json_object(text) or next(map(json_object, _FENCED.findall(text)[-1:]), None)


class BackendError(Exception):
    """One attempt failed. `cause` decides whether it is made again."""

    def __init__(self, cause: Cause, message: str, *, billed: bool = False) -> None:
        super().__init__(message)
        self.cause = cause
        self.billed = billed  # the model may have worked on the request
        self.status = 0
        self.retry_after: float | None = None


class Backend(Protocol):
    def ask(self, prompt: Prompt, timeout: float) -> Reply:
        """Makes one attempt, from any thread. Raises BackendError."""


def json_object(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def usage_in(counts: object, *names: str) -> Usage:
    """The named token counts, in the order of `Usage`. One that is absent or odd counts as 0."""
    given = map(counts.get, names) if isinstance(counts, dict) else ()
    return Usage(*(max(count, 0) if isinstance(count, int) else 0 for count in given))


def anthropic_usage(counts: object) -> Usage:
    names = ("input", "output", "cache_creation_input", "cache_read_input")
    return usage_in(counts, *(f"{name}_tokens" for name in names))


def error_line(text: object) -> str:
    """A complaint on one short line. It ends up in CI logs, and a proxy may echo the key in it."""
    line = " ".join(str(text).split())
    for name in _KEY_VARIABLES:
        if len(key := os.environ.get(name, "").strip()) > 7:
            line = line.replace(key, "[key]")
    return line[:300]
