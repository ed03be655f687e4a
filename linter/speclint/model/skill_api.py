"""Names that `speclint` exports."""

from speclint.model.front_matter import Field, FrontMatter
from speclint.model.pages import Block, Fence, Heading, Page, Section, Sentence
from speclint.model.references import BundledPage, Link, Mention
from speclint.model.skills import DanglingSkill, Sibling, Skill

__all__ = [
    "Block",
    "BundledPage",
    "DanglingSkill",
    "Fence",
    "Field",
    "FrontMatter",
    "Heading",
    "Link",
    "Mention",
    "Page",
    "Section",
    "Sentence",
    "Sibling",
    "Skill",
]
