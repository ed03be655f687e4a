"""The names by which a link can reach into a page."""

import html
import re
from collections import Counter

from speclint.model.pages import Page

_EXPLICIT = re.compile(r"""\b(?:id|name)=["']?([^"'\s>]+)|\{:? ?#([\w.:-]+)\}""")
_HTML_HEADING = re.compile(r"<h[1-6][^<>]*>(.{0,500}?)</h[1-6]>", re.IGNORECASE)
_MARKUP = re.compile(r"\]\([^()]*\)|</?\w[^<>]*>|\{:? ?#[\w.:-]+\}")


class Anchors:
    def __init__(self, page: Page) -> None:
        self.names = _names(page)
        self._exact = set(map(_words, self.names))
        self._by_lower = {_words(name).lower(): name for name in reversed(self.names)}

    def match(self, wanted: str) -> str | None:
        """The anchor that is meant. Renderers differ on punctuation, so only the words count."""
        words = _words(wanted)
        return wanted if words in self._exact else self._by_lower.get(words.lower())


def _names(page: Page) -> list[str]:
    """Each heading as GitHub names it, and every explicit id."""
    markup = "\n".join(block.span.text for block in page.blocks if block.kind != "code")
    seen: Counter[str] = Counter()
    found = []
    for title in (*(heading.title for heading in page.headings), *_HTML_HEADING.findall(markup)):
        slug = _slug(title)
        found.append(f"{slug}-{seen[slug]}" if seen[slug] else slug)
        seen[slug] += 1
    return [*found, *(attribute or braced for attribute, braced in _EXPLICIT.findall(markup))]


def _slug(title: str) -> str:
    # Every second part is code, where angle brackets are text.
    parts = [part if n % 2 else _MARKUP.sub("", part) for n, part in enumerate(title.split("`"))]
    return re.sub(r"[^\w -]", "", html.unescape("".join(parts)).strip().lower()).replace(" ", "-")


def _words(anchor: str) -> str:
    return "".join(
        character for character in anchor if character.isalpha() or character.isdecimal()
    )
