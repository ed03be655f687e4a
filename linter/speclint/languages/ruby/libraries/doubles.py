"""Stubs and message expectations: rspec-mocks, Mocha and Minitest's own."""

from collections.abc import Sequence

from tree_sitter import Node

from speclint.interpret.escape import escape_data
from speclint.interpret.state import Stub
from speclint.interpret.stubs import CALLED, add_stub, answer
from speclint.interpret.values import Keywords
from speclint.languages.ruby.libraries.matchers import Check
from speclint.languages.ruby.routines import Closure
from speclint.languages.ruby.syntax.arguments import arguments, hand_over, run_callback
from speclint.languages.ruby.tracer import ExpectTarget, RubyTracer
from speclint.model.source import Extent
from speclint.model.steps import Assertion, Double, DoubleKind
from speclint.model.values import NO_KEYWORDS, Call, Value

STUBBING_METHODS: dict[str, DoubleKind] = {
    **dict.fromkeys(("stub", "stubs", "stub_chain", "stub_any_instance"), "stub"),
    **dict.fromkeys(("expects", "expect", "should_receive", "should_not_receive"), "expectation"),
}
_COUNTS = ("never", "once", "twice", "times", "at_least", "at_least_once", "at_most")


def new_double(
    t: RubyTracer, node: Node, name: str, given: Sequence[Node], block: Node | None
) -> Value:
    args, keywords, _ = arguments(t, given, block)
    double = Value("double", "double", node, t.context, name, None, None, args, keywords)
    for method, value in keywords.items():
        _register(t, Double(node, t.context, t.order, "stub", double, method, (value,)))
    if name == "mock" and keywords and t.minitest:  # Mocha expects each of these messages
        t.assertion(node, "interaction", "expects", double).failure = "deferred"
    hand_over(t, double)
    return double


def stub_const(
    t: RubyTracer, node: Node, name: str, given: Sequence[Node], block: Node | None
) -> Value:
    args, _, closure = arguments(t, given, block)
    is_rails = len(args) == 3  # stub_const(Owner, :NAME, value) { … }
    names = [arg.string or arg.name for arg in args[: 2 if is_rails else 1]]
    constant = Value(
        "constant", "production", given[0] if given else node, t.context, "::".join(names)
    )
    t.add_double(Double(node, t.context, t.order, "constant", constant, constant.name, args[-1:]))
    if isinstance(closure, Closure):
        return t.run_block(closure)
    if args and args[-1].form == "literal":
        t.state.memo[f"::{constant.name}"] = args[-1]
    return args[-1] if args else t.nothing


def from_matcher(
    t: RubyTracer, node: Node, target: ExpectTarget, check: Check, kind: DoubleKind
) -> None:
    """Records the doubles of `allow(x).to receive(:y)` and the like."""
    if not check.chain:
        return
    root = check.chain[0]
    answers: dict[str, tuple[Value, ...]]
    if root.name == "receive_messages":
        given = root.keywords or (root.args[0].keywords if root.args else {})
        answers = {method: (value,) for method, value in given.items()}
    else:
        answers = {_method(root.args, root.keywords): tuple(root.keywords.values())}
    for method, returns in answers.items():
        double = Double(node, t.context, t.order, kind, target.receiver, method, returns)
        double.any_instance = "any_instance" in target.name
        double.calls_original = check.negated
        t.add_double(double)
        for link in check.chain:
            _refine(t, double, link)
        _register(t, double)


def stub_on(
    t: RubyTracer,
    at: Extent,
    receiver: Value,
    name: str,
    args: tuple[Value, ...],
    keywords: Keywords,
    block: Value | None,
) -> Value:
    """Records the doubles of `x.stubs(:y)` and the like. Returns what later calls may refine."""
    any_instance = receiver.name == "any_instance" or name == "stub_any_instance"
    target = receiver.receiver if receiver.name == "any_instance" else receiver
    link = t.matcher(at, name, None, args, keywords)
    answers: dict[str, tuple[Value, ...]] = {key: (value,) for key, value in keywords.items()}
    if args:
        answers = {_method(args if name == "stub_chain" else args[:1], {}): args[1:2]}
    opened: list[Double | Assertion] = []
    earlier = t.state.stubs
    for method, returns in answers.items():
        double = Double(at, t.context, t.order, STUBBING_METHODS[name], target, method, returns)
        double.any_instance, double.chain = any_instance, (link,)
        t.add_double(double)
        _register(t, double)
        opened.append(double)
        # A Minitest mock checks nothing until it is verified.
        if double.kind == "expectation" and name != "expect":
            check = t.assertion(at, "interaction", name, target, args, name == "should_not_receive")
            check.chain, check.failure = (link,), "deferred"
            opened.append(check)
    t.refinable[link] = opened
    hand_over(t, link)
    if isinstance(block, Closure) and len(args) > 1 and name != "expect":  # stubbed for the block
        result = t.run_block(block, (receiver,))
        t.state.stubs = earlier
        return result
    link.block = block
    if isinstance(opened[0], Double) and block is not None:
        opened[0].chain = ()
        _refine(t, opened[0], link)
    return link


def refine(
    t: RubyTracer,
    at: Extent,
    matcher: Value,
    name: str,
    args: tuple[Value, ...],
    keywords: Keywords,
    block: Value | None,
) -> Value:
    """Returns the next link of a matcher or a stub: `.with`, `.returns`, `.by`."""
    link = t.matcher(at, name, matcher, args, keywords)
    link.block = block
    if matcher in t.refinable:
        t.refinable[link] = steps = t.refinable[matcher]
        stub = steps[-1]
        if name in _COUNTS and isinstance(stub, Double):  # Mocha verifies a stub that has a count
            stub.kind = "expectation"
            steps.append(t.assertion(at, "interaction", "expects", stub.target))
            steps[-1].chain = stub.chain
        for step in steps:
            if isinstance(step, Double):
                _refine(t, step, link)
            else:
                step.chain += (link,)
                step.negated |= name == "never"
    return link


def stubbed_call(t: RubyTracer, at: Extent, receiver: Value, name: str) -> Call | None:
    """Returns the call that a matcher makes on its value, if a stub answers it."""
    call = Call("double", at, t.context, name, receiver, (), NO_KEYWORDS, "double", t.order)
    return call if answer(t, call) else None


def _refine(t: RubyTracer, double: Double, link: Call) -> None:
    double.chain += (link,)
    name = link.name
    if name in ("and_return", "returns"):
        double.returns = link.args or (
            (t.mapping(link.at, link.keywords),) if link.keywords else ()
        )
    elif name in ("and_call_original", "and_wrap_original"):
        double.calls_original = True
    hand_over(t, link)
    escape_data(t, double.returns)
    if isinstance(link.block, Closure):
        result = run_callback(t, link.block, link)
        if name != "with" or not t.minitest:
            double.returns = (result,)


def _register(t: RubyTracer, double: Double) -> None:
    path = tuple(step for message in double.method.split(".") for step in (message, CALLED))
    if double.target is not None:
        add_stub(t, Stub(double, double.target, path))


def _method(args: Sequence[Value], keywords: Keywords) -> str:
    return ".".join([*(arg.string or arg.span.brief() for arg in args), *keywords])
