"""The studio's style was written for Codex, and parts of it hold only there."""

from speclint import Skill


def is_for_codex(skill: Skill) -> bool:
    """True unless `[skills] hosts` names only other hosts."""
    return not skill.hosts or "codex" in skill.hosts
