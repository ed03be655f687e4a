"""A small LSP client that talks to a real `speclint server`, as an editor would."""

import json
import queue
import subprocess
import sys
import threading
from pathlib import Path

PATIENCE_SECONDS = 30


class Editor:
    def __init__(self, root, encoding="utf-16", arguments=(), **settings):
        self.root = Path(root)
        self.encoding = encoding
        self.texts = {}
        self.messages = []
        self._versions = {}
        self._inbox = queue.Queue()
        self._last_id = 0
        command = [sys.executable, "-m", "speclint", "server", *arguments]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self._read, daemon=True).start()
        hello = {
            "processId": None,
            "rootUri": self.root.as_uri(),
            "capabilities": {"general": {"positionEncodings": [encoding]}},
            "initializationOptions": settings,
        }
        self.capabilities = self.request("initialize", hello)["capabilities"]
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            try:
                self.request("shutdown", None)
                self.notify("exit", None)
                self.process.wait(PATIENCE_SECONDS)
            finally:
                self.process.kill()

    def uri(self, path):
        return (self.root / path).as_uri()

    def type(self, path, text):
        """Opens the file with this text, or changes it. Gives the diagnostics for that version."""
        version = self._versions[path] = self._versions.get(path, 0) + 1
        document = {"uri": self.uri(path), "version": version}
        if path in self.texts:
            change = {"textDocument": document, "contentChanges": [{"text": text}]}
            self.notify("textDocument/didChange", change)
        else:
            opened = {**document, "languageId": "", "text": text}
            self.notify("textDocument/didOpen", {"textDocument": opened})
        self.texts[path] = text
        return self.diagnostics(path, version)

    def close(self, path):
        del self.texts[path]
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(path)}})

    def diagnostics(self, path, version=None):
        """The next that are published for the file."""
        while True:
            message = self._next()
            if message.get("method") == "textDocument/publishDiagnostics":
                params = message["params"]
                if params["uri"] == self.uri(path) and version in (None, params.get("version")):
                    return params["diagnostics"]

    def actions(self, path, diagnostic, only=None):
        context = {"diagnostics": [diagnostic], **({"only": only} if only else {})}
        where = {"textDocument": {"uri": self.uri(path)}, "range": diagnostic["range"]}
        return self.request("textDocument/codeAction", {**where, "context": context})

    def applied(self, path, action):
        """The file's text with an action's edits made."""
        text = self.texts[path]
        edits = [
            (*(self.offset(text, edit["range"][end]) for end in ("start", "end")), edit["newText"])
            for edit in action["edit"]["changes"][self.uri(path)]
        ]
        for start, end, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        return text

    def offset(self, text, position):
        codec, size = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}[self.encoding]
        *above, line = text.split("\n")[: position["line"] + 1]
        before = line.encode(codec)[: position["character"] * size].decode(codec)
        return sum(len(row) + 1 for row in above) + len(before)

    def notify(self, method, params, **fields):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def request(self, method, params):
        self._last_id += 1
        self.notify(method, params, id=self._last_id)
        while (message := self._next()).get("id") != self._last_id:
            pass
        assert "error" not in message, message["error"]
        return message["result"]

    def _next(self):
        message = self._inbox.get(timeout=PATIENCE_SECONDS)
        assert message is not None, "the server has stopped"
        if message.get("method") == "window/showMessage":
            self.messages.append(message["params"]["message"])
        return message

    def _read(self):
        stream, length = self.process.stdout, 0
        for line in stream:
            if line.lower().startswith(b"content-length:"):
                length = int(line.partition(b":")[2])
            elif not line.strip():
                self._inbox.put(json.loads(stream.read(length)))
        self._inbox.put(None)
