"""A loopback server that plays a scripted model for Claude Code and Codex."""

import json
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

Event = dict[str, Any]
USAGE = {"input_tokens": 1, "output_tokens": 1}


class ToolCall(NamedTuple):
    name: str
    input: object


class MockModels(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.play()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def play(self, *replies: ToolCall | str) -> None:
        """Forgets the requests so far. After these replies, each one is "Done."."""
        self.replies = iter(replies)
        self.requests: list[str] = []


class _Handler(BaseHTTPRequestHandler):
    server: MockModels

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        apis = {"/v1/messages": _messages_events, "/v1/responses": _responses_events}
        if not (events := apis.get(self.path.partition("?")[0])):
            self.send_error(404)
            return
        self.server.requests.append(body.decode())
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events(next(self.server.replies, "Done."), len(self.server.requests)):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_: object, **__: object) -> None:
        pass


def _messages_events(reply: ToolCall | str, number: int) -> Iterator[Event]:
    block: Event
    if isinstance(reply, str):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": reply.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.input)}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "mock"}
    stop = "end_turn" if isinstance(reply, str) else "tool_use"
    yield {"type": "message_start", "message": {**message, "content": [], "usage": USAGE}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": USAGE}
    yield {"type": "message_stop"}


def _responses_events(reply: ToolCall | str, number: int) -> Iterator[Event]:
    item: Event
    if isinstance(reply, str):
        content = [{"type": "output_text", "text": reply}]
        item = {"type": "message", "role": "assistant", "content": content}
    else:
        item = {"type": "custom_tool_call", "call_id": f"call_{number}", **reply._asdict()}
    response = {"id": f"resp_{number}", "usage": {**USAGE, "total_tokens": 2}}
    yield {"type": "response.created", "response": response}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": response}
