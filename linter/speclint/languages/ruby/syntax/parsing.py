"""Ruby source to a syntax tree, around the valid Ruby that the grammar gets wrong."""

import re
from collections.abc import Callable, Sequence

from tree_sitter import Node

from speclint.interpret import syntax
from speclint.languages.ruby.roles import ROLES
from speclint.model.errors import UnreadableError
from speclint.model.source import Source, Span

# The grammar's scanner keeps open heredocs in a fixed buffer, and overruns it near 128.
MAX_HEREDOCS_ON_A_LINE = 48

_HEREDOC = rb"""<<[~-]?(?:[A-Z_][A-Za-z0-9_]*|"[^"\n]+"|'[^'\n]+')"""
_HEREDOC_START = re.compile(_HEREDOC)
_MAY_OPEN_HEREDOC = re.compile(rb"<<[^\s=]")
_NESTED_HEREDOC = re.compile(rb"#\{[^}\n]*?(" + _HEREDOC + rb")")
_RECEIVERS = rb"(?:[\w:@?!]++(?:\((?:[^()\n]|\([^()\n]*+\))*+\))?(?: \{[^{}\n]*+\})?&?\.)*+"
_ENDLESS_COMMAND = (
    rb"\bdef [\w.?!]+(?:\([^\n]*?\))? += +" + _RECEIVERS + rb"[a-z_][\w?!]*"
    rb"( )(?!(?:if|unless|do|and|or|rescue|in) )[\"':@\w\[]"
    # The arguments end with the line, or with the braces of a block that holds the method.
    rb"(?:\{[^{}\n]*+\}|[^\n])*?(\n ?| #| \})"
)
_ANONYMOUS_BLOCK = re.compile(rb"[(,]\s*(&)[ \t]*(?:#[^\n]*)?\n")
_PLUS_BEFORE_STRING = re.compile(rb",\s*(\+)[\"']")
_SPECIAL_GLOBAL_SYMBOL = re.compile(rb"(?<=[\s(\[]):(\$[^\w\s])")
_INDENTED_END = re.compile(rb"\n[ \t]+(=)end\b")  # it ends no `=begin` comment
_PIN = re.compile(rb"[:,\[{] ?(\^)[\w@]")
_LEADING_OPERATOR = re.compile(rb"(\n[ \t]*)(?:&&|\|\||and |or )")
_CALL_AFTER_END = re.compile(rb"\n[ \t]*end(\.)(?!to\b|not_to\b|to_not\b)\w+(?:[(.]| do\b| \{)")
_LONGEST_CHAINED_CALL = 400  # bytes
_LEAF_OPENING = (
    rb"(?m)^([ \t]*)(?:(?:[fx]?(?:it|specify|scenario|example)|its|test|before|after|around|setup"
    rb"|teardown|let|subject)\b[^\n]*\bdo(?: \|[^\n]*\|)?|def [^\n=;]*)[ \t]*$"
)
_SPELLINGS = {
    "do_block": "block",
    "body_statement": "",
    "block_body": "",
    "argument_list": "",
    "parenthesized_statements": "",
    "then": "",
    "program": "",
    "heredoc_end": "",
}


class _Utf8:
    """Slices of a file by byte offsets. An ASCII file needs only its `str`, which is faster."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def __getitem__(self, part: slice) -> str:
        return self._data[part].decode(errors="replace")


Chars = str | _Utf8


class RubyTree:
    """A Ruby file's tree. Offsets hold for `source`, since masks keep every length."""

    def __init__(self, source: Source, root: Node, blanked: Sequence[Span] = ()) -> None:
        self.source = source
        self.data = source.data
        self.chars: Chars = source.text if source.data.isascii() else _Utf8(source.data)
        self.damage = [*blanked, *syntax.damage(source, root)]
        self.root = root
        self.has_heredocs = b"<<" in source.data and bool(_MAY_OPEN_HEREDOC.search(source.data))
        self.may_skip = b"skip" in source.data or b"pending" in source.data
        source.roles = ROLES
        source.comment_finder = syntax.comment_finder(root, b"#")
        source.tokenizer = syntax.tokenizer(source.data, root, _SPELLINGS)

    def text(self, node: Node) -> str:
        return self.chars[node.start_byte : node.end_byte]

    def heredoc_body(self, beginning: Node) -> Node | None:
        """Returns the body of the heredoc that starts here. Those opened earlier come before it."""
        data = self.data
        line_start = data.rfind(b"\n", 0, beginning.start_byte) + 1
        offset = data.find(b"\n", beginning.end_byte) + 1
        body = None
        for _ in range(len(_HEREDOC_START.findall(data, line_start, beginning.start_byte)) + 1):
            body = self.root.descendant_for_byte_range(offset, offset + 1)
            while body is not None and body.type != "heredoc_body":
                body = body.parent
            if body is None:
                return None
            offset = body.end_byte + 1
        return body


def parse(source: Source) -> RubyTree:
    data = source.data.replace(b"\0", b" ") + b"\n"  # the grammar takes NUL for the end
    if b"<<" in data:
        _refuse_heredoc_pileup(data)
        data = _masked(data, _NESTED_HEREDOC, lambda size: b"'" + b" " * (size - 2) + b"'")
    root = syntax.parser("ruby").parse(data).root_node
    if root.has_error:
        damage = syntax.damage(source, root)
        mended = _with_parentheses(_unchained(data, damage))
        mended = _masked(mended, _ANONYMOUS_BLOCK, lambda size: b"_")
        mended = _masked(mended, _LEADING_OPERATOR, lambda size: b" " * size)
        mended = _masked(mended, _PLUS_BEFORE_STRING, lambda size: b" ")
        mended = _masked(mended, _INDENTED_END, lambda size: b"_")
        mended = _masked(mended, _PIN, lambda size: b" ")
        mended = _masked(mended, _SPECIAL_GLOBAL_SYMBOL, lambda size: b"__")
        if mended != data:
            retried = syntax.parser("ruby").parse(mended).root_node
            if len(syntax.damage(source, retried)) < len(damage):
                root, data = retried, mended
    return _contained(source, data, root) if root.has_error else RubyTree(source, root)


def _contained(source: Source, data: bytes, root: Node) -> RubyTree:
    """Blanks each block that is broken by itself, so that its damage cannot spread to the rest."""
    parser = syntax.parser("ruby")
    masked = bytearray(data)
    blanked = []
    resume = 0
    for opening in re.finditer(_LEAF_OPENING, data):
        start = opening.end()
        outdent = re.compile(rb"\n(?![ \t]*(?:\n|#)|%b(?:[ \t]|rescue|ensure|else))" % opening[1])
        closing = outdent.search(data, start) if start >= resume else None
        if closing is None:
            continue
        end = resume = closing.start()
        if not data.startswith(opening[1] + b"end", end + 1):
            keyword = data.rfind(b" do", opening.start(), start)
            if keyword > 0 and data[start:end].strip():  # its `end` is missing
                blanked.append(Span(source, opening.end(1), start))
                masked[keyword:end] = b"{ }" + re.sub(rb"[^\n]", b" ", data[keyword + 3 : end])
            continue
        alone = parser.parse(data[opening.start() : end] + b"\nend\n").root_node
        if alone.has_error:
            first = opening.start() + syntax.damage(source, alone)[0].start_byte
            line = source.line_span(source.line_at(min(max(first, start + 1), end)))
            blanked.append(
                line._replace(start_byte=line.end_byte - len(line.text.strip().encode()))
            )
            masked[start:end] = re.sub(rb"[^\n]", b" ", data[start:end])
    retried = parser.parse(bytes(masked)).root_node if blanked else root
    return RubyTree(source, root) if retried.has_error else RubyTree(source, retried, blanked)


def _masked(data: bytes, pattern: re.Pattern[bytes], mask: Callable[[int], bytes]) -> bytes:
    masked = bytearray(data)
    for match in pattern.finditer(data):
        if pattern is not _NESTED_HEREDOC or _in_heredoc(data, match.start()):
            masked[match.start(1) : match.end(1)] = mask(len(match[1]))
    return bytes(masked)


def _with_parentheses(data: bytes) -> bytes:
    """Turns the white space around the arguments of `def a = b c` into parentheses."""
    masked = bytearray(data)
    for match in re.finditer(_ENDLESS_COMMAND, data):
        (opening, _), (closing, end) = match.span(1), match.span(2)
        if match[2] == b"\n" and not data.startswith(b"end", end):
            masked[opening:closing] = b" " * (closing - opening)  # no room: drop the arguments
        else:
            masked[opening] = ord("(")
            masked[closing:end] = {b"\n": b")", b"\n ": b")\n", b" #": b")#", b" }": b")}"}[
                match[2]
            ]
    return bytes(masked)


def _unchained(data: bytes, damage: Sequence[Span]) -> bytes:
    """Cuts the call after `a.to b do … end` loose, where the grammar has stumbled on it."""
    masked = bytearray(data)
    for span in damage:
        start = max(span.start_byte - _LONGEST_CHAINED_CALL, 0)
        line_end = data.find(b"\n", span.start_byte)
        for match in list(_CALL_AFTER_END.finditer(data, start, line_end))[-1:]:
            masked[match.start(1)] = ord(";")
    return bytes(masked)


def _in_heredoc(data: bytes, offset: int) -> bool:
    line_start = data.rfind(b"\n", 0, offset) + 1
    for opening in _HEREDOC_START.finditer(data, 0, line_start):
        closing = re.compile(rb"^[ \t]*%b$" % re.escape(opening[0].strip(b"<~-\"'")), re.MULTILINE)
        closed = closing.search(data, opening.end())
        if closed and closed.start() > offset:
            return True
    return False


def _refuse_heredoc_pileup(data: bytes) -> None:
    if data.count(b"<<") <= MAX_HEREDOCS_ON_A_LINE:
        return
    for number, line in enumerate(data.split(b"\n"), 1):
        if b"<<" in line and len(_HEREDOC_START.findall(line)) > MAX_HEREDOCS_ON_A_LINE:
            limit = MAX_HEREDOCS_ON_A_LINE
            raise UnreadableError(f"line {number} opens more than {limit} heredocs")
