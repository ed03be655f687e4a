"""Follows a page's relative links to the disk. Nothing is ever fetched."""

import posixpath
import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Literal
from urllib.parse import quote, unquote

from speclint.analysis.fences import nested_samples
from speclint.fs.view import View
from speclint.model.errors import UnreadableError
from speclint.model.pages import Page
from speclint.model.references import Link
from speclint.model.skills import Instructions
from speclint.model.source import Source, Span
from speclint.skills import places
from speclint.skills.anchors import Anchors
from speclint.skills.blocks import read_page
from speclint.skills.front_matter import body_start
from speclint.skills.inlines import destinations, possible_destinations

_NOT_RELATIVE = re.compile(
    r"[a-zA-Z][\w+.-]*:|[/~@?\\]|www\.|[\w.-]+\.(?:com|org|net|io|dev)(?:/|$)"
)
_PLACEHOLDER = re.compile(
    r"[{}<>\[\]$*|…`\"]|\.\.\.|%s|path/to|\bpath-to|\byour[-_]|\b(?:X{3,}|N{3,}|x{3,}|YYYY)"
    r"|^[A-Z_]*(?:URL|LINK|PATH)\b"
)
_DECORATION = re.compile(r"\\(?=[ ()_])|:\d{1,9}(?:-\d{1,9})?$")  # an escape, or a line number
_PROJECT_DIR = re.compile(r"\$\{?CLAUDE_PROJECT_DIR\}?/")
_BARE_NAMES = frozenset({"LICENSE", "Makefile", "Dockerfile", "scripts", "references", "assets"})
_ALWAYS_THERE = re.compile(r"#*|top|readme|L\d+.*|:~:.*")
_MAX_SUGGESTIONS = 20  # each costs a comparison with every name on offer


class Links:
    """The links of one skill, agent or command, and of its pages."""

    def __init__(self, owner: Instructions, view: View) -> None:
        self._owner = owner
        self._view = view
        self._links: dict[str, Sequence[Link]] = {}
        self._pages: dict[str, Page | None] = {owner.path: owner.body}
        self._anchors: dict[str, Anchors] = {}
        self._suggestions = 0

    def of(self, source: Source) -> Sequence[Link]:
        if source.path not in self._links:
            page = self.page(source.path, source)
            self._links[source.path] = [
                self._follow(span, is_image)
                for block in (page.blocks if page else ())
                for span, is_image in destinations(block)
                if not _NOT_RELATIVE.match(span.text)
            ]
        return self._links[source.path]

    def broken_in(self, source: Source) -> list[Link]:
        """A page is parsed only if something in it, be it in code, looks like a broken link."""
        if source is not self._owner.source:
            spans = (
                span for span in possible_destinations(source) if not _NOT_RELATIVE.match(span.text)
            )
            if not any(self._follow(span, False).is_broken for span in spans):
                return []
        broken = [link for link in self.of(source) if link.is_broken]
        samples = nested_samples(source.whole()) if broken else ()
        return [
            link for link in broken if not any(sample.contains(link.span) for sample in samples)
        ]

    def page(self, path: str, source: Source | None = None) -> Page | None:
        if path not in self._pages:
            try:
                source = source or self._view.source(path)
                self._pages[path] = read_page(source, body_start(source))
            except UnreadableError:
                self._pages[path] = None
        return self._pages[path]

    def _follow(self, span: Span, is_image: bool) -> Link:
        link = Link(span, is_image, "unchecked")
        written, _, anchor = span.text.partition("#")
        if not written:
            return self._into(link._replace(status="found", path=span.path), anchor)
        folders, tail = self._starts(written.partition("?")[0], span.path)
        target = unquote(_DECORATION.sub("", tail))
        paths = [places.join(folder, target.lstrip("/")) for folder in folders]
        if not paths or not places.is_visible(paths[0], self._view):
            return link
        spelt = [places.spelling(path, self._owner.folder, self._view) for path in paths]
        if exact := [path for path in paths if path in spelt]:
            return self._into(link._replace(status="found", path=exact[0]), anchor)
        if found := next(filter(None, spelt), None):
            better = span.text.replace(tail, _respelt(tail, found), 1)
            status: Literal["found", "wrong case"] = (
                "found" if better == span.text else "wrong case"
            )
            return link._replace(status=status, path=found, better=better)
        if _PLACEHOLDER.search(target) or not _looks_like_a_path(target):
            return link
        return link._replace(
            status="missing", path=paths[0], better=self._likeliest(paths[0], span)
        )

    def _starts(self, written: str, page: str) -> tuple[list[str], str]:
        """The folders that a destination may start from, the usual one first, and its rest."""
        owner = self._owner
        projects = [] if owner.project is None else [owner.project]
        if variable := _PROJECT_DIR.match(written):
            return projects, written[variable.end() :]
        base, tail = places.split_base(written)
        if base == "plugin":
            return list(owner.plugin_roots), tail
        homes = [owner.folder, posixpath.dirname(self._view.real(owner.path))]
        if owner.role != "skill":
            homes += owner.plugin_roots
        return homes if base else [posixpath.dirname(page), *homes, *projects], tail

    def _into(self, link: Link, anchor: str) -> Link:
        wanted = unquote(anchor).removeprefix("user-content-")
        if _ALWAYS_THERE.fullmatch(wanted) or _PLACEHOLDER.search(wanted):
            return link
        if not link.path.lower().endswith(".md") or not (page := self.page(link.path)):
            return link
        if link.path not in self._anchors:
            self._anchors[link.path] = Anchors(page)
        known = self._anchors[link.path]
        meant = known.match(wanted)
        # One that differs in punctuation too was written for another renderer.
        if meant and (meant == wanted or meant.lower() != wanted.lower()):
            return link
        nearest = meant or self._nearest(wanted, known.names)
        better = f"{link.span.text.partition('#')[0]}#{nearest}" if nearest else ""
        return link._replace(status="wrong case" if meant else "no anchor", better=better)

    def _likeliest(self, missing: str, span: Span) -> str:
        """A file of the same name elsewhere in the skill, or of a like name in the same folder."""
        folder, name = posixpath.split(missing)
        moved = [path for path in self._owner.files if posixpath.basename(path) == name]
        near = self._nearest(name, list(self._view.list(folder)))
        found = moved[0] if len(moved) == 1 else near and posixpath.join(folder, near)
        if not found or found in (span.path, missing):
            return ""
        return posixpath.relpath(f"/{found}", f"/{posixpath.dirname(span.path)}")

    def _nearest(self, word: str, choices: list[str]) -> str:
        self._suggestions += 1
        offered = choices if self._suggestions <= _MAX_SUGGESTIONS else []
        return next(iter(get_close_matches(word[:200], offered, n=1, cutoff=0.8)), "")


def _looks_like_a_path(target: str) -> bool:
    """`(url)` and `(either/or)` are not."""
    return "." in target or target.endswith("/") or target.partition("/")[0] in _BARE_NAMES


def _respelt(written: str, path: str) -> str:
    """The destination with each of its names in the letter case of the path that it means."""
    parts, names = written.split("/"), path.split("/")
    for index in reversed(range(len(parts))):
        plain = unquote(parts[index])
        if names and plain not in ("", ".") and plain.lower() == names[-1].lower():
            name = names.pop()
            parts[index] = name if plain == parts[index] else quote(name)
    return "/".join(parts)
