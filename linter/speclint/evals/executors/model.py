"""The model as the agent: a clean context, the skill, and tools on a scratch folder."""

import json
import re
from typing import Any

from speclint.evals import prompts
from speclint.evals.execution import Execution, out_of_turns, timed_out
from speclint.evals.executors.assignment import CaseAssignment
from speclint.evals.executors.tools import DEFINITIONS, ToolError, Tools
from speclint.judge.client import CallError, Client, OutOfTimeError
from speclint.model.eval_runs import ToolCall
from speclint.reports.text import one_line

_MAX_TOKENS = 16_000  # thinking included
# These put what they say between tool calls in thinking blocks, which are empty unless asked for.
_SPEAKS_IN_THINKING = re.compile(r"(?:fable|mythos)-\d|(?:opus|sonnet)-(?:5-[5-9]|[6-9])(?!\d)")


def run_model(client: Client, assignment: CaseAssignment) -> Execution:
    case, scratch, masks = assignment.case, assignment.scratch, assignment.masks
    system: list[dict[str, Any]] = [{"type": "text", "text": prompts.EXECUTOR}]
    if (skill := assignment.instructions()) is not None:
        system.append({"type": "text", "text": prompts.active_skill(skill)})
    system[-1]["cache_control"] = {"type": "ephemeral"}
    request = prompts.task(masks.hide(case.prompt), scratch.inputs)
    messages: list[dict[str, Any]] = [{"role": "user", "content": request}]
    fixed = {"system": system, "tools": DEFINITIONS, "max_tokens": _MAX_TOKENS}
    if _SPEAKS_IN_THINKING.search(client.options.model):
        fixed["thinking"] = {"type": "adaptive", "display": "summarized"}
    tools, made = Tools(scratch, masks), list[ToolCall]()
    left, said = case.timeout_seconds, ""
    for _ in range(case.max_turns):
        try:
            reply = client.send(within=left, messages=messages, **fixed)
        except OutOfTimeError:
            raise timed_out(case.timeout_seconds) from None
        # Only the model's own time counts, and not waits for the cap or a rate limit.
        if (left := left - reply.seconds) <= 0:
            raise timed_out(case.timeout_seconds)
        said = reply.text.encode(errors="replace").decode() or said
        if reply.stop_reason == "end_turn":
            return Execution(said, scratch.created(), tools.steps, tools.simulated, calls=made)
        calls = [block for block in reply.content if block.get("type") == "tool_use"]
        if reply.stop_reason != "tool_use" or not calls:
            raise CallError(f"the model stopped early ({reply.stop_reason})")
        if narration := one_line(reply.narration, 4000):
            tools.steps.append(f"said: {narration}")
        made += [ToolCall(str(call.get("name")), json.dumps(call.get("input"))) for call in calls]
        messages.append({"role": "assistant", "content": reply.content})
        messages.append({"role": "user", "content": [_answer(call, tools) for call in calls]})
    raise out_of_turns(case.max_turns)


def _answer(call: dict[str, Any], tools: Tools) -> dict[str, Any]:
    result = {"type": "tool_result", "tool_use_id": call.get("id")}
    try:
        text = tools.call(str(call.get("name")), call.get("input"))
    except ToolError as error:
        text, result["is_error"] = str(error), True
    return {**result, "content": text.encode(errors="replace").decode()}
