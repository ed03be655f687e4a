"""Ties each kind of node, and each name in the vocabulary, to the code that evaluates it."""

from collections.abc import Sequence

from tree_sitter import Node

from speclint.interpret.control_flow import read_unreached
from speclint.interpret.interpreter import Dialect
from speclint.interpret.syntax import handler_table, language
from speclint.interpret.variables import forget_in_loop
from speclint.languages.ruby.libraries import doubles, expectations, minitest, requests
from speclint.languages.ruby.libraries.discards import on_discard
from speclint.languages.ruby.routines import Closure, Declaration
from speclint.languages.ruby.runner import lets
from speclint.languages.ruby.runner.outline import Code
from speclint.languages.ruby.runner.outliner import HOOK_METHODS
from speclint.languages.ruby.syntax import calls, control_flow, literals, nodes, variables
from speclint.languages.ruby.syntax.arguments import arguments, call_back
from speclint.languages.ruby.syntax.origins import is_stub_target
from speclint.languages.ruby.tracer import BareHandler, Handler, RubyTracer
from speclint.model.context import Guard
from speclint.model.values import NO_KEYWORDS, Callee, Origin, Value
from speclint.model.vocabulary import Vocabulary

_DEFINITIONS = nodes.kinds("class module method singleton_method singleton_class alias undef")
_TARGETS = "expect is_expected are_expected allow expect_any_instance_of allow_any_instance_of _"

Given = Sequence[Node]


def bare_handlers(vocabulary: Vocabulary) -> dict[str, BareHandler]:
    """Returns the handler of each framework call that has no receiver."""
    named: dict[str, BareHandler] = {
        "framework-helpers": _recorded("framework", "unknown"),
        "production-runners": _recorded("production", "production"),
        "browser-actions": _recorded("framework", "response"),
        "browser-finders": _recorded("framework", "response"),
        "response-readers": _recorded("framework", "response"),
        "factories": _recorded("framework", "record"),
        "matchers": expectations.new_matcher,
        "double-makers": doubles.new_double,
        "assertion-helpers": minitest.assertion,
    }
    bare = {name: handler for key, handler in named.items() for name in vocabulary[key]}
    bare |= dict.fromkeys(_TARGETS.split(), expectations.new_target)
    bare |= dict.fromkeys(("should", "should_not"), expectations.one_liner)
    bare |= dict.fromkeys(("raise", "fail", "flunk", "abort"), _raise)
    bare |= dict.fromkeys(("skip", "pending", "omit"), _skip)
    bare |= dict.fromkeys(("lambda", "proc"), _lambda)
    bare |= dict.fromkeys(("send", "public_send", "__send__"), _send)
    bare |= dict.fromkeys(("instance_exec", "instance_eval", "aggregate_failures"), _run_block)
    bare |= dict.fromkeys(("system", "spawn", "exec", "fork"), _recorded("builtin", "production"))
    bare |= {
        "subject": lambda t, node, *_: lets.implicit_subject(t, node),
        "described_class": lambda t, node, *_: lets.described_class(t, node),
        "file_fixture": _recorded("framework", "file"),
        "stub_const": doubles.stub_const,
        "block_given?": _block_given,
        "loop": _loop,
        "pass": _pass,
        "super": _super,
    }
    bare |= requests.handlers(vocabulary)
    return bare


def _other(t: RubyTracer, node: Node) -> Value:
    if node.is_error:
        return t.call(node, "unparsed code", None, (), NO_KEYWORDS, "unresolved", "unknown")
    text = " ".join(t.text(node).split())
    if node.kind_id not in _DEFINITIONS:
        return t.unknown(node, text)
    if node.type == "method":
        return _local_method(t, node)
    calls.forget_variables(t, node)
    defined = Value("class", "unknown", node, t.context, text)
    # What a class body does is not followed, and it may run anything.
    is_tripwire = node.type == "singleton_method" and " raise" in text
    may_check = is_tripwire or "expect" in text or "assert" in text
    callee: Callee = "unresolved" if may_check else "production"
    return t.call(node, node.type, None, (defined,), NO_KEYWORDS, callee, "unknown")


def _local_method(t: RubyTracer, node: Node) -> Value:
    """Evaluates a `def` inside an example or a hook."""
    name = t.text(node.child_by_field_name("name") or node)
    member = Declaration(Code("helper", name, t.file, node, t.span(node)), None)
    if t.context.frame.kind != "body" or t.context.guards:
        callee: Callee = "unresolved" if "expect" in t.text(node) else "framework"
        defined = Value("class", "unknown", node, t.context, " ".join(t.text(node).split()))
        return t.call(node, "def", None, (defined,), NO_KEYWORDS, callee, "unknown")
    t.local_methods[name] = member
    if t.context.frame.span.text.count(name) == 1 and t.scope.find(name) is None:
        read_unreached(
            t, "never-called", t.span(node).first_line(), lambda: t.run_member(member, node)
        )
    return t.nothing


def _recorded(callee: Callee, origin: Origin) -> BareHandler:
    def handler(t: RubyTracer, node: Node, name: str, given: Given, block: Node | None) -> Value:
        if not given and block is None:
            return t.call(node, name, None, (), NO_KEYWORDS, callee, origin)
        args, keywords, closure = arguments(t, given, block)
        return calls.record(t, node, name, None, args, keywords, closure, callee, origin)

    return handler


def _raise(t: RubyTracer, node: Node, name: str, given: Given, block: Node | None) -> Value:
    """Records a `raise` as a failing check, or as an exit if the test means to provoke it."""
    args, _, _ = arguments(t, given, block)
    context = t.context
    provoked = any(guard.kind in ("raises", "action", "callback") for guard in context.guards)
    raises_again = t.is_behind("handler") and all(arg.name == "exception" for arg in args)
    is_marker = name == "flunk" or (name == "fail" and bool(args) and args[0].name == "string")
    is_check = name == "fail" or (context.frame.kind == "body" and not raises_again)
    if is_marker or (is_check and not provoked):
        t.assertion(node, "failure", name, None, args)
        t.ended = "raise"
    else:
        t.exit(node, "raise")
    return t.nothing


def _skip(t: RubyTracer, node: Node, name: str, given: Given, block: Node | None) -> Value:
    t.exit(node, "skip")
    return t.nothing


def _pass(t: RubyTracer, node: Node, name: str, given: Given, block: Node | None) -> Value:
    t.assertion(node, "other", name, None)
    return t.nothing


def _lambda(t: RubyTracer, node: Node, name: str, given: Given, block: Node | None) -> Value:
    if block is None:
        return arguments(t, given, None)[2] or t.unknown(node)
    closure = calls.new_lambda(t, block)
    closure.at = node
    return closure


def _send(t: RubyTracer, node: Node, name: str, given: Given, block: Node | None) -> Value:
    args, keywords, closure = arguments(t, given[:1], None)
    if args and (method := args[0].string):
        return calls.bare_call(t, node, method, given[1:], block)
    rest, keywords, closure = arguments(t, given[1:], block)
    return calls.record(
        t, node, name, None, args + rest, keywords, closure, "unresolved", "unknown"
    )


def _run_block(t: RubyTracer, node: Node, name: str, given: Given, block: Node | None) -> Value:
    args, keywords, closure = arguments(t, given, block)
    if isinstance(closure, Closure):
        return t.run_block(closure, args, None, keywords, block is not None, node)
    return calls.record(t, node, name, None, args, keywords, closure, "unresolved", "unknown")


def _block_given(t: RubyTracer, node: Node, name: str, given: Given, block: Node | None) -> Value:
    return t.literal(node, "boolean", t.env.block is not None)


def _loop(t: RubyTracer, node: Node, name: str, given: Given, block: Node | None) -> Value:
    if block is not None:
        guard = Guard("loop", t.file.source, node, t.unknown(node, "while"))
        forget_in_loop(t, block)
        t.run_block(Closure(t, block, "block"), (), guard, is_void=True)
    return t.unknown(node)


def _super(t: RubyTracer, node: Node, name: str, given: Given, block: Node | None) -> Value:
    method = t.env.method
    overridden = t.scope.overridden(method) if method else None
    if method is None or overridden is None:
        called = method.code.name if method else name
        if called == "subject":
            return lets.implicit_subject(t, node)
        if called in t.bare and called != name:
            return t.bare[called](t, node, called, given, block)
        callee: Callee = "framework" if called in HOOK_METHODS else "unresolved"
        return calls.record(t, node, called, None, *arguments(t, given, block), callee, "unknown")
    if overridden.code.alias_of:
        return lets.let_value(t, overridden, node)
    return t.run_member(overridden, node, *arguments(t, given, block))


_HANDLERS: dict[int, Handler] = handler_table(
    language("ruby"),
    _other,
    *(part.HANDLERS for part in (literals, variables, control_flow, calls)),
)
RUBY = Dialect(
    _HANDLERS,
    _HANDLERS,  # every statement is an expression
    run_body=control_flow.run_body,
    call_back=call_back,
    is_stub_target=is_stub_target,
    on_discard=on_discard,
)
