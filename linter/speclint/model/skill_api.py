"""Names that `speclint` exports."""

from speclint.model.skills import Skill

__all__ = ["Skill"]
