"""What it takes to start Claude Code or Codex so that a prompt can reach nothing but the model."""

import re
from typing import Any

from speclint.judge.backends.base import json_object

# Without the first, `@path` in a prompt sends that file, even when there are no tools.
CLAUDE_ENV = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_MAX_RETRIES": "2"}
# `--bare` would drop the user's login, and `--safe-mode` alone still reads a project's settings.
CLAUDE_WITHOUT_TOOLS = (
    *("--safe-mode", "--setting-sources", "user", "--strict-mcp-config"),
    *("--disable-slash-commands", "--tools", "", "--no-session-persistence"),
)
CODEX_FLAGS = (
    *("--json", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--ignore-rules"),
    *("-c", "approval_policy=never", "-c", "project_doc_max_bytes=0"),
    *("-c", "web_search=disabled", "-c", "agents.enabled=false"),
    *("-c", "tools.experimental_request_user_input.enabled=false"),
    *("--disable", "apps", "--disable", "plugins", "--disable", "hooks", "--disable", "goals"),
    *("--disable", "image_generation", "--disable", "sleep_tool"),
)
CODEX_WITHOUT_TOOLS = (
    *("-s", "read-only", "--disable", "shell_tool", "--disable", "view_image"),
    *("-c", "skills.include_instructions=false", "-c", "include_environment_context=false"),
    *("-c", "include_permissions_instructions=false"),
)
# Codex has no flag for its last tools. A model's catalogue entry with these fields has none.
CODEX_MODEL_WITHOUT_TOOLS: dict[str, Any] = {
    "tool_mode": None,
    "apply_patch_tool_type": None,
    "multi_agent_version": None,
    "experimental_supported_tools": [],
    "shell_type": "disabled",
}


def escape_mentions(text: str) -> str:
    """The text with `@` and `$` as JSON escapes: hosts load the file or skill that they name."""
    return re.sub("[@$]", lambda sign: f"\\u{ord(sign[0]):04x}", text)


def json_lines(out: str) -> list[dict[str, Any]]:
    """The events that a host printed. Any other line is passed over."""
    return [event for line in out.split("\n") if (event := json_object(line))]
