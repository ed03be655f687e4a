"""The Messages API, through the `anthropic` SDK.

Importing this module takes over a second, so it happens only once something is to be sent.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import anthropic

from speclint.judge.backends.base import BackendError, Prompt, Reply, anthropic_usage, error_line
from speclint.judge.options import JudgeOptions
from speclint.judge.prices import takes_effort

T = TypeVar("T")
NO_KEY = (
    "the judge has no API key: set ANTHROPIC_API_KEY,"
    " or use --provider claude-code, codex or local, or --judge-command"
)
_EFFORT = "medium"  # at their default, some models think until the reply is cut off
_CACHED = {"cache_control": {"type": "ephemeral"}}
# What a refusal of each optional setting mentions.
_SETTING_NAMES = {"effort": ("effort",), "format": ("output_config", "structured", "json_schema")}


class MessagesApi:
    def __init__(self, options: JudgeOptions) -> None:
        self._options = options
        self._settings = {"format", "effort"} if takes_effort(options.model) else {"format"}
        self.sdk = self.guarded(lambda: _connect(options))

    def ask(self, prompt: Prompt, timeout: float) -> Reply:
        """Support for a schema or an effort varies by cloud and model; a refused one is dropped."""
        while True:
            tried = sorted(self._settings)
            try:
                return self.send(self.params(prompt), timeout)
            except BackendError as error:
                said = str(error).lower() if error.status == 400 else ""
                named = (name for name in tried if any(w in said for w in _SETTING_NAMES[name]))
                if not (refused := next(named, None)):
                    raise
                self._settings = self._settings - {refused}

    def params(self, prompt: Prompt) -> dict[str, Any]:
        """The arguments of `messages.create`."""
        offered = {"format": {"type": "json_schema", "schema": prompt.schema}, "effort": _EFFORT}
        settings = {name: value for name, value in offered.items() if name in self._settings}
        system = prompt.system
        if "format" not in settings:
            system += f"\n\n{prompt.schema_instruction}"
        prefix = [{"type": "text", "text": prompt.prefix, **_CACHED}] if prompt.prefix else []
        content = [*prefix, {"type": "text", "text": prompt.text}]
        return {
            "model": self._options.model,
            "max_tokens": prompt.max_tokens,
            "system": [{"type": "text", "text": system, **_CACHED}],
            "messages": [{"role": "user", "content": content}],
            **({"output_config": settings} if settings else {}),
        }

    def send(self, params: Mapping[str, Any], timeout: float) -> Reply:
        return self.read(self.guarded(lambda: self.sdk.messages.create(**params, timeout=timeout)))

    def guarded(self, call: Callable[[], T]) -> T:
        """The result of a call to the SDK. Any error is raised as a BackendError."""
        try:
            return call()
        except BackendError:
            raise
        except anthropic.APIStatusError as error:
            failure = _status_error(error, self._options)
            failure.status = error.status_code
            failure.retry_after = _retry_after(error.response.headers)
            raise failure from None
        except Exception as error:
            raise _other_error(error, self._options.provider) from None

    @staticmethod
    def read(message: Any) -> Reply:
        """The SDK checks nothing in a reply, so any field may be missing or of another type."""
        fields = message.to_dict(warnings=False) if hasattr(message, "to_dict") else {}
        content = fields["content"] if isinstance(fields.get("content"), list) else []
        blocks = tuple(block for block in content if isinstance(block, dict))
        text = "".join(str(b.get("text") or "") for b in blocks if b.get("type") == "text")
        usage = anthropic_usage(fields.get("usage"))
        return Reply(text, str(fields.get("stop_reason")), usage, blocks)


def _connect(options: JudgeOptions) -> Any:
    """Retries are ours, since the SDK's own would wait past the deadline and outside the cap."""
    settings: dict[str, Any] = {"max_retries": 0, "timeout": options.timeout_for(0)}
    settings["open_telemetry"] = False
    if options.provider == "bedrock":
        return anthropic.AnthropicBedrock(**settings)
    if options.provider == "vertex":
        return anthropic.AnthropicVertex(**settings)
    client = anthropic.Anthropic(**settings)
    if not (client.api_key or client.auth_token or client.credentials):
        raise BackendError("fatal", NO_KEY)
    if not (client.api_key or "").isascii() or not (client.api_key or "").isprintable():
        raise BackendError("fatal", "ANTHROPIC_API_KEY holds a character that no key has")
    return client


def _other_error(error: Exception, provider: str) -> BackendError:
    if isinstance(error, anthropic.APIConnectionError):
        sent = not type(error.__cause__).__name__.startswith(("Connect", "Unsupported", "Proxy"))
        if sent and isinstance(error, anthropic.APITimeoutError):
            return BackendError("timeout", "the request timed out (--request-timeout)", billed=True)
        host = error.request.url.host or "the endpoint; check ANTHROPIC_BASE_URL"
        cause = error_line(error.__cause__ or error)
        return BackendError("unreachable", f"cannot reach {host}: {cause}", billed=sent)
    if isinstance(error, anthropic.CredentialsError):
        return BackendError("fatal", f"{NO_KEY}, or mend the profile: {error_line(error)}")
    if isinstance(error, ImportError) or "pip install" in str(error):
        return BackendError("fatal", f"--provider {provider} needs speclint's extra of that name")
    if isinstance(error, anthropic.APIResponseValidationError) or "JSON" in type(error).__name__:
        return BackendError("rejected", "the endpoint's reply is not a message", billed=True)
    return BackendError("fatal", f"cannot use {provider}: {error_line(error)}")


def _status_error(error: anthropic.APIStatusError, options: JudgeOptions) -> BackendError:
    status, body = error.status_code, error.body
    detail = body.get("error", body) if isinstance(body, dict) else body
    said = error_line(detail.get("message", "") if isinstance(detail, dict) else detail or "")
    said = f"{status}: {said}" if said else str(status)
    if "spend_limit" in (error.error_code or ""):
        return BackendError("fatal", f"the account has reached its spend limit ({said})")
    if status == 401:
        what = "ANTHROPIC_API_KEY" if options.provider == "anthropic" else "your credentials"
        return BackendError("fatal", f"authentication failed ({said}); check {what}")
    if status == 404:
        return BackendError("fatal", f"the endpoint has no model `{options.model}` ({said})")
    if status in (402, 403):
        return BackendError("fatal", f"the API denied access ({said})")
    if status in (408, 409, 429) or status >= 500:
        what = {429: "is rate limiting", 529: "is overloaded"}.get(status, "failed")
        return BackendError("busy", f"the API {what} ({said})")
    if status == 413 or any(words in said for words in ("too long", "context size")):
        return BackendError("too-large", f"the request is too large for the model ({said})")
    return BackendError("rejected", f"the API rejected the request ({said})")


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            if (seconds := float(headers[name]) * unit) >= 0:
                return seconds
        except (KeyError, ValueError):
            continue
    return None
