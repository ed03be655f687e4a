"""Makes the document for a skill, or for a file of a plugin."""

import posixpath
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Sequence
from typing import Any

from speclint.model.document import Document
from speclint.model.errors import UnreadableError
from speclint.model.front_matter import Flaw, FrontMatter
from speclint.model.plugins import ConfigFile, ConfigRole
from speclint.model.skills import DanglingSkill, Instructions, LinkedSkill, Skill
from speclint.model.source import Source, Span
from speclint.model.tree import Node
from speclint.skills import places, yaml
from speclint.skills.blocks import read_page
from speclint.skills.discovery import SKILL_FILE
from speclint.skills.front_matter import front_matter_at, read_front_matter
from speclint.skills.inlines import comments
from speclint.skills.lookup import folder_name_of
from speclint.skills.placement import placement
from speclint.skills.plugins import layout
from speclint.skills.plugins.discovery import role_of
from speclint.skills.surroundings import ProjectDisk, ProjectSurroundings
from speclint.skills.tree import LimitError, ParseError, load_json
from speclint.workspace import Workspace

_YAML_COMMENT = re.compile(rb"(?<![^ \t\n])#.*")


def read(path: str, workspace: Workspace) -> Skill | DanglingSkill:
    view = workspace.view
    if view.kind(path) != "dangling":
        return read_skill(path, workspace)
    target = view.real(path)
    return DanglingSkill(
        source=Source(path, b""),
        comments=_comments,
        target=target,
        is_made_later=places.is_in_project(target)
        and places.presence(target, view) in ("ignored", "unknown"),
        placement=placement(path.removesuffix("/SKILL.md"), view),
    )


def read_skill(path: str, workspace: Workspace) -> Skill:
    """Raises UnreadableError."""
    view, folder = workspace.view, posixpath.dirname(path)
    front_matter = front_matter_at(path, view)
    folder_name = folder_name_of(path, view)
    skill = Skill(
        **_host_file(front_matter.span.source, workspace),
        role="skill",
        name=front_matter.text("name") or folder_name,
        front_matter=front_matter,
        body=read_page(front_matter.span.source, front_matter.span.end_byte),
        folder_name=folder_name,
        is_top_folder=view.kind(places.join(folder, ".git")) != "missing"
        or (not folder and places.has_plugin_folder("", view)),
        is_symlink=posixpath.basename(view.real(path)) != posixpath.basename(path),
        has_byte_order_mark=view.read(path).startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)),
    )
    skill.surroundings = ProjectSurroundings(skill, workspace)
    return skill


def read_plugin_file(path: str, workspace: Workspace) -> Document | None:
    """None if no host reads the file. Raises UnreadableError."""
    view = workspace.view
    if posixpath.basename(path) == SKILL_FILE:
        return LinkedSkill(source=Source(path, b""), comments=_comments)
    if not (found := role_of(path, view)):
        return None
    role, base = found
    source = view.source(path)
    if role != "agent" and role != "command":
        return _config_file(source, role, base, workspace)
    front_matter = read_front_matter(source, tabs_may_indent=True)
    document = Instructions(
        **_host_file(source, workspace),
        role=role,
        name=front_matter.text("name") or posixpath.basename(path).removesuffix(".md"),
        front_matter=front_matter,
        body=read_page(source, front_matter.span.end_byte),
    )
    document.surroundings = ProjectSurroundings(document, workspace)
    return document


def _config_file(source: Source, role: ConfigRole, base: str, workspace: Workspace) -> ConfigFile:
    flaw = None
    try:
        tree = yaml.load(source.whole()) if role == "openai" else load_json(source)
    except LimitError as error:
        raise UnreadableError(error.problem) from None
    except ParseError as error:
        tree, flaw = Node(None, source.whole(), "plain"), Flaw("invalid", error.span, error.problem)
    fields = _host_file(source, workspace)
    return ConfigFile(**fields, role=role, base=base, tree=tree, flaw=flaw)


def _host_file(source: Source, workspace: Workspace) -> dict[str, Any]:
    """The fields of `HostFile`."""
    view, hosts = workspace.view, workspace.settings.skills.hosts
    folder = posixpath.dirname(source.path)
    return {
        "source": source,
        "comments": _comments,
        "plugin": layout.plugin_of(folder, view),
        "plugin_roots": layout.plugin_roots(folder, view),
        "project": layout.project_of(folder),
        "hosts": hosts,
        "loaded_by": layout.hosts_of(folder, hosts, view),
        "disk": ProjectDisk(view),
    }


def _comments(source: Source) -> Sequence[Span]:
    """JSON has none."""
    if source.path.lower().endswith(".md"):
        front_matter = read_front_matter(source)
        body = read_page(source, front_matter.span.end_byte)
        return [*_front_matter_comments(front_matter), *comments(body)]
    if source.path.endswith(".json"):
        return ()
    return [Span(source, *found.span()) for found in _YAML_COMMENT.finditer(source.data)]


def _front_matter_comments(front_matter: FrontMatter) -> list[Span]:
    source, start, end = front_matter.span
    quoted = [f.span for f in front_matter.fields.values() if f.style in ("quoted", "block")]
    found = []
    while comment := _YAML_COMMENT.search(source.data, start, end):
        holder = next((s for s in quoted if s.start_byte <= comment.start() < s.end_byte), None)
        start = holder.end_byte if holder else comment.end()
        found += [] if holder else [Span(source, *comment.span())]
    return found
