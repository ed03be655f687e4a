"""A page's block structure, from the Markdown grammar."""

import re

from tree_sitter import Node

from speclint.interpret.syntax import parser
from speclint.model.errors import UnreadableError
from speclint.model.pages import Block, BlockKind, Fence, Heading, Page
from speclint.model.source import Source, Span

MAX_CONTAINERS = 100

_CONTAINERS = frozenset({"section", "list", "list_item", "block_quote", "pipe_table", "ERROR"})
_CODE = frozenset({"fenced_code_block", "indented_code_block"})
_CLOSING_MARKS = re.compile(r"(?:^| )#++$")
# These start with the line end before, since a search for one fixed byte is much the fastest.
_TOO_DEEP = re.compile(rb"\n(?:[ \t]*+(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){%d}" % MAX_CONTAINERS)
_EMPTY_ROW = re.compile(rb"\n[ \t>]*+\|[| \t]*+(?=\n)")


def read_page(source: Source, start: int) -> Page:
    """The Markdown from an offset on."""
    text = b"\n%s\n" % source.data[start:]
    if deep := _TOO_DEEP.search(text):
        line = source.line_at(start + deep.start())
        raise UnreadableError(f"line {line} nests {MAX_CONTAINERS} or more lists and quotes")
    front_matter = b"\n".rjust(start) if start else b""
    # The grammar lets a table row with only empty cells swallow the next heading.
    text = _EMPTY_ROW.sub(lambda row: row[0].replace(b"|", b"x"), text)
    builder = _PageBuilder(source)
    builder.visit(parser("markdown").parse(front_matter + text[1:]).root_node)
    span = Span(source, start, len(source.data))
    return Page(span, builder.blocks, builder.headings, builder.fences)


class _PageBuilder:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.blocks: list[Block] = []
        self.headings: list[Heading] = []
        self.fences: list[Fence] = []

    def visit(self, parent: Node, lead: Span | None = None) -> None:
        previous = lead
        for node in parent.named_children:
            kind = node.type
            if kind in _CONTAINERS:
                self.visit(node, None if kind == "section" else previous)
            elif kind == "paragraph":
                previous = self._trimmed(node)
                self._add("text", previous, lead)
            elif kind in ("pipe_table_row", "pipe_table_header"):
                self._add("row", self._trimmed(node), lead)
            elif kind in _CODE:
                language = ""
                if kind == "fenced_code_block":
                    self.fences.append(self._fence(node))
                    language = self.fences[-1].language
                self._add("code", self._trimmed(node), previous, language)
            elif kind in ("atx_heading", "setext_heading"):
                self.headings.append(self._heading(node))
                self._add("heading", self.headings[-1].span, None)
                previous = lead = None
            elif kind == "html_block":
                self._add("html", self._trimmed(node), lead)
            elif kind == "link_reference_definition":
                self._add("definition", self._trimmed(node), lead)

    def _add(self, kind: BlockKind, span: Span, lead: Span | None, language: str = "") -> None:
        heading = self.headings[-1] if self.headings else None
        self.blocks.append(Block(kind, span, heading, lead, language))

    def _trimmed(self, node: Node) -> Span:
        """Without the line end, and the next line's indent, that a node takes in."""
        start = min(node.start_byte, len(self.source.data))
        text = self.source.data[start : node.end_byte]
        before, newline, last = text.rpartition(b"\n")
        kept = before if newline and not last.strip(b" \t>") else text
        return Span(self.source, start, start + len(kept.rstrip()))

    def _heading(self, node: Node) -> Heading:
        content = node.child_by_field_name("heading_content")
        title = " ".join(self.source.span(content).text.split()) if content else ""
        if node.type == "atx_heading":
            level, title = int(node.children[0].type[5]), _CLOSING_MARKS.sub("", title)
        else:
            level = 1 if any(child.type == "setext_h1_underline" for child in node.children) else 2
        return Heading(self._trimmed(node), level, title)

    def _fence(self, node: Node) -> Fence:
        whole = self.source.span(node)
        line = whole.first_line()
        opening = line._replace(start_byte=line.end_byte - len(line.text.lstrip().encode()))
        marks = [child for child in node.children if child.type == "fenced_code_block_delimiter"]
        closed = len(marks) > 1 and marks[1].end_byte > marks[1].start_byte
        end = marks[1].start_byte if closed else whole.end_byte
        content = Span(self.source, min(line.end_byte + 1, end), end)
        language = opening.text.lstrip("`~").strip().partition(" ")[0].lower()
        return Fence(opening, language, content, closed)
