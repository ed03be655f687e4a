"""A `SKILL.md`, as a `Skill`."""

import os
import posixpath
import re
from collections.abc import Sequence

from speclint.model.front_matter import FrontMatter
from speclint.model.skills import DanglingSkill, Skill
from speclint.model.source import Source, Span
from speclint.skills.blocks import read_page
from speclint.skills.front_matter import body_start, front_matter_at
from speclint.skills.inlines import comments
from speclint.skills.placement import placement
from speclint.skills.surroundings import SkillSurroundings
from speclint.workspace import Workspace

_YAML_COMMENT = re.compile(rb"(?<![^ \t\n])#.*")


def read(path: str, workspace: Workspace) -> Skill | DanglingSkill:
    view = workspace.view
    if view.kind(path) != "dangling":
        return read_skill(path, workspace)
    return DanglingSkill(
        source=Source(path, b""),
        comments=lambda source: (),
        target=view.real(path),
        placement=placement(path.removesuffix("/SKILL.md"), view),
    )


def read_skill(path: str, workspace: Workspace) -> Skill:
    """Raises UnreadableError."""
    view = workspace.view
    front_matter = front_matter_at(path, view)
    source = front_matter.span.source
    body = read_page(source, front_matter.span.end_byte)
    folder_name = posixpath.basename(posixpath.dirname(path)) or os.path.basename(view.root)

    def comments_in(other: Source) -> Sequence[Span]:
        if other.path == path:
            return [*_yaml_comments(front_matter), *comments(body)]
        if other.path.lower().endswith(".md"):
            return comments(read_page(other, body_start(other)))
        return [Span(other, *found.span()) for found in _YAML_COMMENT.finditer(other.data)]

    return Skill(
        source=source,
        comments=comments_in,
        name=front_matter.text("name") or folder_name,
        folder_name=folder_name,
        front_matter=front_matter,
        body=body,
        hosts=workspace.settings.skills.hosts,
        is_symlink=posixpath.basename(view.real(path)) != posixpath.basename(path),
        surroundings=SkillSurroundings(workspace),
    )


def _yaml_comments(front_matter: FrontMatter) -> list[Span]:
    source, start, end = front_matter.span
    quoted = [f.span for f in front_matter.fields.values() if f.style in ("quoted", "block")]
    found = []
    while comment := _YAML_COMMENT.search(source.data, start, end):
        holder = next((s for s in quoted if s.start_byte <= comment.start() < s.end_byte), None)
        start = holder.end_byte if holder else comment.end()
        found += [] if holder else [Span(source, *comment.span())]
    return found
