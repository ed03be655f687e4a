"""Misspelt tools and models."""

import re
from collections.abc import Iterator

from speclint import Fail, Instructions
from speclint_rules.skill._shared.spelling import near_miss

# Former names are here too: they are no slips.
TOOLS = (
    *("Agent", "AskUserQuestion", "Bash", "BashOutput", "CronCreate", "CronDelete", "CronList"),
    *("Edit", "EnterPlanMode", "EnterWorktree", "ExitPlanMode", "ExitWorktree", "Glob", "Grep"),
    *("Monitor", "MultiEdit", "NotebookEdit", "NotebookRead", "PowerShell", "Read", "SendMessage"),
    *("Skill", "SlashCommand", "Task", "TaskCreate", "TaskGet", "TaskList", "TaskOutput"),
    *("TaskStop", "TaskUpdate", "TodoRead", "TodoWrite", "ToolSearch", "WebFetch", "WebSearch"),
    *("Workflow", "Write"),
)
_MODELS = ("sonnet", "opus", "haiku", "inherit")
_TOOL_KEYS = {"agent": ("tools", "disallowedTools")}
_ARGUMENTS = re.compile(r"\([^()]*+(?:\([^()]*+\)[^()]*+)*+\)")


def meant_tool(word: str) -> str | None:
    """With another first letter it is more likely another word, as `hash` is."""
    meant = None if word in TOOLS else near_miss(word, TOOLS)
    return meant if meant and meant[0] == word[0].upper() else None


def misspelt_tools(document: Instructions) -> Iterator[Fail]:
    """One finding for each field."""
    for key in _TOOL_KEYS.get(document.role, ("allowed-tools", "disallowed-tools")):
        if not (field := document.front_matter.fields.get(key)):
            continue
        values = field.value if field.style == "list" else [field.value]
        text = _ARGUMENTS.sub("", ",".join(value for value in values if isinstance(value, str)))
        # Other hosts have tools such as `read`.
        words = [w for w in re.findall(r"[^\s,]+", text) if document.loaded_by or w[0].isupper()]
        slips = {word: meant for word in words if (meant := meant_tool(word))}
        span = field.key_span if field.style == "list" else field.span.first_line()
        if slips:
            written, meant = ("`, `".join(names) for names in (slips, slips.values()))
            message = f"Claude Code has no tool `{written}`; did you mean `{meant}`?"
            yield Fail(span, message, f"Write `{meant}`", kind="tool")
        if unclosed := re.search(r"\w+\((?![^)]*\))", text):
            message = f"`{unclosed[0]}` is never closed, so it swallows the tools after it"
            yield Fail(field.key_span, message, "Add the `)`", kind="tool")


def misspelt_model(document: Instructions) -> Iterator[Fail]:
    written = document.front_matter.text("model")
    words = written.lower().split("-")
    for word in words if words[0] == "claude" or len(words) == 1 else ():
        if meant := near_miss(word, _MODELS):
            yield Fail(
                document.front_matter.fields["model"].span,
                f"There is no model `{written}`, so the request fails; did you mean `{meant}`?",
                f"Write `{written.lower().replace(word, meant)}`",
                kind="model",
            )
