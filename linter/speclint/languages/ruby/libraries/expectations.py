"""`expect`, `allow` and `should`, and the matchers that are applied to them."""

from collections.abc import Sequence

from tree_sitter import Node

from speclint.languages.ruby.libraries import doubles, minitest
from speclint.languages.ruby.libraries.actions import run_action
from speclint.languages.ruby.libraries.conditions import lower_condition
from speclint.languages.ruby.libraries.fixes import matcher_moved_out, misplaced_matcher
from speclint.languages.ruby.libraries.matchers import KIND_OF, Check, checks_of
from speclint.languages.ruby.routines import Closure
from speclint.languages.ruby.runner import lets
from speclint.languages.ruby.syntax import nodes
from speclint.languages.ruby.syntax.arguments import arguments, run_callback
from speclint.languages.ruby.tracer import ExpectTarget, RubyTracer
from speclint.model.context import Guard
from speclint.model.source import Extent
from speclint.model.steps import Assertion, DeadCheck
from speclint.model.values import NO_KEYWORDS, Call, Matcher, Value

_NEGATING = frozenset({"not_to", "to_not", "should_not"})
_APPLYING = frozenset({"to", "should"}) | _NEGATING
_EXPECTING = frozenset({"expect", "expect_any_instance_of", "is_expected"})
_NO_PLAIN_VALUE = frozenset({nodes.PAIR, nodes.BLOCK_ARGUMENT})
_WRAPS_AN_ACTION = frozenset({"raises", "change"})
# Methods that other gems add to an expectation's target, and ways to call `to` indirectly.
_EXTENSIONS = ("send", "public_send", "__send__", "eventually", "to_eventually", "instance_", "tap")
# RSpec's `should` answers these itself, where that of Bacon or MSpec takes them for matchers.
_OBJECT_PREDICATES = frozenset(
    "eql? equal? nil? is_a? kind_of? respond_to? present? blank?".split()
)


def _uses_rspec(t: RubyTracer) -> bool:
    library = t.scope.suite.library
    texts = (t.file.source.data, *map(library.workspace.view.data, library.paths))
    return not t.minitest and any(b"RSpec" in text for text in texts)


def new_target(
    t: RubyTracer, node: Node, name: str, given: Sequence[Node], block: Node | None
) -> Value:
    assertions = t.trace.assertions
    asserted = len(assertions)
    actual: Value | None
    if name in ("is_expected", "are_expected"):
        actual = lets.subject(t, node)
    elif len(given) == 1 and given[0].kind_id not in _NO_PLAIN_VALUE:
        actual = t.evaluate(given[0])
    else:
        args, keywords, actual = arguments(t, given, block)
        actual = args[0] if args else t.mapping(node, keywords) if keywords else actual
    target = ExpectTarget(t, node, name, actual)
    target.actual_at = given[0] if given else block
    target.asserted_inside = len(assertions) > asserted
    if name in _EXPECTING:
        t.open_targets.append(target)
    return target


def one_liner(
    t: RubyTracer, node: Node, name: str, given: Sequence[Node], block: Node | None
) -> Value:
    """Evaluates `should` with no receiver."""
    target = ExpectTarget(t, node, name, lets.subject(t, node))
    return _apply(t, node, target, name in _NEGATING, given, block) if given else target


def new_matcher(
    t: RubyTracer, node: Node, name: str, given: Sequence[Node], block: Node | None
) -> Value:
    args, keywords, closure = arguments(t, given, block)
    matcher = t.matcher(node, name, None, args, keywords)
    matcher.block = closure
    return matcher


def call_on(
    t: RubyTracer,
    node: Node,
    receiver: Value,
    receiver_node: Node,
    name: str,
    given: Sequence[Node],
    block: Node | None,
) -> Value | None:
    """Evaluates `to`, `should` or any call on a target. Returns None for an ordinary call."""
    if not isinstance(receiver, ExpectTarget):
        if name in ("should", "should_not"):
            if not given and t.is_behind("raises"):
                return None  # the object's own method, as in a query builder
            target = ExpectTarget(t, node, name, receiver)
            target.actual_at = receiver_node
            t.open_targets += [] if given else [target]
            return _apply(t, node, target, name in _NEGATING, given, block) if given else target
        if receiver.form == "choice" and any(
            isinstance(option, ExpectTarget) for option in receiver.args
        ):
            t.open_targets = [other for other in t.open_targets if other not in receiver.args]
        elif not (given and isinstance(receiver, Call) and receiver.callee == "unresolved"):
            return None
        receiver = ExpectTarget(t, receiver_node, "expect", receiver)
    if receiver in t.open_targets:
        t.open_targets.remove(receiver)
    if name in _APPLYING and given:
        return _apply(t, node, receiver, name in _NEGATING, given, block)
    args, keywords, closure = arguments(t, given, block)
    if name.startswith(("must_", "wont_")):
        return minitest.must(t, node, receiver.receiver, name, args, closure, receiver.actual_at)
    is_ignored = name in _OBJECT_PREDICATES and _uses_rspec(t)
    if (receiver.name.startswith("should") and not is_ignored) or name.startswith(_EXTENSIONS):
        if isinstance(receiver.receiver, Closure):
            run_action(t, receiver.receiver, raises=False)
        t.assertion(node, "other", name, receiver.receiver, args, False, receiver.actual_at)
    elif name in _APPLYING:  # it refuses to go on without a matcher
        t.exit(node, "raise")
    elif receiver.name in ("_", "value"):
        return t.call(node, name, receiver, args, keywords, "unresolved", "unknown")
    else:
        t.add_dead_check(
            DeadCheck(node, t.context, t.order, "plain-method", value=receiver.receiver)
        )
    return t.nothing


def compare_target(
    t: RubyTracer, node: Node, target: ExpectTarget, operator: str, other: Value
) -> Value:
    """Records `x.should == 1` as a check, and `expect(x) == 1` as a dead one."""
    was_open = target in t.open_targets
    if was_open:
        t.open_targets.remove(target)
    if target.name.startswith("should"):
        negated = (target.name in _NEGATING) != (operator in ("!=", "!~"))
        kind = KIND_OF.get(operator, "other")
        t.assertion(node, kind, operator, target.receiver, (other,), negated, target.actual_at)
    elif was_open:
        t.add_dead_check(DeadCheck(node, t.context, t.order, "plain-method", value=target.receiver))
    return t.nothing


def close_targets(t: RubyTracer) -> None:
    """Reports each `expect` that no matcher was applied to."""
    for target in t.open_targets:
        actual = target.receiver
        is_dropped = any(statement.value is target for statement in t.trace.statements)
        if target.name.startswith("should") and not is_dropped:
            continue  # its value is used, so it is the object's own method
        inner = misplaced_matcher(target)
        if not target.asserted_inside or inner is not None:
            check = DeadCheck(target.at, target.context, t.order, "no-matcher", value=actual)
            if inner is not None:
                check.reason, check.fix = "matcher-in-block", matcher_moved_out(target, inner)
            t.add_dead_check(check)
    t.open_targets = []


def _matcher(t: RubyTracer, node: Node) -> Value:
    """Evaluates an argument of `to`, where a name that the project does not define is a matcher."""
    node_kind = node.kind_id
    if node_kind == nodes.CALL:
        receiver, name, given, block = nodes.call_parts(t.chars, node)
        if receiver is None:
            if t.find(name) is None:
                return new_matcher(t, node, name, given, block)
        elif receiver.kind_id in (nodes.CALL, nodes.IDENTIFIER, nodes.PARENTHESES):
            base = _matcher(t, receiver)
            if name in ("and", "or") and given:
                other = _matcher(t, given[0])
                if block and isinstance(other, Call):
                    other.block = other.block or Closure(t, block, "block")
                return t.matcher(node, name, _as_matcher(t, base), (other,), NO_KEYWORDS)
            return doubles.refine(t, node, _as_matcher(t, base), name, *arguments(t, given, block))
    elif node_kind == nodes.IDENTIFIER:
        name = t.text(node)
        if t.find(name) is None and t.env.holder(name) is None:
            return t.matcher(node, name, None, (), NO_KEYWORDS)
    elif node_kind == nodes.PARENTHESES and node.named_child_count == 1:
        return _matcher(t, node.named_children[0])
    elif node_kind == nodes.BINARY:
        left, *_, right = nodes.code_in(node.named_children)
        name = t.text(node.child_by_field_name("operator") or node)
        base = _as_matcher(t, _matcher(t, left))
        if name == "&&":  # it gives its right side
            t.dead(left, "unapplied-matcher", base)
            return _matcher(t, right)
        other = _matcher(t, right) if name in ("&", "|") else t.evaluate(right)
        return t.matcher(node, name, base, (other,), NO_KEYWORDS)
    return t.evaluate(node)


def _as_matcher(t: RubyTracer, value: Value) -> Call:
    if isinstance(value, Matcher):
        return value
    return t.matcher(t.span(t.context.frame.at), value.name, None, (value,), NO_KEYWORDS)


def _apply(
    t: RubyTracer,
    node: Node,
    target: ExpectTarget,
    negated: bool,
    given: Sequence[Node],
    block: Node | None,
) -> Value:
    first, *rest = nodes.code_in(given) or given
    matcher = _matcher(t, first)
    message = t.evaluate(rest[0]) if rest and rest[0].kind_id not in _NO_PLAIN_VALUE else None
    if isinstance(message, Matcher):
        t.dead(rest[0], "unapplied-matcher", message)
    if block is not None and isinstance(matcher, Call):
        matcher.block = matcher.block or Closure(t, block, "block")
    checks = checks_of(t, matcher, negated)
    actual = target.receiver
    if target.name.startswith("allow"):
        for check in checks:
            doubles.from_matcher(t, node, target, check, "stub")
        return t.nothing
    if isinstance(actual, Closure) and (
        actual.name == "block"
        or any(c.kind in _WRAPS_AN_ACTION or c.kind == "other" for c in checks)
    ):
        for check in checks:
            if check.kind == "change":
                _watched(t, check)  # once before the action, which is when its lets are made
        raised = next((c for c in checks if c.kind == "raises" and not c.negated), None)
        run_action(t, actual, raised is not None, raised.expected if raised else ())
    for check in checks:
        _assert(t, node, target, check).message = message
    return t.nothing


def _assert(t: RubyTracer, node: Node, target: ExpectTarget, check: Check) -> Assertion:
    kind, name, expected, chain = check.kind, check.name, check.expected, check.chain
    actual: Value | None = target.receiver
    actual_at: Extent | None = target.actual_at
    if kind == "change":
        actual = _watched(t, check)
        if chain[0].frame is t.context.frame:
            actual_at = chain[0].block.at if chain[0].block else chain[0].at
        expected = tuple(arg for link in chain[1:] for arg in link.args)
    elif kind == "predicate" and actual is not None and f"{name[3:]}?" in t.state.stubs:
        asked = doubles.stubbed_call(t, node, actual, f"{name[3:]}?")
        kind, actual = ("truthiness", asked) if asked else (kind, actual)
    elif name.startswith("receive"):
        doubles.from_matcher(t, node, target, check, "expectation")
    step = t.assertion(node, kind, name, actual, expected, check.negated, actual_at)
    step.chain, step.each, step.alternative = chain, check.each, check.alternative
    step.block = target.receiver if isinstance(target.receiver, Closure) else None
    if kind == "truthiness" and actual and not check.each and step.span.contains(actual.span):
        lower_condition(step)
    step.failure = "deferred" if name.startswith("receive") else "assertion"
    watcher = next((link for link in chain if link.block), None) if kind == "change" else None
    for link in chain:
        if (
            isinstance(link.block, Closure)
            and link is not watcher
            and not name.startswith("receive")
        ):
            run_callback(t, link.block, link)
    return step


def _watched(t: RubyTracer, check: Check) -> Value | None:
    root = check.chain[0]
    block = next((link.block for link in check.chain if link.block), None)
    if len(root.args) == 2 and (name := root.args[1].string):
        return t.call(root.at, name, root.args[0], (), NO_KEYWORDS, "production", "production")
    if isinstance(block, Closure):
        return t.run_block(block, (), Guard("action", block.file.source, block.node))
    return None
