"""The front matter keys that each host knows."""

from speclint import Field, Skill

SPEC_KEYS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")
_KEYS = {
    "spec": SPEC_KEYS,
    "codex": ("name", "description", "metadata"),
    "claude-code": (
        *SPEC_KEYS,
        "when_to_use",
        "argument-hint",
        "arguments",
        "disable-model-invocation",
        "user-invocable",
        "disallowed-tools",
        "model",
        "effort",
        "context",
        "agent",
        "background",
        "hooks",
        "paths",
        "shell",
    ),
}
ALL_KEYS = _KEYS["claude-code"]
_DEFAULTS = {"user-invocable": True, "disable-model-invocation": False}


def restates_default(key: str, field: Field) -> bool:
    """Whether the field would change nothing under that key, so that a slip in it is harmless."""
    return key in _DEFAULTS and field.value is _DEFAULTS[key]


def known_keys(skill: Skill) -> set[str]:
    """The keys that at least one of the skill's hosts reads."""
    return {key for host in skill.hosts or _KEYS for key in _KEYS[host]}
