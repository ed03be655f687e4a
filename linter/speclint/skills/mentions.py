"""Paths that a page writes out."""

import re
from collections.abc import Iterator
from typing import Literal

from speclint.model.pages import Block, Page
from speclint.model.references import Mention
from speclint.model.source import Span
from speclint.skills import places
from speclint.skills.inlines import COMMENT, code_spans

_NAME = r"[\w\x80-\xff.-]"
_PATH = re.compile(
    rf"(?<![^\s`'\"(\[|=*@,;])(?:{places.BASE_PREFIX})?"
    rf"(?P<path>(?:{_NAME}{{1,255}}+/){{0,20}}+{_NAME}{{1,255}}\.[A-Za-z]\w{{0,9}})"
    r"(?![\w/{<$\[-]|\.\w|\*\w)".encode("latin-1")
)
_HINT = re.compile(rb"/[^\s/.]{0,255}+\.")
_INTERPRETER = re.compile(
    r"(?:^|[;&|(]|\$ |!)\s*+(?:\w+=\S+\s+)*+"
    r"(?:(?:sudo|uv run|uvx|npx|poetry run|python[\d.]*|py|node|bun|deno run|tsx|ts-node"
    r"|bash|sh|zsh|ruby|perl|php|pwsh|Rscript|source)"
    r"\s+(?:(?:--with\s+\S+|-[\w-]+)\s+)*)*[\"']?$"
)
_REDIRECTION = re.compile(
    r"(?:\s>>?|\s-o|--out[\w-]*[ =]|\b(?:tee|touch)|\b(?:cp|mv) +\S+)\s*[\"']?$"
)
_FILE_TEST = re.compile(r"(?:(?:\[|\btest) +(?:! +)?-[efrsx]|\bTest-Path) +[\"']?$")
_SCRIPT = re.compile(r"\.(?:sh|bash|py|js|mjs|cjs|ts|rb|pl|ps1)$")
_LONGEST_COMMAND = 400  # bytes
_SHELLS = ("", "sh", "bash", "shell", "zsh", "console", "powershell", "!")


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
        path = found["path"].decode().removeprefix("./")
        yield Mention(span, path, base, block, holder, _use(span, block, holder))


def _use(
    path: Span, block: Block, code: Span | None
) -> Literal["run", "written", "tested", "sample", "named"]:
    if code is None:
        return "named"
    start = max(code.start_byte, path.start_byte - _LONGEST_COMMAND)
    command = Span(path.source, start, path.start_byte).text.lstrip("`")
    if _REDIRECTION.search(command):
        return "written"
    if _FILE_TEST.search(command):
        return "tested"
    is_program = command.strip(" $\"'") or (block.kind == "code" and _SCRIPT.search(path.text))
    if block.language in _SHELLS and is_program and _INTERPRETER.search(command):
        return "run"
    return "sample" if block.kind == "code" else "named"


def _is_in_link(span: Span) -> bool:
    data, start, end = span.source.data, span.start_byte, span.end_byte
    return data.endswith(b"](", 0, start) or data.startswith((b"](", b"]["), end)
