"""One request in a clean context, whose reply is a JSON object."""

import json
from collections.abc import Mapping
from typing import Any

from speclint.judge.client import CallError, Client
from speclint.judge.prompt import closed_object

TEXT = {"type": "string"}


def ask(
    client: Client, system: str, prompt: str, fields: dict[str, Any], max_tokens: int
) -> dict[str, Any]:
    """Raises CallError. The caller still checks each field: an endpoint may ignore the schema."""
    reply = client.send(
        max_tokens=max_tokens,
        system=system,
        messages=[{"role": "user", "content": prompt.encode(errors="replace").decode()}],
        output_config={"format": {"type": "json_schema", "schema": closed_object(fields)}},
    )
    if reply.stop_reason != "end_turn":
        raise CallError(f"the model stopped early ({reply.stop_reason})")
    try:
        answer = json.loads(reply.text)
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict):
        raise CallError("the model's reply is not the JSON that was asked for")
    return answer


def text_of(answer: Mapping[str, Any], key: str) -> str:
    value = answer.get(key)
    return value.encode(errors="replace").decode().strip() if isinstance(value, str) else ""
