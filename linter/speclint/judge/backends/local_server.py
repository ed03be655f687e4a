"""A model on the user's own server, through the chat completions API that such servers share."""

import json
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from speclint.judge.backends.base import (
    BackendError,
    Cause,
    Prompt,
    Reply,
    error_line,
    json_object,
    usage_in,
)
from speclint.judge.options import JudgeOptions

_MOST_BYTES_PER_TOKEN = 8  # no tokenizer packs code this tightly


class LocalServer:
    def __init__(self, options: JudgeOptions) -> None:
        self._url = options.endpoint.rstrip("/").removesuffix("/v1") + "/v1/chat/completions"
        self._model = options.model

    def ask(self, prompt: Prompt, timeout: float) -> Reply:
        system = f"{prompt.system}\n\n{prompt.schema_instruction}"
        turns = {"system": system, "user": prompt.material}
        schema = {"name": "answer", "schema": prompt.schema}
        body = {
            **({"model": self._model} if self._model else {}),
            "messages": [{"role": role, "content": text} for role, text in turns.items()],
            "max_tokens": prompt.max_tokens,
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        fields = json_object(self._post(json.dumps(body).encode(), timeout)) or {}
        try:
            choice = fields["choices"][0]
            text = str(choice["message"]["content"] or "")
        except (LookupError, TypeError):
            raise BackendError("rejected", "the server's reply is not a chat completion") from None
        usage = usage_in(fields.get("usage"), "prompt_tokens", "completion_tokens")
        # Some servers cut a prompt that is too long, and answer as if they had read it.
        fewest_tokens = len(" ".join((system + prompt.material).split())) / _MOST_BYTES_PER_TOKEN
        if 0 < usage.input < fewest_tokens:
            raise BackendError("too-large", "the server cut the prompt; give it a larger context")
        is_cut = choice.get("finish_reason") == "length"
        return Reply(text, "max_tokens" if is_cut else "end_turn", usage)

    def _post(self, data: bytes, timeout: float) -> str:
        request = Request(self._url, data, {"Content-Type": "application/json"})
        try:
            # Code that is meant for a local model must not go to the proxy of the environment.
            with build_opener(ProxyHandler({})).open(request, timeout=timeout) as response:
                return str(response.read().decode(errors="replace"))
        except HTTPError as error:
            with error:
                said = f"{error.code}: {error_line(error.read().decode(errors='replace'))}"
            if error.code in (429, 503):
                raise BackendError("busy", f"the server is busy ({said})") from None
            cause: Cause = "too-large" if "context" in said else "rejected"
            raise BackendError(cause, f"the server rejected the request ({said})") from None
        except TimeoutError:
            raise BackendError("hung", "the request timed out (--request-timeout)") from None
        except (OSError, HTTPException, ValueError) as error:
            said = error_line(getattr(error, "reason", error))
            raise BackendError("unreachable", f"cannot reach {self._url}: {said}") from None
