"""The `anthropic` SDK: making its client, and reading its replies and errors.

Importing this module takes over a second, so it happens only once something is to be sent.
"""

import os
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import anthropic

from speclint.judge.options import JudgeOptions
from speclint.model.errors import SpeclintError

NO_KEY = "the judge has no API key: set ANTHROPIC_API_KEY"
Kind = Literal["fatal", "rejected", "too-large", "busy", "unreachable", "timeout"]


class Trouble(NamedTuple):
    kind: Kind
    message: str
    retry_after: float | None = None
    billed: bool = False  # the model may have worked on the request
    status: int = 0


def connect(options: JudgeOptions) -> Any:
    """Retries are ours, since the SDK's own would wait past the deadline and outside the cap."""
    settings: dict[str, Any] = {"max_retries": 0, "timeout": options.timeout_for(0)}
    settings["open_telemetry"] = False
    try:
        if options.provider == "bedrock":
            return anthropic.AnthropicBedrock(**settings)
        if options.provider == "vertex":
            return anthropic.AnthropicVertex(**settings)
        client = anthropic.Anthropic(**settings)
    except Exception as error:
        raise SpeclintError(diagnose(error, options).message) from None
    if not (client.api_key or client.auth_token or client.credentials):
        raise SpeclintError(NO_KEY)
    if not (client.api_key or "").isascii() or not (client.api_key or "").isprintable():
        raise SpeclintError("ANTHROPIC_API_KEY holds a character that no key has")
    return client


def diagnose(error: Exception, options: JudgeOptions) -> Trouble:
    if isinstance(error, anthropic.APIStatusError):
        return _status_trouble(error, options)._replace(status=error.status_code)
    if isinstance(error, anthropic.APIConnectionError):
        sent = not type(error.__cause__).__name__.startswith(("Connect", "Unsupported", "Proxy"))
        if sent and isinstance(error, anthropic.APITimeoutError):
            message = "the request timed out (--request-timeout)"
            return Trouble("timeout", message, billed=True)
        host = error.request.url.host or "the endpoint; check ANTHROPIC_BASE_URL"
        cause = _line(str(error.__cause__ or error))
        return Trouble("unreachable", f"cannot reach {host}: {cause}", billed=sent)
    if isinstance(error, anthropic.CredentialsError):
        return Trouble("fatal", f"{NO_KEY}, or mend the profile: {_line(str(error))}")
    if isinstance(error, ImportError) or "pip install" in str(error):
        return Trouble(
            "fatal", f"--provider {options.provider} needs speclint's extra of that name"
        )
    if isinstance(error, anthropic.APIResponseValidationError) or "JSON" in type(error).__name__:
        return Trouble("rejected", "the endpoint's reply is not a message", billed=True)
    return Trouble("fatal", f"cannot use {options.provider}: {_line(str(error))}")


def _status_trouble(error: anthropic.APIStatusError, options: JudgeOptions) -> Trouble:
    status, body = error.status_code, error.body
    detail = body.get("error", body) if isinstance(body, dict) else body
    said = _line(str(detail.get("message", "") if isinstance(detail, dict) else detail or ""))
    said = f"{status}: {said}" if said else str(status)
    if status == 401:
        what = "ANTHROPIC_API_KEY" if options.provider == "anthropic" else "your credentials"
        return Trouble("fatal", f"authentication failed ({said}); check {what}")
    if status == 404:
        return Trouble("fatal", f"the endpoint has no model `{options.model}` ({said})")
    if status in (402, 403):
        return Trouble("fatal", f"the API denied access ({said})")
    if status in (408, 409, 429) or status >= 500:
        what = {429: "is rate limiting", 529: "is overloaded"}.get(status, "failed")
        return Trouble("busy", f"the API {what} ({said})", _retry_after(error.response.headers))
    if status == 413 or any(words in said for words in ("too long", "context size")):
        return Trouble("too-large", f"the request is too large for the model ({said})")
    return Trouble("rejected", f"the API rejected the request ({said})")


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            if (seconds := float(headers[name]) * unit) >= 0:
                return seconds
        except (KeyError, ValueError):
            continue
    return None


def _line(text: str) -> str:
    """A proxy may echo the key in its complaint, and the complaint ends up in CI logs."""
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        if len(key := os.environ.get(name, "").strip()) > 7:
            text = text.replace(key, "[key]")
    return " ".join(text.split())[:300]
