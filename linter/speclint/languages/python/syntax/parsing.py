"""Python source to a syntax tree, around valid Python that the grammar rejects, and typos."""

import re
from bisect import bisect_left

from tree_sitter import Node

from speclint.interpret import syntax
from speclint.languages.python.roles import ROLES
from speclint.model.errors import UnreadableError
from speclint.model.limits import MAX_NESTING
from speclint.model.source import Source, Span

# The grammar takes `type(x).name = 1` for a type alias.
_TYPE_CALL = re.compile(rb"type\((?<=[ \t\n]type\()")
_LAZY_IMPORT = re.compile(rb"(?m)^([ \t]*)lazy( +)(import|from)\b")
_TYPE_PARAMETERS = re.compile(rb"(?m)^[ \t]*(?:(?:async +)?def|class|type) +[^\s(\[=:]+ *\[")
_UNPACKING_COMPREHENSION = re.compile(rb"\{(\s*)\*\*(?=[^{},]*\sfor\s)")
_TOKEN = re.compile(
    rb"""#[^\n]*|[()\[\]{}\n]|\\\n"""
    rb"""|'''(?:[^\\']|\\.|'(?!''))*+'''|\"\"\"(?:[^\\"]|\\.|"(?!""))*+\"\"\""""
    rb"""|'(?:[^\\'\n]|\\.)*+'|"(?:[^\\"\n]|\\.)*+\"""",
    re.DOTALL,
)
_DEFINITION = re.compile(rb"(?m)^([ \t]*)(?:((?:async +)?def +\w+)|class +\w|@\w)")
_SPELLINGS = {"parenthesized_expression": "", "expression_list": "tuple", "string_start": ""}
_SPELLINGS |= {"string_end": "", "line_continuation": "", "module": "", "block": "block"}


class PythonTree:
    """A Python file's tree. Offsets hold for `source`, since masks keep every length."""

    def __init__(
        self, source: Source, root: Node, damage: list[Span], broken: dict[int, int]
    ) -> None:
        self.source = source
        self.root = root
        self.damage = damage
        self.broken = broken  # where each function that was left out starts, to where it ends
        source.roles = ROLES
        source.comment_finder = syntax.comment_finder(root, b"#")
        source.tokenizer = syntax.tokenizer(
            source.data, root, _SPELLINGS, frozenset({"string_content"})
        )


def parse(source: Source) -> PythonTree:
    data = source.data + b"\n"
    if b" " * MAX_NESTING in data or b"\t" * (MAX_NESTING // 2) in data:
        _refuse_deep_indentation(data)
    data = _TYPE_CALL.sub(b"typE(", data)
    root = _tree(data)
    if not root.has_error:
        return PythonTree(source, root, [], {})
    data = _without_new_syntax(data)
    root = _tree(data)
    if root.has_error and not (joined := _tree(_joined(data))).has_error:
        root = joined
    if root.has_error and (plain := _without_annotations(data, syntax.damage(source, root))):
        data, root = plain, _tree(plain)
    if not root.has_error:
        return PythonTree(source, root, [], {})
    return _salvaged(source, data, root)


def _tree(data: bytes) -> Node:
    return syntax.parser("python").parse(data).root_node


def _refuse_deep_indentation(data: bytes) -> None:
    """Raises if the blocks nest deeper than the fixed buffer of the grammar's scanner allows."""
    widths: list[int] = []
    for line in re.finditer(rb"(?m)^[ \t]*(?=\S)", data):
        width = len(line[0])
        del widths[bisect_left(widths, width) :]
        widths.append(width)
        if len(widths) > MAX_NESTING:
            raise UnreadableError(f"it is nested more than {MAX_NESTING} levels deep")


def _without_new_syntax(data: bytes) -> bytes:
    data = _LAZY_IMPORT.sub(rb"\1\3\2    ", data)
    masked = bytearray(_UNPACKING_COMPREHENSION.sub(rb"{\1  ", data))
    end = 0
    for opening in _TYPE_PARAMETERS.finditer(data):
        start, depth = opening.end() - 1, 0
        for token in _TOKEN.finditer(data, start) if start >= end else ():
            depth += (token[0] == b"[") - (token[0] == b"]")
            end = token.end()
            if not depth:
                masked[start:end] = b" " * (end - start)
                break
    return bytes(masked)


def _joined(data: bytes) -> bytes:
    """Returns the code with each bracket on one line: the grammar rejects dedented lines in one."""
    masked = bytearray(data)
    depth = 0
    for token in _TOKEN.finditer(data):
        first = token[0][0]
        if first in b"([{":
            depth += 1
        elif first in b")]}":
            depth -= 1
        elif depth > 0 and first in b"#\n":
            masked[token.start() : token.end()] = b" " * len(token[0])
    return bytes(masked)


def _without_annotations(data: bytes, damage: list[Span]) -> bytes | None:
    """Returns the code without the annotations that the grammar rejects; None if it is invalid."""
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(data.decode())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    masked, starts = bytearray(data), Source("", data).line_starts
    damaged = {line for span in damage for line in range(span.line, span.end_line + 1)}
    for node in ast.walk(module):
        if note := getattr(node, "annotation", None) or getattr(node, "returns", None):
            start = starts[note.lineno - 1] + note.col_offset
            end = starts[note.end_lineno - 1] + note.end_col_offset
            if not damaged.isdisjoint(range(note.lineno, note.end_lineno + 1)):
                masked[start:end] = b"_".ljust(end - start)
    return bytes(masked)


def _salvaged(source: Source, data: bytes, root: Node) -> PythonTree:
    """Leaves out the functions that do not parse alone, so that their damage cannot spread."""
    masked = bytearray(data)
    damage: list[Span] = []
    broken: dict[int, int] = {}
    for start, end, indent, head in _functions(data, syntax.damage(source, root)):
        prefix = b"if 1:\n" + indent if indent else b""
        alone = Source("", prefix + data[start:end] + b"\n")
        found = syntax.damage(alone, _tree(alone.data))
        stand_in = head + b"():0"
        if not found or len(stand_in) > end - start:
            continue
        shift = start - len(prefix)
        first, last = found[0].start_byte + shift, found[0].end_byte + shift
        damage.append(Span(source, min(max(first, start), end - 1), min(max(last, start + 1), end)))
        masked[start:end] = stand_in.ljust(end - start)
        broken[start] = end
    if broken:
        root = _tree(bytes(masked))
    damage += syntax.damage(source, root)
    return PythonTree(source, root, sorted(damage, key=lambda span: span.start_byte), broken)


def _functions(data: bytes, damage: list[Span]) -> list[tuple[int, int, bytes, bytes]]:
    """Returns the outermost functions that touch the damage, by their indentation alone."""
    ends = [span.end_byte for span in damage]
    found = []
    end = 0
    for header in _DEFINITION.finditer(data):
        if header.start() < end or not header[2]:
            continue
        start, indent = header.start(2), header[1]
        # The next definition or assignment that is indented no further.
        pattern = rb"\n[ \t]{0,%d}(?:(?:async|def|class|if) |@|\w+ = )" % len(indent)
        following = re.compile(pattern).search(data, start)
        end = start + len(data[start : following.start() if following else None].rstrip())
        index = bisect_left(ends, start)
        if index < len(damage) and damage[index].start_byte <= end:
            found.append((start, end, indent, header[2]))
    return found
