"""`let` and `subject`: evaluated on first use, once for each test."""

from speclint.interpret.escape import current
from speclint.languages.ruby.routines import Declaration
from speclint.languages.ruby.scopes import DESCRIBED
from speclint.languages.ruby.tracer import RubyTracer
from speclint.model.source import Extent
from speclint.model.values import NO_KEYWORDS, Value


def let_value(t: RubyTracer, member: Declaration, at: Extent) -> Value:
    value = t.state.memo.get(member)
    if value is None:
        if member.code.alias_of:
            return let_value(t, _aliased(t, member), at)
        value = t.state.memo[member] = t.run_member(member, at)
    return current(t, value)


def _aliased(t: RubyTracer, alias: Declaration) -> Declaration:
    """Returns the `let` that `subject(:name)` declared, whatever later overrides the name."""
    members = (m for scope in t.scope.chain() for m in scope.members.get(alias.code.alias_of, ()))
    return next(member for member in members if member.code.span is alias.code.span)


def named(t: RubyTracer, name: str, at: Extent) -> Value | None:
    """Returns the value of a `let` or an argumentless helper, if the test's group has one."""
    member = t.find(name)
    if member is None:
        return None
    return let_value(t, member, at) if member.code.kind == "let" else t.run_member(member, at)


def described_class(t: RubyTracer, at: Extent) -> Value:
    name = t.lookups[DESCRIBED] = t.scope.described
    return Value("constant", "production", at, t.context, name) if name else t.unknown(at)


def implicit_subject(t: RubyTracer, at: Extent) -> Value:
    described = described_class(t, at)
    if "subject" not in t.state.memo:
        if described.form == "constant":
            made = t.call(at, "new", described, (), NO_KEYWORDS, "production", "production")
            t.state.memo["subject"] = made
        else:
            t.state.memo["subject"] = t.unknown(at, "subject")
        t.bind(at, "subject", t.state.memo["subject"], "let")
    return t.state.memo["subject"]


def subject(t: RubyTracer, at: Extent) -> Value:
    """Returns what a one-liner checks."""
    return t.state.memo.get("its") or named(t, "subject", at) or implicit_subject(t, at)
