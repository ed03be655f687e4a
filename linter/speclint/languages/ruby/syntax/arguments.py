"""Evaluates what a call is given."""

from collections.abc import Sequence

from tree_sitter import Node

from speclint.interpret.escape import escape_functions
from speclint.interpret.values import Keywords
from speclint.languages.ruby.routines import Closure
from speclint.languages.ruby.syntax import nodes
from speclint.languages.ruby.syntax.literals import pair
from speclint.languages.ruby.syntax.nodes import BLOCK_ARGUMENT, EXTRAS, HASH_SPLAT, PAIR, SPLAT
from speclint.languages.ruby.tracer import RubyTracer
from speclint.model.context import Guard
from speclint.model.values import NO_KEYWORDS, Origin, Value

Arguments = tuple[tuple[Value, ...], Keywords, Value | None]

_SPECIAL = EXTRAS | {PAIR, SPLAT, HASH_SPLAT, BLOCK_ARGUMENT, nodes.kind("forward_argument")}


def arguments(t: RubyTracer, given: Sequence[Node], block_node: Node | None) -> Arguments:
    """Returns the positional values, the keywords and the block, which is not run yet."""
    block: Value | None = Closure(t, block_node, "block") if block_node else None
    if not given:
        return (), NO_KEYWORDS, block
    args: list[Value] = []
    keywords: dict[str, Value] = {}
    computed: list[Value] = []  # pairs whose keys have no plain name
    for node in given:
        node_kind = node.kind_id
        if node_kind not in _SPECIAL:
            args.append(t.evaluate(node))
        elif node_kind == PAIR:
            _, name, key, value = pair(t, node)
            if name is not None:
                keywords[name] = value
            elif key is not None:
                computed += key, value
        elif node_kind == BLOCK_ARGUMENT:
            inner = node.named_children
            block = t.evaluate(inner[0]) if inner else t.env.block
        elif node_kind == HASH_SPLAT:
            spread = t.evaluate(node)
            keywords |= spread.keywords if spread.form == "mapping" else {"**": spread}
        elif node_kind == SPLAT:
            spread = t.evaluate(node)
            listed = spread.args[0]
            args += listed.args if (listed.form, listed.name) == ("list", "list") else (spread,)
        elif node_kind not in EXTRAS:
            args.append(t.operator(node, "splat", t.unknown(node)))
            block = t.env.block
    if computed:
        args.append(t.pairs(given[-1], computed, NO_KEYWORDS))
    return tuple(args), keywords or NO_KEYWORDS, block


def run_callback(t: RubyTracer, closure: Closure, holder: Value) -> Value:
    """Runs a block that other code was handed, and may run at any time or never."""
    guard = Guard("callback", closure.file.source, closure.node, holder)
    origin: Origin = "record" if holder.origin == "record" else "production"
    given = Value("unknown", origin, closure.node, closure.context, "", None, holder)
    return t.run_block(closure, (given,), guard, call_site=holder.at)


def call_back(t: RubyTracer, function: Value, holder: Value | None) -> None:
    if isinstance(function, Closure) and function in t.unrun:
        run_callback(t, function, holder or function)


def hand_over(t: RubyTracer, holder: Value) -> None:
    """Runs, as callbacks, the lambdas that a call has just been given."""
    if t.unrun:
        escape_functions(t, (*holder.args, *holder.keywords.values()), holder)
