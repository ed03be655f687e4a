"""A small skill with evals, and a fake model that plays each part of a run."""

import json
import re
import shlex
import sys

from support.fake_anthropic import message

SKILL = """\
---
name: tide-table
description: Prints tide times for a harbour. Use when asked about high water.
---
# Tides

Look the harbour up in ports.txt.
"""
FOLDER = "skills/tide-table"
FIRES = {
    "id": "fires",
    "kind": "activation",
    "user_input": "tide times please",
    "expected_activation": True,
}
QUIET = {**FIRES, "id": "quiet", "user_input": "book a train", "expected_activation": False}


def functional(name, *checks, **more):
    outputs = list(checks)
    return {
        "id": name,
        "kind": "functional",
        "user_input": name,
        "expected_outputs": outputs,
    } | more


def contains(text):
    return {"kind": "contains", "text": text}


def write_skill(project, suite=None, evals=None, text=SKILL, folder=FOLDER):
    """Each case gets a line of its own, from line 3 of the suite."""
    files = {f"{folder}/SKILL.md": text, f"{folder}/ports.txt": "Oban\n"}
    if suite is not None:
        rows = "".join(f"  - {json.dumps(case)}\n" for case in suite)
        files[f"{folder}/evals/suite.yaml"] = f"skill: tide-table\ntest_cases:\n{rows}"
    if evals is not None:
        files[f"{folder}/evals/evals.json"] = json.dumps({"evals": evals}, indent=1)
    return project.write(files)


def write_plugin(project, suite=None, text=SKILL):
    """The project becomes the plugin `sea`."""
    files = {".claude-plugin/plugin.json": '{"name": "sea"}', "data.md": "DATUM 7\n"}
    return write_skill(project, suite, text=text).write(files)


def plugin_case(project, name, *graders):
    """A case for `claude plugin eval`. Each grader is its front matter."""
    files = {
        f"evals/{name}/graders/g{n}.md": f"---\n{text}\n---\n" for n, text in enumerate(graders)
    }
    project.write(files | {f"evals/{name}/prompt.md": "---\nmax_turns: 5\n---\ntide times\n"})


def agent(project, code):
    """The flag that runs some Python as the agent, with the case's prompt in `prompt`."""
    opening = "import os, pathlib, sys, time\nprompt = os.environ['SPECLINT_PROMPT']\n"
    (project.root / "agent.py").write_text(opening + code)
    return "--executor-command", f"{shlex.quote(sys.executable)} -S agent.py"


def evaluate(project, *flags, mode="fast"):
    """The exit code, the sidecar, and its results by id."""
    done = project.run("eval", "tide-table", "--mode", mode, "-y", "--output-format=json", *flags)
    [run] = done.json["runs"]
    return done.code, run, {result["id"]: result for result in run["results"]}


def verdicts(results):
    return {name: result["reason"] or result["verdict"] for name, result in results.items()}


def calls(*tools):
    blocks = [
        {"type": "tool_use", "id": f"call{n}", "name": name, "input": arguments}
        for n, (name, arguments) in enumerate(tools)
    ]
    return message(content=blocks, stop_reason="tool_use")


def prompt_of(body):
    return "".join(block["text"] for block in body["messages"][0]["content"])


def role_of(body):
    if "tools" in body:
        return "executor"
    fields = body["output_config"]["format"]["schema"]["properties"]
    return "drafter" if "scenarios" in fields else "grader" if "e1" in fields else "activation"


class Model:
    """It grades an expectation by its first word: pass, partial, fail, or invent a quote."""

    ANSWER = "High water is at **09:10**."

    def __init__(self, api):
        self.api = api
        self.missed = None  # an expectation to fail, whatever its first word
        api.respond = lambda body: getattr(self, role_of(body))(body)

    def sent_to(self, role):
        return [body for body in self.api.requests if role_of(body) == role]

    def activation(self, body):
        fires = "tide" in prompt_of(body).partition("<message>")[2]
        picked = "tide-table" if fires else "(none)"
        return message({"skill": picked, "confidence": "high", "reason": "So it reads."})

    def executor(self, body):
        return message(self.ANSWER)

    def grader(self, body):
        prompt = prompt_of(body)
        answer = {"notes": "Read it.", "verdict": "fail" if "critical" in prompt else "partial"}
        for key, text in re.findall(r'<expectation name="(e\d+)">\n(.+)', prompt):
            word = "fail" if text == self.missed else text.split()[0].replace("The", "pass")
            grade, quote = ("pass", "Low water") if word == "invent" else (word, "is at 09:10")
            answer[key] = {"grade": grade, "evidence": quote, "reason": "Seen."}
        return message(answer)

    def drafter(self, body):
        case = {"case_type": "control", "expected_output": "A time."}
        case["expectations"] = ["pass with a time", "pass in one line"]
        names = ("One Harbour", "two-harbours")
        return message({"scenarios": [{**case, "id": n, "prompt": f"Tides: {n}"} for n in names]})
