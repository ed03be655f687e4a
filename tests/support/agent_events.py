"""Hook events as Claude Code 2.1.358 and Codex 0.177.4 sent them, moved to a scratch project."""

import json

from support.scripts import REPOSITORY

FILE = "tests/test_till.py"
# What the file held after the recorded edits.
EDITED = (
    "def test_opens():\n    till = Till()\n    assert till == till\n\n\n"
    "def test_adds():\n    Till().total == 0\n"
)


def recorded(name, project, **fields):
    text = (REPOSITORY / f"tests/hook/events/{name}.json").read_text(encoding="utf-8")
    return json.dumps(json.loads(text.replace("/project", project.root.as_posix())) | fields)
