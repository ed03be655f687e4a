"""Assertion functions: those of Node, Chai, Sinon, tap, AVA and QUnit, and any named as one."""

import re
from typing import Literal

from tree_sitter import Node

from speclint.interpret.escape import escape
from speclint.languages.javascript.libraries.checks import (
    Signature,
    check,
    fail,
    opaque_check,
    table,
)
from speclint.languages.javascript.libraries.expectations import Fluent
from speclint.languages.javascript.libraries.matchers import OTHER
from speclint.languages.javascript.scopes import Arguments, Special
from speclint.languages.javascript.syntax.nodes import arguments
from speclint.languages.javascript.tracer import Tracer
from speclint.model.source import Extent
from speclint.model.values import Call, Value

Style = Literal["node", "other"]

_TRUTHY = Signature("truthiness", operands=0)
FUNCTIONS = table(
    ("ok isOk assert truthy true", _TRUTHY),
    ("notOk isNotOk falsy false", Signature("truthiness", True, 0)),
    ("isTrue", Signature("identity", False, 0, "true")),
    ("isFalse", Signature("identity", False, 0, "false")),
    ("isNull", Signature("identity", False, 0, "null")),
    ("isNotNull", Signature("identity", True, 0, "null")),
    ("isUndefined", Signature("identity", False, 0, "undefined")),
    ("isDefined", Signature("identity", True, 0, "undefined")),
    ("exists exist", Signature("identity", True, 0, "undefined null")),
    ("ifError error notExists", Signature("truthiness", True, 0)),
    ("strictEqual is", Signature("identity")),
    ("notStrictEqual", Signature("identity", True)),
    ("equal equals deepEqual deepStrictEqual same strictSame", Signature("equality")),
    ("notEqual notDeepEqual notDeepStrictEqual notSame", Signature("equality", True)),
    ("instanceOf typeOf instance", Signature("type")),
    ("include deepInclude partialDeepStrictEqual", Signature("containment")),
    ("notInclude", Signature("containment", True)),
    ("lengthOf", Signature("equality", implied="length")),
    ("match regex", Signature("pattern")),
    ("doesNotMatch notMatch", Signature("pattern", True)),
    ("isAbove", Signature("ordering", implied=">")),
    ("isAtLeast", Signature("ordering", implied=">=")),
    ("isBelow", Signature("ordering", implied="<")),
    ("isAtMost", Signature("ordering", implied="<=")),
    ("throws throwsAsync rejects isRejected", Signature("raises", operands=2)),
    ("doesNotThrow notThrows notThrowsAsync doesNotReject", Signature("raises", True, 0)),
    ("notCalled neverCalledWith", Signature("interaction", True)),
    (
        """called calledOnce calledTwice calledThrice callCount calledWith calledWithExactly
        calledWithMatch calledOnceWithExactly calledOnceWithMatch""",
        Signature("interaction"),
    ),
)
_PROMISED = frozenset({"rejects", "doesNotReject", "isRejected", "throwsAsync", "notThrowsAsync"})
_PROMISING = ("eventually.", "becomes", "isFulfilled")  # from chai-as-promised
_FAILURES = frozenset({"fail", "failTest", "unreachable"})
# A call that is not followed, and whose name says that it throws if something is wrong.
_CHECKING = re.compile(
    r"(?:assert|assume|expect|verify|should|wait(?:For|Until)|toMatch)(?![a-z])|done$"
)
_HOLDERS = frozenset({"assert", "expect", "should", "must", "to"})


class Asserter(Special):
    """The function `assert`, or one of its methods."""

    __slots__ = ("method", "style")

    def __init__(self, t: Tracer, at: Extent, style: Style, method: str = "") -> None:
        super().__init__(at, t.context, "assert")
        self.style: Style = style
        self.method = method

    def member(self, t: Tracer, node: Node, name: str) -> Value:
        if name == "AssertionError":
            return Value("constant", "unknown", node, t.context, name)
        if name in ("strict", "default", "assert") and not self.method:
            return Asserter(t, node, self.style)
        return Asserter(t, node, self.style, f"{self.method}.{name}" if self.method else name)

    def call(self, t: Tracer, node: Node, args: Arguments) -> Value:
        name, start = self.method or "assert", t.order
        if name in _FAILURES:
            fail(t, node, name)
            return t.unknown(node)
        if name in ("plan", "expect"):
            return t.count_checks(node, name, args)
        if t.env.source.data.startswith(b"assert<", node.start_byte):
            return Fluent(node, t.context, "assertType").call(t, node, args)
        signature = FUNCTIONS.get(name, OTHER) if args else OTHER
        actual, rest = args[0] if args else t.unknown(node), args[1:]
        note = rest[signature.operands : signature.operands + 1]
        if signature.kind == "raises" and self.style == "node":  # a string is only its message
            note, rest = (rest[:1], ()) if rest and rest[0].string else ((), rest[:1])
        if name == "notEqual" and rest and rest[0].name in ("nil", "null"):  # it may be loose
            signature = FUNCTIONS["exists"]
        written = next(iter(arguments(node)), None)
        step = check(t, node, name, signature, actual, rest, actual_at=written)
        is_plain = name not in ("ifError", "error") and signature.kind != "interaction"
        if note and is_plain and not _describes(t, note[0], actual):
            step.message = note[0]
        if self.style == "other" and t.runner == "unknown":
            step.failure = "deferred"  # tap, AVA and QUnit report a failure without throwing
        is_promised = name in _PROMISED or name.startswith(_PROMISING)
        result = Value("unknown", "production", node, t.context, "outcome")
        return t.pending(node, result, start, "promise") if is_promised else result


def _describes(t: Tracer, note: Value, actual: Value) -> bool:
    """Returns whether a message only names the value, or is the options that tap takes there."""
    if note.form == "mapping":
        return t.runner == "unknown"
    return any(note.string == link.name for link in actual.chain())


class Failure(Special):
    """The global `fail`. Where the runner lacks it, the call fails all the same."""

    __slots__ = ()

    def call(self, t: Tracer, node: Node, args: Arguments) -> Value:
        escape(t, args, None)
        fail(t, node, "fail").failure = "deferred" if t.runner == "jasmine" else "assertion"
        return t.unknown(node)


def is_named_as_check(t: Tracer, value: Value) -> bool:
    """Returns whether a call or a member, or a link before it, has the name of an assertion."""
    if _CHECKING.match(value.name) or value.name in t.project.vocabulary["javascript-assertions"]:
        return value.name != "waitForTimeout"
    owner = value.receiver
    while owner is not None and owner.form == "attribute" and owner.name not in _HOLDERS:
        owner = owner.receiver
    return owner is not None and owner.name.rpartition(".")[2] in _HOLDERS


def check_by_name(t: Tracer, node: Node, call: Call) -> None:
    is_setup = call.name.startswith("wait") and call.phase == "setup"
    if call.name in _FAILURES:
        fail(t, node, call.name).failure = "error"
    elif call.callee != "double" and not is_setup and is_named_as_check(t, call):
        opaque_check(t, node, call.name, call)
