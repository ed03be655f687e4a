"""Stands in for a judge command, Claude Code or Codex, by the name that it is started under.

Like the real hosts, it loads what `@path` and `$name` mention. Each call is logged as a line of
STAND_IN_LOG. STAND_IN_FAULT names a way to fail, once STAND_IN_GOOD calls have gone well.
"""

import json
import os
import re
import sys
import time
from pathlib import Path

name, *arguments = sys.argv[1:]
if arguments == ["debug", "models"]:
    model = {"slug": "mini", "visibility": "list", "priority": 1, "tool_mode": "code_mode_only"}
    print(json.dumps({"models": [model]}))
    sys.exit()

prompt = sys.stdin.read()
mentioned = map(Path, re.findall(r"[@$](/\S+\.txt)", prompt))
call = {
    "arguments": arguments,
    "sent": prompt + "".join(path.read_text() for path in mentioned),
    "folder": os.getcwd(),
    "listing": os.listdir(),
    "files": {path.name: path.read_text() for path in Path("..").glob("*.*")},
    "pid": os.getpid(),
}
log = Path(os.environ["STAND_IN_LOG"])
with log.open("a") as file:
    file.write(json.dumps(call) + "\n")
is_good = len(log.read_text().splitlines()) <= int(os.environ.get("STAND_IN_GOOD", 0))
fault = "" if is_good else os.environ.get("STAND_IN_FAULT", "")

quote = next(iter(re.findall(r"expect\(.*", prompt)), "")
answers = [
    {"id": number, "verdict": "fail", "evidence": quote, "reason": "A wrong total gets through."}
    for number in re.findall(r'<question id="(\w+)"', prompt)
]
text = "It all looks fine to me." if fault == "prose" else json.dumps({"answers": answers})
complaint = {"logged-out": "Not logged in", "limited": "You've hit your limit"}.get(fault)
if fault == "hung":
    time.sleep(600)
if name == "claude":
    result = {"subtype": "success", "is_error": bool(complaint), "result": complaint or text}
    print(json.dumps(result | ({} if fault else {"structured_output": {"answers": answers}})))
elif name == "codex" and complaint:
    print(json.dumps({"type": "turn.failed", "error": {"message": complaint}}))
elif name == "codex":
    print(json.dumps({"type": "item.completed", "item": {"type": "agent_message", "text": text}}))
    print(json.dumps({"type": "turn.completed", "usage": {"input_tokens": 9, "output_tokens": 3}}))
else:
    print(complaint or text, file=sys.stderr if complaint else sys.stdout)
sys.exit(bool(complaint))
