"""Paths that a page writes out, and whether the files are there."""

import posixpath
import re
from collections.abc import Iterator

from speclint.fs.view import View
from speclint.model.pages import Block, Page
from speclint.model.references import Mention
from speclint.model.skills import Skill
from speclint.model.source import Span
from speclint.skills import places
from speclint.skills.inlines import COMMENT, code_spans
from speclint.skills.lookup import ancestors, files_below

_NAME = r"[\w\x80-\xff.-]"
_PATH = re.compile(
    rf"(?<![^\s`'\"(\[|=*@,;])(?:{places.BASE_PREFIX})?"
    rf"(?P<path>(?:{_NAME}{{1,255}}+/){{0,20}}+{_NAME}{{1,255}}\.[A-Za-z]\w{{0,9}})"
    r"(?![\w/{<$\[-]|\.\w|\*\w)".encode("latin-1")
)
_HINT = re.compile(rb"/[^\s/.]{0,255}+\.")


def mentions(page: Page) -> Iterator[Mention]:
    """Only paths with a folder count: `name.word` is mostly an attribute, or an output."""
    data = page.source.data
    for block in page.blocks:
        _, start, end = block.span
        if block.kind != "definition" and _HINT.search(data, start, end):
            yield from _in_block(block)


def _in_block(block: Block) -> Iterator[Mention]:
    source, start, end = block.span
    data = source.data
    spans = iter(() if block.kind == "code" else code_spans(block.span))
    comments = (Span(source, *found.span()) for found in COMMENT.finditer(data, start, end))
    code, comment = next(spans, None), next(comments, None)
    for found in _PATH.finditer(data, start, end):
        if b"/" not in found[0]:
            continue
        span = Span(source, *found.span())
        while code and code.end_byte <= span.start_byte:
            code = next(spans, None)
        while comment and comment.end_byte <= span.start_byte:
            comment = next(comments, None)
        holder = code if code and code.contains(span) else None
        if block.kind == "code":
            holder = source.line_span(span.line)
        elif (comment and comment.contains(span)) or _is_in_link(holder or span):
            continue
        base, _ = places.split_base(span.text)
        yield Mention(span, found["path"].decode().removeprefix("./"), base, block, holder)


def _is_in_link(span: Span) -> bool:
    data, start, end = span.source.data, span.start_byte, span.end_byte
    return data.endswith(b"](", 0, start) or data.startswith((b"](", b"]["), end)


def lacks(skill: Skill, mention: Mention, view: View) -> bool:
    """Whether it is certain that no path in the project ends as the mention does."""
    paths = [places.join(folder, mention.path) for folder in ancestors(skill.folder)]
    if any(view.kind(path) in ("file", "folder") for path in paths):
        return False
    unseen_plugin = mention.base == "plugin" and not places.plugin_roots(skill.folder, view)
    if unseen_plugin or not places.is_visible(paths[0], view):
        return False
    ending = "/" + re.sub(r"^(?:\.\./)+", "", mention.path)
    # The search of the whole project gives up in a huge one, so look close by first.
    if _is_nearby(ending, skill, view):
        return False
    named = places.files_named(view).get(posixpath.basename(mention.path), ())
    return not any(f"/{path}".endswith(ending) for path in named)


def has_namesake(skill: Skill, mention: Mention, view: View) -> bool:
    return _is_nearby("/" + posixpath.basename(mention.path), skill, view)


def _is_nearby(ending: str, skill: Skill, view: View) -> bool:
    folders = (skill.folder, *places.plugin_roots(skill.folder, view))
    return any(f"/{path}".endswith(ending) for one in folders for path in files_below(one, view))
