"""Agent skills."""

from dataclasses import dataclass

from speclint.model.document import Document


@dataclass(eq=False, kw_only=True)
class Skill(Document):
    """A `SKILL.md` and the files around it."""

    name: str  # from the front matter, or else the folder's
