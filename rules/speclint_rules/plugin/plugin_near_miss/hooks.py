"""Hooks that never run, because of their event or their matcher."""

import re
import warnings
from collections.abc import Iterator

from speclint import Document, Fail
from speclint_rules.plugin._shared.parts import hook_groups, hook_tables
from speclint_rules.plugin.plugin_near_miss.keys import in_map
from speclint_rules.plugin.plugin_near_miss.tools import TOOLS, meant_tool
from speclint_rules.skill._shared.spelling import near_miss

_TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest")
_EVENTS = (
    *_TOOL_EVENTS,
    *("SessionStart", "SessionEnd", "UserPromptSubmit", "Notification", "Stop", "StopFailure"),
    *("SubagentStart", "SubagentStop", "PreCompact", "PostCompact", "Setup", "TeammateIdle"),
    *("TaskCreated", "TaskCompleted", "ConfigChange", "WorktreeCreate", "WorktreeRemove"),
    *("InstructionsLoaded", "PermissionDenied", "CwdChanged", "FileChanged"),
)
_PERMISSION_RULE = re.compile(r"(\w+)\([\w/*][^|]*\)")


def near_misses(document: Document) -> Iterator[Fail]:
    for table in hook_tables(document):
        for event, _ in table.entries:
            if meant := near_miss(event.value, _EVENTS):
                message = f"There is no hook event `{event.value}`; did you mean `{meant}`?"
                yield Fail(event.span, message, f"Write `{meant}`", kind="event")
    for event_name, group in hook_groups(document):
        yield from in_map(group, ["matcher"])
        matcher = group.get("matcher")
        if matcher and event_name in _TOOL_EVENTS and (slip := _slip_in(group.text("matcher"))):
            message = f"The matcher `{matcher.span.brief().strip(chr(34))}` {slip[0]}"
            yield Fail(matcher.span, message, slip[1], kind="matcher")


def _slip_in(matcher: str) -> tuple[str, str] | None:
    """What is wrong with it, and the remedy. A matcher is tried on the tool's name alone."""
    rule = _PERMISSION_RULE.fullmatch(matcher)
    if (rule and rule[1] in TOOLS) or " == " in matcher:
        return (
            "never matches, since it is tried on the tool's name alone",
            "Name only the tool, and test its input with the hook's `if` or in the script",
        )
    if re.fullmatch(r"[\w|, ]+", matcher):
        names = re.findall(r"\w+", matcher)
        for name in names:
            if (meant := meant_tool(name)) and meant not in names:
                return f"does not match the tool `{meant}`", f"Write `{meant}` for `{name}`"
    elif matcher != "*" and not _is_pattern(matcher):
        return "is not a valid regular expression, so it never matches", "Name tools: `Edit|Write`"
    return None


def _is_pattern(matcher: str) -> bool:
    """The host's dialect is JavaScript's, so only the faults that both share count."""
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(matcher[:1000])
    except re.error as error:
        is_shared = error.msg.startswith(("missing )", "unbalanced", "nothing to repeat"))
        return len(matcher) > 1000 or not is_shared
    except (RecursionError, OverflowError):
        pass
    return True
