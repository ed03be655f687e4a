"""The shapes of tree-sitter-ruby's nodes."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from speclint.interpret import syntax
from speclint.languages.ruby.syntax.parsing import Chars, RubyTree

_RUBY = syntax.language("ruby")


def kind(name: str) -> int:
    return syntax.kind(_RUBY, name)


def kinds(names: str) -> frozenset[int]:
    return frozenset(map(kind, names.split()))


def _field(name: str) -> int:
    found = _RUBY.field_id_for_name(name)
    if found is None:
        raise LookupError(f"the Ruby grammar has no field `{name}`")
    return found


BINARY = kind("binary")
BLOCK_ARGUMENT = kind("block_argument")
CALL = kind("call")
HASH = kind("hash")
HASH_KEY = kind("hash_key_symbol")
HASH_SPLAT = kind("hash_splat_argument")
HEREDOC_BODY = kind("heredoc_body")
IDENTIFIER = kind("identifier")
INTERPOLATION = kind("interpolation")
PAIR = kind("pair")
PARENTHESES = kind("parenthesized_statements")
SELF = kind("self")
SPLAT = kind("splat_argument")
SYMBOL = kind("simple_symbol")
BLOCKS = kinds("block do_block")
BODIES = kinds("body_statement block_body")
CLAUSES = kinds("rescue else ensure")
CONSTANTS = kinds("constant scope_resolution")
EXTRAS = kinds("comment heredoc_body empty_statement")
STRINGS = kinds("string chained_string delimited_symbol")

_RECEIVER, _METHOD, _ARGUMENTS, _BLOCK = map(_field, ("receiver", "method", "arguments", "block"))
_BODY, _PARAMETERS = _field("body"), _field("parameters")
_STRING = kind("string")
_ESCAPED_QUOTE = re.compile(r"""\\(["'\\])""")
_LINE_BREAK = re.compile(r"\s*\\?\n\s*")

BlockParts = tuple[Node | None, Sequence[Node]]
CallParts = tuple[Node | None, str, Sequence[Node], Node | None]


def call_parts(chars: Chars, node: Node) -> CallParts:
    """Returns a call's receiver, method name, arguments and block."""
    method = node.child_by_field_id(_METHOD)
    if method is None:  # `callable.(1)`
        name, (first, last), start, end = "call", node.byte_range, -1, -1
    else:
        (first, last), (start, end) = node.byte_range, method.byte_range
        name = chars[start:end]
    # Offsets cost far less than fields, and rule out most of those that are absent.
    receiver = node.child_by_field_id(_RECEIVER) if start != first else None
    if end == last:
        return receiver, name, (), None
    arguments = node.child_by_field_id(_ARGUMENTS)
    if arguments is None:
        return receiver, name, (), node.child_by_field_id(_BLOCK)
    block = node.child_by_field_id(_BLOCK) if arguments.end_byte != last else None
    return receiver, name, _named_children(arguments), block


def block_parts(block: Node) -> BlockParts:
    """Returns the parameters and statements of a block, a lambda or a method."""
    parameters, body = block.child_by_field_id(_PARAMETERS), block.child_by_field_id(_BODY)
    if body is None:
        return parameters, ()
    body_kind = body.kind_id
    if body_kind in BODIES:
        return parameters, _named_children(body)
    # A lambda's body is a block, and an endless method's is an expression.
    return parameters, block_parts(body)[1] if body_kind in BLOCKS else [body]


def _named_children(node: Node) -> Sequence[Node]:
    """Most have one, which costs a third as much to fetch as a list does."""
    only = node.named_child(0) if node.named_child_count == 1 else None
    return (only,) if only else node.named_children


def code_in(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if node.kind_id not in EXTRAS]


def plain_text(file: RubyTree, node: Node) -> str:
    """Returns a string or symbol without its quotes, and anything else as written."""
    node_kind = node.kind_id
    if node_kind == SYMBOL:
        return file.chars[node.start_byte + 1 : node.end_byte]
    if node_kind not in STRINGS:
        return file.text(node).removeprefix("::")
    text = file.chars[node.start_byte : node.end_byte]
    if node_kind == _STRING and text[0] in "\"'" and "\\" not in text:
        text = text[1:-1]
    else:
        text = "".join(_title_part(file, part) for part in code_in(node.named_children))
    return _LINE_BREAK.sub(" ", text) if "\n" in text else text


def metadata_in(file: RubyTree, arguments: Sequence[Node]) -> dict[str, str]:
    """Returns the tags and `key: value` pairs, as written."""
    metadata = {}
    for argument in arguments:
        argument_kind = argument.kind_id
        if argument_kind == SYMBOL:
            metadata[plain_text(file, argument)] = "true"
        elif argument_kind == PAIR:
            key, *value = code_in(argument.named_children)
            metadata[plain_text(file, key)] = file.text(value[0] if value else key)
        elif argument_kind == HASH:
            metadata |= metadata_in(file, argument.named_children)
    return metadata


def _title_part(file: RubyTree, part: Node) -> str:
    return _ESCAPED_QUOTE.sub(r"\1", plain_text(file, part))
