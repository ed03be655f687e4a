"""Plugins, and the files that an agent's host reads to load one."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from speclint.model.document import Document
from speclint.model.front_matter import Flaw
from speclint.model.source import Span
from speclint.model.tree import Node

# `ignored`: nothing is there, and git would ignore it. `unknown`: speclint cannot see the place.
Presence = Literal["file", "folder", "wrong case", "missing", "ignored", "unknown"]
ConfigRole = Literal["plugin", "marketplace", "hooks", "settings", "mcp", "openai"]


class AgentPlugin(NamedTuple):
    """A folder that has a manifest, or that a marketplace above it lists."""

    root: str
    name: str
    hosts: frozenset[str]
    manifests: Sequence[Node]  # and marketplace entries; null if one does not parse


class Members(NamedTuple):
    """The names by which what a plugin or a project holds can be called."""

    skills: frozenset[str]  # commands too: the host calls both alike
    agents: frozenset[str]


class Disk(Protocol):
    """What a reader looks up outside a file, when a rule asks. Paths are from the project root."""

    def presence(self, path: str) -> Presence: ...
    def text(self, path: str) -> str: ...
    def paths_named(self, name: str) -> Sequence[str]: ...
    def copied_names(self, folder: str) -> set[str]: ...
    def members(self, folder: str) -> Members: ...
    def plugins_around(self, folder: str) -> Sequence[AgentPlugin]: ...


@dataclass(eq=False, kw_only=True)
class HostFile(Document):
    """A file that Claude Code or Codex reads."""

    plugin: AgentPlugin | None
    plugin_roots: Sequence[str]  # what `${CLAUDE_PLUGIN_ROOT}` may be, the likeliest first
    project: str | None  # the folder that holds the `.claude/` or the like in which it lies
    hosts: tuple[str, ...]  # `[skills] hosts`; empty means that any host will do
    loaded_by: frozenset[str]  # those hosts, or else the ones that its folders imply
    disk: Disk

    @property
    def folder(self) -> str:
        """From the project root; empty at the root."""
        return posixpath.dirname(self.path)

    @property
    def header(self) -> Span:
        """The first line: the place for a finding about the file as a whole."""
        return self.source.line_span(1)


@dataclass(eq=False, kw_only=True)
class ConfigFile(HostFile):
    """A manifest, a hook file, a list of MCP servers, or a skill's `agents/openai.yaml`."""

    role: ConfigRole
    base: str  # the folder that its paths start from
    tree: Node  # null if the file does not parse
    flaw: Flaw | None

    @property
    def is_parsed(self) -> bool:
        return self.flaw is None


def local_source(marketplace: Node, entry: Node) -> tuple[Node, str] | None:
    """Returns where an entry's source is written, and its local path; None if it is remote."""
    source = entry.get("source")
    if source and source.text("source") == "local":
        source = source.get("path")
    if not source or not isinstance(source.value, str) or ":" in source.value:
        return None
    metadata = marketplace.get("metadata")
    is_bare = metadata and not source.value.startswith(".")
    return source, posixpath.join(
        metadata.text("pluginRoot") if metadata and is_bare else "", source.value
    )
