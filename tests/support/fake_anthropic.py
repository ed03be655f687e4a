"""A stand-in for the Messages and Message Batches APIs, on a loopback port.

from support.fake_anthropic import api  # the fixture; it points the SDK at the server

api.judge = lambda asked: asked.fail("expect(total)") if "total" in asked.code else asked.ok()
api.script = [error(429), message("not JSON")]  # served first, one for each request
api.respond = lambda body: message('{"grade": "pass"}')  # for requests that are not questions
api.requests  # the body of each message request, batched ones too
"""

import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest

KEY = "not-a-real-key"
_QUESTION = re.compile(
    r'^<question id="(\w+)" rule="([^"]*)".*? about="([^"]*)">\n(.*?)\n</question>', re.M | re.S
)
_EXCERPT = re.compile(r'^<excerpt [^\n]*role="([^"]*)">\n(.*?)\n</excerpt>', re.M | re.S)


class Response(NamedTuple):
    status: int
    body: object  # JSON data, or bytes to send as they are
    headers: dict
    wait: object = None  # a threading.Event that holds the response back


def message(text="", stop_reason="end_turn", content=None, wait=None, **usage):
    """A reply. `text` may be JSON data; `content` gives the blocks instead, such as `tool_use`."""
    text = text if isinstance(text, str) else json.dumps(text)
    body = {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "fake",
        "content": [{"type": "text", "text": text}] if content is None else content,
        "stop_reason": stop_reason,
        "usage": {"input_tokens": 1000, "output_tokens": 100, **usage},
    }
    return Response(200, body, {}, wait)


def error(status, text="It went wrong", retry_after=0):
    body = {"type": "error", "error": {"type": "api_error", "message": text}}
    return Response(status, body, {} if retry_after is None else {"retry-after": str(retry_after)})


class Asked(NamedTuple):
    """One question in a request. Its methods build the answers."""

    id: str
    rule: str
    about: str
    text: str
    code: str  # all its excerpts, the test last

    def say(self, verdict, evidence="", reason="So it reads.", **more):
        return {"id": self.id, "verdict": verdict, "evidence": evidence, "reason": reason, **more}

    def ok(self):
        return self.say("pass")

    def fail(self, evidence=None):
        """By default, it quotes the last line that says anything."""
        lines = [line.strip() for line in self.code.splitlines() if re.search(r"\w{4}", line)]
        return self.say("fail", lines[-1] if evidence is None else evidence)

    def cannot_tell(self):
        return self.say("cannot tell")


def prompt_of(body):
    """The text of a request's last turn."""
    content = body["messages"][-1]["content"]
    return content if isinstance(content, str) else "\n".join(b.get("text", "") for b in content)


def asked_in(body):
    prompt = prompt_of(body)
    shared = _QUESTION.sub("", prompt)
    found = []
    for id_, rule, about, inside in _QUESTION.findall(prompt):
        excerpts = sorted(_EXCERPT.findall(f"{shared}\n{inside}"), key=lambda e: e[0] == "test")
        code = "\n".join(text for _, text in excerpts)
        found.append(Asked(id_, rule, about, _EXCERPT.sub("", inside).strip(), code))
    return found


class FakeAnthropic:
    def __init__(self):
        self.judge = Asked.ok
        self.respond = self.answer
        self.script = []  # each a Response, or a function from a request's body to one
        self.requests = []
        self.calls = []  # (method, path, headers) of everything received
        self.batches = {}  # id to its requests
        self.batches_end = True  # False keeps them in progress
        self.batches_expired = False  # as after 29 days
        self.after_batch = lambda response: response  # may lose the reply to a new batch
        self.most_at_once = 0
        self._at_once = 0
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        self._server.request_queue_size = 64
        self._server.server_bind()
        self._server.server_activate()
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def asked(self):
        return [asked for body in self.requests for asked in asked_in(body)]

    def answer(self, body, **options):
        return message({"answers": [self.judge(asked) for asked in asked_in(body)]}, **options)

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def handle(self, method, path, body):
        if "/batches" in path:
            return self._batch(method, path.partition("/batches")[2].split("/")[1:], body)
        with self._lock:
            self.requests.append(body)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            response = self._next(body)
            if response.wait:
                response.wait.wait(30)
            return response
        finally:
            with self._lock:
                self._at_once -= 1

    def _next(self, body):
        with self._lock:
            step = self.script.pop(0) if self.script else self.respond
        return step if isinstance(step, Response) else step(body)

    def _batch(self, method, parts, body):
        if method == "POST":
            name = f"msgbatch_{len(self.batches) + 1}"
            self.batches[name] = body["requests"]
            self.requests += [request["params"] for request in body["requests"]]
            return self.after_batch(Response(200, self._status(name), {}))
        if not parts:
            listed = [self._status(name) for name in reversed(self.batches)]
            return Response(200, {"data": listed, "has_more": False}, {})
        if parts[0] not in self.batches:
            return error(404, "No such batch")
        if len(parts) == 1:
            return Response(200, self._status(parts[0]), {})
        lines = []
        for request in reversed(self.batches[parts[0]]):
            status, reply, _, _ = self._next(request["params"])
            kind, field = ("succeeded", "message") if status == 200 else ("errored", "error")
            result = {"type": kind, field: reply}
            lines.append(json.dumps({"custom_id": request["custom_id"], "result": result}))
        return Response(200, "\n".join(lines).encode(), {})

    def _status(self, name):
        size, ended = len(self.batches[name]), self.batches_end
        kept = ended and not self.batches_expired
        counts = {"processing": 0 if ended else size, "succeeded": size if ended else 0}
        return {
            "id": name,
            "type": "message_batch",
            "processing_status": "ended" if ended else "in_progress",
            "request_counts": {**counts, "errored": 0, "canceled": 0, "expired": 0},
            "results_url": f"{self.url}/v1/messages/batches/{name}/results" if kept else None,
        }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        fake = self.server.fake
        data = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = self.path.partition("?")[0]
        fake.calls.append((self.command, path, {k.lower(): v for k, v in self.headers.items()}))
        status, body, headers, _ = fake.handle(self.command, path, json.loads(data or "null"))
        payload = body if isinstance(body, bytes) else json.dumps(body).encode()
        try:
            self.send_response(status)
            sized = {"content-type": "application/json", "content-length": str(len(payload))}
            for name, value in (sized | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(payload)
        except ConnectionError:
            pass  # the client timed out, as the test meant it to

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass


@pytest.fixture
def api(monkeypatch, tmp_path_factory):
    """The server, in an environment that leads the SDK to it and to no real credential."""
    fake = FakeAnthropic()
    for name in list(os.environ):
        if re.match(r"(ANTHROPIC|AWS|GOOGLE|CLOUD_ML)_|\w+_PROXY$", name.upper()):
            monkeypatch.delenv(name)
    monkeypatch.setenv("ANTHROPIC_CONFIG_DIR", str(tmp_path_factory.mktemp("no-profiles")))
    monkeypatch.setenv("ANTHROPIC_BASE_URL", fake.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    yield fake
    fake.close()
