"""Code samples as their author meant them, where Markdown reads them otherwise."""

import re

from speclint.model.source import Source, Span

_FENCE = re.compile(rb"^[ \t]*+```++[ \t]*+([^\s`]*+)[^`\n]*+$", re.MULTILINE)
_HOLDS_MARKDOWN = (b"", b"markdown", b"md", b"mdx", b"text")


def nested_samples(source: Source) -> list[Span]:
    """Each fenced sample with fences in it. To Markdown, the end of the first of those ends it."""
    found = []
    depth = start = 0
    may_nest = has_nested = False
    for fence in _FENCE.finditer(source.data):
        language = fence[1].lower()
        if not depth:
            depth, start, has_nested = 1, fence.start(), False
            may_nest = language in _HOLDS_MARKDOWN
        elif not language:
            depth -= 1
            if not depth and has_nested:
                found.append(Span(source, start, fence.end()))
        elif may_nest:
            depth, has_nested = 2, True
    return found
