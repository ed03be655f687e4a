"""The pages that a skill leads an agent to."""

import posixpath
import re
from collections.abc import Iterator

from speclint.fs.view import View
from speclint.model.references import BundledPage
from speclint.model.skills import Instructions
from speclint.model.source import Source, Span
from speclint.skills.front_matter import read_front_matter
from speclint.skills.links import Links
from speclint.skills.places import join

MAX_PAGES = 500

_NAME_BACKWARDS = re.compile(rb"[\w\x80-\xff./%-]+")


def pages(skill: Instructions, links: Links, view: View) -> list[BundledPage]:
    """Breadth first, so that each page is reached by its shortest way."""
    own = {path for path in skill.files if path.lower().endswith(".md")}
    found: list[BundledPage] = []
    seen = {skill.path}
    sources = [skill.source]
    for source in sources:
        own_links = links.of(source) if source is skill.source else ()
        linked = [(link.path, link.span) for link in own_links if link.status != "missing"]
        named = _named(source, skill.folder, own) if own - seen else ()
        for path, span in (*linked, *named):
            name = posixpath.basename(path).lower()
            if path in seen or not name.endswith(".md") or name == "skill.md":
                continue
            seen.add(path)
            page = view.needed_source(path) if len(found) < MAX_PAGES else None
            # An agent or a command that the skill points to is not one of its pages.
            if page and (path in own or not read_front_matter(page).text("description")):
                found.append(BundledPage(page.whole(), span))
                # At the top of a repository, the README and its kin lead to the project's guides.
                sources += [page] if path in own and "/" in path else []
    return found


def _named(source: Source, folder: str, own: set[str]) -> Iterator[tuple[str, Span]]:
    """The skill's own pages that the text names, be it only by the end of their paths."""
    for ending in re.finditer(rb"\.md\b", source.data):
        end = ending.end()
        name = _NAME_BACKWARDS.match(source.data[max(0, end - 255) : end][::-1])
        span = Span(source, end - (name.end() if name else 0), end)
        written = span.text.lstrip("/").replace("%20", " ")
        paths = [join(posixpath.dirname(source.path), written), join(folder, written)]
        if posixpath.dirname(source.path) == folder:
            paths += sorted(path for path in own if path.endswith(f"/{written}"))
        if path := next((candidate for candidate in paths if candidate in own), None):
            yield path, span
