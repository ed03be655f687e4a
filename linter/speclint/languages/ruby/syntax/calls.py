"""Method calls: followed into helpers, handed to the framework's handlers, or recorded."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from speclint.interpret.escape import current, escape_arguments, mutate
from speclint.interpret.stubs import answer
from speclint.interpret.values import Keywords
from speclint.interpret.variables import assigned_names, forget_in_loop, make_volatile
from speclint.languages.ruby.libraries import doubles, expectations, minitest
from speclint.languages.ruby.routines import Closure, Declaration
from speclint.languages.ruby.runner.lets import let_value
from speclint.languages.ruby.runner.outline import Code
from speclint.languages.ruby.syntax import nodes
from speclint.languages.ruby.syntax.arguments import arguments, hand_over, run_callback
from speclint.languages.ruby.syntax.literals import string
from speclint.languages.ruby.syntax.nodes import SELF, call_parts
from speclint.languages.ruby.syntax.origins import LOOPS, MUTATORS, classify, is_collector
from speclint.languages.ruby.tracer import ExpectTarget, Handler, RubyTracer
from speclint.model.context import Guard
from speclint.model.source import Extent
from speclint.model.values import NO_KEYWORDS, Call, Callee, Matcher, Origin, Value

_MATCHER_PREFIXES = ("be_", "have_", "a_", "an_")
_MAY_ASSERT = ("assert", "refute", "must_", "wont_", "expect", "verify", "should_", "check_")
_CHECK = re.compile(r"\b(expect|assert|refute|should)")
_APPLIES_MATCHER = frozenset({"to", "not_to", "to_not", "should", "should_not"})
_CLASS_MAKERS = frozenset({"Class", "Module", "Struct", "Data"})
_DISCARDS_RESULT = frozenset({"times", "upto", "downto", "step", "find_each", "with_index"})
# These run their block once, at once.
_WRAPPERS = frozenset(
    {
        "tap",
        "then",
        "yield_self",
        "use_zone",
        "freeze",
        "travel",
        "use_cassette",
        "perform_enqueued_jobs",
    }
)


def _call(t: RubyTracer, node: Node) -> Value:
    receiver_node, name, given, block_node = call_parts(t.chars, node)
    if receiver_node is None or receiver_node.kind_id == SELF:
        return bare_call(t, node, name, given, block_node)
    receiver = t.evaluate(receiver_node)
    if name in _APPLIES_MATCHER or type(receiver) is ExpectTarget:
        applied = expectations.call_on(t, node, receiver, receiver_node, name, given, block_node)
        if applied is not None:
            return applied
    return send(t, node, receiver, name, *arguments(t, given, block_node))


def bare_call(
    t: RubyTracer, node: Node, name: str, given: Sequence[Node], block_node: Node | None
) -> Value:
    member = t.find(name)
    if name in t.support_names and name not in t.scope.visible and name not in t.local_methods:
        member = _from_support(t, name, given, member)
    if member is not None:
        if member.code.kind != "let":
            args, keywords, block = arguments(t, given, block_node)
            return _run_helper(t, member, node, args, keywords, block)
        if not given:
            return let_value(t, member, node)
    if handler := t.bare.get(name):
        return handler(t, node, name, given, block_node)
    if name.startswith(("assert", "refute")):
        return minitest.assertion(t, node, name, given, block_node)
    if name.startswith(_MATCHER_PREFIXES) or (
        name in t.support_names and t.scope.suite.matcher(name)
    ):
        return expectations.new_matcher(t, node, name, given, block_node)
    if name.endswith(("_path", "_url")) or (name.startswith("has_") and name.endswith("?")):
        return record(t, node, name, None, *arguments(t, given, block_node), "framework", "unknown")
    args, keywords, block = arguments(t, given, block_node)
    if args and args[0].name == "symbol" and _is_fixture_set(t, name):
        return record(t, node, name, None, args, keywords, block, "framework", "record")
    t.open_targets = [target for target in t.open_targets if target not in args]
    return record(t, node, name, None, args, keywords, block, "unresolved", "unknown")


def _run_helper(
    t: RubyTracer,
    member: Declaration,
    at: Extent,
    args: tuple[Value, ...],
    keywords: Keywords,
    block: Value | None,
) -> Value:
    result = t.run_member(member, at, args, keywords, block)
    if isinstance(block, Closure) and not block.args and not t.ended:  # it was kept for later
        run_callback(t, block, block)
    return result


def _from_support(
    t: RubyTracer, name: str, given: Sequence[Node], found: Declaration | None
) -> Declaration | None:
    owner = t.env.method.code.owner if t.env.method else None
    if owner is not None and name in owner.singletons:
        return Declaration(owner.singletons[name], None)
    if name in ("expect", "allow"):
        return None
    # A project's own `api_call` makes its request in ways that cannot be followed.
    if len(given) > 2 and name in t.vocabulary["api-requests"]:
        return None
    return found


def _is_fixture_set(t: RubyTracer, name: str) -> bool:
    suite = t.scope.suite
    view, folder = suite.library.workspace.view, f"{suite.folder}/fixtures"
    spellings = (name, name.replace("_", "/", 1), "/".join(name.rsplit("_", 1)))
    return any(view.kind(f"{folder}/{spelling}.yml") == "file" for spelling in spellings)


def record(
    t: RubyTracer,
    at: Extent,
    name: str,
    receiver: Value | None,
    args: tuple[Value, ...],
    keywords: Keywords,
    block: Value | None,
    callee: Callee,
    origin: Origin,
) -> Call:
    """Records a call that is not followed, and reads the code that it is handed."""
    call = t.call(at, name, receiver, args, keywords, callee, origin)
    if callee in ("builtin", "framework") or origin == "response":  # these change no argument
        hand_over(t, call)
    else:
        escape_arguments(t, call)
    if block is not None:
        call.block = block
        if isinstance(block, Closure):
            _run_block_of(t, call, block)
    return call


def _run_block_of(t: RubyTracer, call: Call, block: Closure) -> None:
    name, receiver = call.name, call.receiver
    if receiver is not None and name in LOOPS:
        is_enumerator = name == "foreach" or name in ("upto", "downto", "step")
        collection = call if is_enumerator else receiver
        guard = Guard("loop", call.frame.source, call.at, collection)
        forget_in_loop(t, block.node)
        is_void = name.startswith("each") or name in _DISCARDS_RESULT
        result = t.run_block(block, (t.element(block.node, collection),), guard, is_void=is_void)
        if not is_void and call.origin == "literal" and result.origin != "literal":
            call.origin = result.origin
    elif name in _WRAPPERS or (call.callee == "framework" and receiver is None):
        yielded = receiver if receiver is not None and name in ("tap", "then") else call
        is_void = name.startswith("within") and t.context.frame.kind == "body"
        t.run_block(block, (yielded,), is_void=is_void)
    else:
        run_callback(t, block, call)


def send(
    t: RubyTracer,
    at: Extent,
    receiver: Value,
    name: str,
    args: tuple[Value, ...],
    keywords: Keywords,
    block: Value | None,
) -> Value:
    """Evaluates a call whose receiver and arguments are known."""
    if isinstance(receiver, Matcher):
        return doubles.refine(t, at, receiver, name, args, keywords, block)
    if receiver.form != "call" and (
        followed := _follow(t, at, receiver, name, args, keywords, block)
    ):
        return followed
    if name in doubles.STUBBING_METHODS and (args or keywords):
        return doubles.stub_on(t, at, receiver, name, args, keywords, block)
    callee, origin = classify(t, receiver, name, args, keywords)
    if name.startswith(_MAY_ASSERT):
        if checked := minitest.check_on(t, at, receiver, name, args, keywords, block):
            return checked
        if not name.endswith("?") and _is_test_code(t, receiver):
            callee = "unresolved"
    if (name in t.support_names or name in t.file.methods) and _asserts_inside(t, receiver, name):
        callee = "unresolved"
    call = record(t, at, name, receiver, args, keywords, block, callee, origin)
    if not answer(t, call) and name in MUTATORS:
        mutate(t, call)
    return call


def _follow(
    t: RubyTracer,
    at: Extent,
    receiver: Value,
    name: str,
    args: tuple[Value, ...],
    keywords: Keywords,
    block: Value | None,
) -> Value | None:
    """Returns the result of a call on the test's own value, or None if it is not known."""
    if receiver.form == "constant":
        return _on_constant(t, at, receiver, name, args, keywords, block)
    if isinstance(receiver, Closure) and name in ("call", "[]", "yield"):
        return t.run_block(receiver, args, keywords=keywords, call_site=at)
    if receiver.form == "unknown" and receiver.name == "example" and name in ("run", "call"):
        t.begin_teardown(runs_first=False)
        return t.nothing
    if receiver.form == "mapping" and name in ("[]", "fetch") and args and args[0].string:
        if receiver.frame.kind == "definition" or is_collector(receiver):
            return None
        is_complete = (
            len(receiver.args) == 2 * len(receiver.keywords) and "**" not in receiver.keywords
        )
        default = args[1] if len(args) > 1 else t.nil(at) if name == "[]" else None
        item = receiver.keywords.get(args[0].string) or (default if is_complete else None)
        return item and current(t, item)
    return None


def _asserts_inside(t: RubyTracer, receiver: Value, name: str) -> bool:
    """Returns whether it calls a method of a page object, or the like, that has a check in it."""
    root, suite = receiver.root, t.scope.suite
    last = root.name.rpartition("::")[2]
    if root.form != "constant" or not (last in t.support_names or last in t.file.modules):
        return False
    methods = (item for module in suite.modules(root.name) for item in module.items)
    return any(
        isinstance(method, Code) and method.name == name and _CHECK.search(method.span.text)
        for method in methods
    )


def _is_test_code(t: RubyTracer, receiver: Value) -> bool:
    """Returns whether a receiver may be a page object or a helper class."""
    root = receiver.root
    if root.form != "constant":
        return root.origin == "unknown"
    return bool(t.scope.suite.modules(root.name))


def _on_constant(
    t: RubyTracer,
    at: Extent,
    constant: Value,
    name: str,
    args: tuple[Value, ...],
    keywords: Keywords,
    block: Value | None,
) -> Value | None:
    owner = constant.name
    if name in ("new", "define"):
        if owner in _CLASS_MAKERS:
            forget_variables(t, at)
            return Value(
                "class", "unknown", at, t.context, " ".join(t.span(at).text.split()), args=args
            )
        if owner == "Proc" and isinstance(block, Closure):
            return new_lambda(t, block.node) if block.name == "block" else block
        if owner.lower() == "minitest::mock":
            return Value("double", "double", at, t.context, owner, None, None, args)
    suite = t.scope.suite
    last = owner.rpartition("::")[2]
    if last not in suite.library.declared and last not in suite.file.modules:
        return None
    code = suite.singleton(owner, name) if owner != t.scope.described else None
    return _run_helper(t, Declaration(code, None), at, args, keywords, block) if code else None


def _index(t: RubyTracer, node: Node) -> Value:
    owner, *given = node.named_children
    block_node = given.pop() if given and given[-1].kind_id in nodes.BLOCKS else None
    receiver = t.evaluate(owner)
    args, keywords, block = arguments(t, given, block_node)
    return send(t, node, receiver, "[]", args, keywords, block)


def _yield(t: RubyTracer, node: Node) -> Value:
    given = [child for group in node.named_children for child in group.named_children]
    args, keywords, _ = arguments(t, given, None)
    block = t.env.block
    return t.run_block(block, args, keywords=keywords, call_site=node) if block else t.unknown(node)


def forget_variables(t: RubyTracer, code: Extent) -> None:
    """Makes volatile the variables that some code assigns, as it is not followed here."""
    for name in assigned_names(t.env.source.data, code):
        make_volatile(t, name)


def new_lambda(t: RubyTracer, node: Node) -> Closure:
    forget_variables(t, node)
    closure = Closure(t, node, "lambda")
    if t.context.frame.root.kind != "definition":
        t.unrun.append(closure)
    return closure


def _subshell(t: RubyTracer, node: Node) -> Value:
    command = string(t, node)
    return t.call(node, "`", None, (command,), NO_KEYWORDS, "builtin", "production")


HANDLERS: dict[str, Handler] = {
    "call": _call,
    "element_reference": _index,
    "yield": _yield,
    "lambda": new_lambda,
    "subshell": _subshell,
    "super": lambda t, node: bare_call(t, node, "super", (), None),
}
