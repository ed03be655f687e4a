"""Names that `speclint` exports."""

from speclint.model.front_matter import Field, FrontMatter
from speclint.model.pages import Block, Fence, Heading, Page, Section
from speclint.model.skills import DanglingSkill, Skill

__all__ = [
    "Block",
    "DanglingSkill",
    "Fence",
    "Field",
    "FrontMatter",
    "Heading",
    "Page",
    "Section",
    "Skill",
]
