"""The model as the agent: a clean context, the skill verbatim, and tools on a scratch folder."""

from typing import Any

from speclint.evals import prompts
from speclint.evals.checks import one_line
from speclint.evals.results import CaseError, Execution, timed_out
from speclint.evals.scratch import Scratch
from speclint.evals.tools import DEFINITIONS, ToolError, Tools
from speclint.judge.client import CallError, Client, OutOfTimeError
from speclint.model.evals import EvalCase

MAX_TURNS = 40
_MAX_TOKENS = 12_000


def run_model(client: Client, skill: str | None, case: EvalCase, scratch: Scratch) -> Execution:
    """`skill` is its text, or None for a run without it."""
    system: list[dict[str, Any]] = [{"type": "text", "text": prompts.EXECUTOR}]
    if skill is not None:
        system.append({"type": "text", "text": prompts.active_skill(skill)})
    system[-1]["cache_control"] = {"type": "ephemeral"}
    request = prompts.task(case.prompt, scratch.inputs)
    messages: list[dict[str, Any]] = [{"role": "user", "content": request}]
    fixed = {"system": system, "tools": DEFINITIONS, "max_tokens": _MAX_TOKENS}
    tools = Tools(scratch)
    left, said = case.timeout_seconds, ""
    for _ in range(MAX_TURNS):
        try:
            reply = client.send(within=left, messages=messages, **fixed)
        except OutOfTimeError:
            raise timed_out(case.timeout_seconds) from None
        # Only the model's own time counts, and not waits for the cap or a rate limit.
        if (left := left - reply.seconds) <= 0:
            raise timed_out(case.timeout_seconds)
        said = reply.text.encode(errors="replace").decode() or said
        if reply.stop_reason == "end_turn":
            return Execution(said, scratch.created(), tools.steps, tools.simulated)
        calls = [block for block in reply.content if block.get("type") == "tool_use"]
        if reply.stop_reason != "tool_use" or not calls:
            raise CallError(f"the model stopped early ({reply.stop_reason})")
        tools.steps += [f"said: {one_line(said, 1000)}"] if reply.text else []
        messages.append({"role": "assistant", "content": reply.content})
        messages.append({"role": "user", "content": [_answer(call, tools) for call in calls]})
    raise CaseError("fail", "turn-limit", f"the agent was not done after {MAX_TURNS} turns")


def _answer(call: dict[str, Any], tools: Tools) -> dict[str, Any]:
    result = {"type": "tool_result", "tool_use_id": call.get("id")}
    try:
        text = tools.call(str(call.get("name")), call.get("input"))
    except ToolError as error:
        text, result["is_error"] = str(error), True
    return {**result, "content": text.encode(errors="replace").decode()}
