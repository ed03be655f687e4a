"""The names by which a link can reach into a page."""

import html
import re
from collections import Counter
from collections.abc import Iterable

from speclint.model.pages import Page

_EXPLICIT = re.compile(r"""\b(?:id|name)=["']?([^"'\s>]+)|\{:? ?#([\w.:-]+)\}""")
_HTML_HEADING = re.compile(r"<h[1-6][^<>]*>(.{0,500}?)</h[1-6]>", re.IGNORECASE)
_MARKUP = re.compile(r"\]\([^()]*\)|</?\w[^<>]*>|\{:? ?#[\w.:-]+\}")


def anchors(page: Page) -> list[str]:
    """Each heading as GitHub names it, and every explicit id."""
    markup = "\n".join(block.span.text for block in page.blocks if block.kind != "code")
    seen: Counter[str] = Counter()
    found = []
    for title in (*(heading.title for heading in page.headings), *_HTML_HEADING.findall(markup)):
        slug = _slug(title)
        found.append(f"{slug}-{seen[slug]}" if seen[slug] else slug)
        seen[slug] += 1
    return [*found, *(attribute or braced for attribute, braced in _EXPLICIT.findall(markup))]


def match(wanted: str, known: Iterable[str]) -> str | None:
    """The anchor that is meant. Renderers differ on punctuation, so only the words must agree."""
    words = _words(wanted)
    alike = [anchor for anchor in known if _words(anchor).lower() == words.lower()]
    return wanted if words in map(_words, alike) else next(iter(alike), None)


def _slug(title: str) -> str:
    # Every second part is code, where angle brackets are text.
    parts = [part if n % 2 else _MARKUP.sub("", part) for n, part in enumerate(title.split("`"))]
    return re.sub(r"[^\w -]", "", html.unescape("".join(parts)).strip().lower()).replace(" ", "-")


def _words(anchor: str) -> str:
    return re.sub(r"[\W_]", "", anchor)
