"""Results that a test throws away: some are checks that were meant to be asserted."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from speclint.languages.ruby.libraries.fixes import asserted
from speclint.languages.ruby.scopes import Env
from speclint.languages.ruby.tracer import Discard, Tracer
from speclint.model.context import Context, DeadReason, Guard
from speclint.model.steps import AnyStep, Assertion, DeadCheck
from speclint.model.values import NO_KEYWORDS, Call, Value

_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "=~", "!~", "==="})
_PURE_QUESTIONS = frozenset(
    """include? eql? equal? is_a? kind_of? instance_of? match? key? has_key? start_with? end_with?
    respond_to? between? nil?""".split()
)
_READS_LAST_MATCH = r"\$[~&\d]|last_match|\(\?<\w"
_SAYS_WAIT = r"(?i)#.*\bwait|\bsleep\b|\bwait:"
# Such a method acts, and its question mark says only that it may find nothing to do.
_COMMAND = r"(?:add|create|delete|drop|remove)(?:_(?:table|view|index|column|\w+_table))?\?"
_EXCEPTION = r"(Error|Exception|Assertion)$"


def discard(t: Tracer, value: Value, node: Node, guard: Guard | None = None) -> None:
    name = value.name
    if type(value) is Call:
        if name in t.dialect.vocabulary["browser-finders"]:
            _count_finder(t, value, node)
            return
        is_loose_matcher = value.order < 0 and value not in t.refinable
        suspect = name[-1] == "?" or name == "new" or is_loose_matcher
    elif value.form == "choice" and value.at == node:
        whole = t.span(node)
        for option in value.args:
            if (
                isinstance(option.at, Node)
                and whole.contains(option.span)
                and not _is_kept(t, option)
            ):
                discard(t, option, option.at, option.guards[-1] if option.guards else None)
        return
    else:
        suspect = value.form == "operator" and _only_asks(value)
        if value.form == "constant" and value.at == node:  # naming a class loads it
            t.call(node, "load", value, (), NO_KEYWORDS, "production", "production")
    if suspect and _made_by(value, node, t.context):
        context = t.context
        if guard is not None:
            context = Context(context.frame, (*context.guards, guard))
        t.discards.append(Discard(value, node, context, t.order))


def _is_kept(t: Tracer, value: Value) -> bool:
    return _is_returned(t.env, value) or any(one.value is value for one in t.trace.bindings)


def _is_returned(env: Env | None, value: Value) -> bool:
    """By a helper, to its caller. What a test's own body returns is lost."""
    while env is not None and value not in env.returned:
        env = env.parent
    return env is not None and value.frame.kind != "body"


def _only_asks(value: Value) -> bool:
    if value.form == "operator" and value.name in ("and", "or", "not"):
        return all(map(_only_asks, value.args))
    return value.name in _COMPARISONS if value.form == "operator" else value.name.endswith("?")


def _count_finder(t: Tracer, call: Call, node: Node) -> None:
    """A browser's finder raises unless it finds, so one whose result is not used is a check."""
    if call.callee == "framework" and call.args and call.at == node and call.frame.kind == "body":
        t.assertion(node, "other", call.name, call, call.args)


def _made_by(value: Value, node: Node, context: Context) -> bool:
    """Whether a statement computed the value, itself or in a helper, and did not just name it."""
    frame = value.frame
    if frame is context.frame:
        return value.at == node
    return frame.kind == "helper" and frame.call_site == node


def settle_discards(t: Tracer) -> None:
    for found in t.discards:
        value, node, context, _ = found
        if context.frame.root.kind not in ("body", "after") or context.frame.kind == "let":
            continue
        if any(guard.kind in ("raises", "action", "callback", "try") for guard in context.guards):
            continue
        if reason := _fault(t, found):
            check = DeadCheck(node, context, t.order, reason, value=value)
            if reason == "discarded" and not (isinstance(value, Call) and value.order < 0):
                check.fix = asserted(t, check.span, value, node)
            t.add_dead_check(check)
    t.discards = []


def _fault(t: Tracer, found: Discard) -> DeadReason | None:
    value, name = found.value, found.value.name
    if isinstance(value, Call) and value.order < 0:
        root = value.root.name
        is_matcher = root.startswith(("be_", "have_")) or root in ("eq", "eql", "receive")
        return "discarded" if is_matcher else None
    if name == "new":
        is_error = value.receiver is not None and re.search(_EXCEPTION, value.receiver.name)
        return "unraised" if is_error and found.context.guards else None
    later = t.trace.steps[found.order :]
    checked_later = any(isinstance(step, Assertion) for step in later)
    watched = any(check.kind == "interaction" for check in t.trace.assertions)
    if value.form == "operator":
        reads_match = name == "=~" and re.search(_READS_LAST_MATCH, value.frame.span.text)
        waits = checked_later and name not in _COMPARISONS
        others = (call for call in t.trace.calls if call.in_body and call.callee == "production")
        is_action = watched and all(value.span.contains(call.entry_span) for call in others)
        spied = (one.actual for one in t.trace.assertions if one.kind == "interaction")
        is_action |= not later and any(one is value.args[0] for one in spied)
        return None if is_action or reads_match or waits else "discarded"
    assert isinstance(value, Call)
    if value.block and any(value.span.contains(one.span) for one in t.trace.assertions):
        return None  # `all?` stands for `each`
    if value.callee == "framework" and name.startswith("has_"):
        is_own = found.context.frame.kind == "body"
        span = value.span
        nearby = span.source.line_span(max(span.line - 2, 1), span.line).text
        waits = bool(re.search(_SAYS_WAIT, nearby)) or _may_be_a_wait(later)
        return "discarded" if is_own and not waits else None
    if watched or (t.trace.assertions and name in t.dialect.vocabulary["acting-predicates"]):
        return None
    if name in _PURE_QUESTIONS and value.frame is found.context.frame and value.args:
        return "discarded"
    if found.context.frame.root.kind == "after" or re.match(_COMMAND, name):
        return None
    # A helper or an unknown name may assert, or act.
    may_act = value.frame is not found.context.frame and value.frame.name[-1:] != "?"
    acts_later = any(isinstance(s, Call) and s.name[-1] != "?" and s.in_body for s in later)
    unknown = value.callee == "unresolved" and name not in _PURE_QUESTIONS
    return None if checked_later or may_act or unknown or acts_later else "discarded"


def _may_be_a_wait(later: Sequence[AnyStep]) -> bool:
    """Capybara's predicates wait, which is of use unless what follows waits by itself."""
    for step in later:
        if isinstance(step, Assertion) and step.in_body:
            return not step.matcher.startswith(("have_", "assert_"))
        is_work = isinstance(step, Call) and bool(step.args or step.name == "click")
        if is_work and step.in_body and not step.span.text.startswith(("has_", "page.has_")):
            return True
    return False
