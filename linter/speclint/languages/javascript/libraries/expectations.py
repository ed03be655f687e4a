"""`expect`, and the chain that follows it, in the style of Jest or of Chai."""

import re
from typing import Literal

from tree_sitter import Node

from speclint.analysis.roles import has_role
from speclint.interpret.escape import escape, escape_functions
from speclint.languages.javascript.libraries import chai, fixes, pages
from speclint.languages.javascript.libraries.checks import Signature, check, fail, opaque_check
from speclint.languages.javascript.libraries.matchers import (
    ASYMMETRIC,
    EXISTENCE,
    MATCHERS,
    OTHER,
    WATCHING,
)
from speclint.languages.javascript.scopes import Arguments, Function, Special
from speclint.languages.javascript.syntax.functions import run
from speclint.languages.javascript.tracer import PendingKind, Tracer
from speclint.model.context import Context
from speclint.model.source import Extent
from speclint.model.steps import DeadCheck
from speclint.model.values import Value

Style = Literal["jest", "chai", "unknown"]

TYPE_CHECKS = frozenset({"expectTypeOf", "assertType", "expectType"})

_JEST_NAME = re.compile(r"to[A-Z]")
_REJECTS = Signature("raises", operands=0)
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "not", "instanceof", "in")


class Expectation(Special):
    """A chain from `expect(…)` or `.should`, as far as it has been read."""

    # Most chains leave these as they are.
    negated = False
    is_applied = False  # it has made a check
    is_soft = False
    is_deep = False
    is_awaiting = False  # it checks what a promise gives
    is_rejected = False
    uncalled = ""  # the method that it ends with
    pending: PendingKind | None = None
    message: Value | None = None

    def __init__(self, t: Tracer, at: Node, actual: Value, written: Node, style: Style) -> None:
        super().__init__(at, t.context, "expect")
        self.actual, self.written, self.style, self.start = actual, written, style, t.order

    @property
    def is_complete(self) -> bool:
        """Whether it has made its check, and leaves nothing to call or to await."""
        return self.is_applied and not self.uncalled and self.pending is None

    def _linked(self, t: Tracer, at: Node) -> "Expectation":
        link = Expectation(t, at, self.actual, self.written, self.style)
        link.__dict__.update(self.__dict__)
        link.uncalled = ""
        return link

    def member(self, t: Tracer, node: Node, name: str) -> Value:
        link = self._linked(t, node)
        if self.uncalled in ("length", "lengthOf"):  # `.length.above(2)`
            link.actual = Value(
                "attribute", "unknown", node, t.context, "length", None, self.actual
            )
        if name == "not":
            link.negated = not self.negated
        elif name in ("resolves", "rejects"):
            link.is_awaiting, link.is_rejected, link.pending = True, name == "rejects", "matcher"
        elif name == "deep":
            link.is_deep = True
        elif name == "eventually":
            link.is_awaiting, link.pending = True, "promise"
        elif name in chai.PROPERTIES:
            link._apply(t, node, name, chai.PROPERTIES[name], ())
        elif (
            name in chai.METHODS
            or _JEST_NAME.match(name)
            or (name in chai.IMAGINED and chai.ignores_unknown_properties(t))
        ):
            link.uncalled = name
        elif name not in chai.LINKS:  # a plugin's property, or a key that is worked out
            link._apply(t, node, name, OTHER, ())
        return link

    def call(self, t: Tracer, node: Node, args: Arguments) -> Value:
        return self.call_method(t, node, self.uncalled or "matcher", args)

    def call_method(self, t: Tracer, node: Node, name: str, args: Arguments) -> Value:
        link = self._linked(t, node)
        if name == "withContext":
            return link
        if name == "notify":
            escape(t, args, None)
            link.pending = None
            return link
        if name in WATCHING and t.runner == "playwright":
            link.pending = "watch"
        known = MATCHERS.get(name) or chai.METHODS.get(name) or chai.PROPERTIES.get(name)
        if name.startswith("eq") and (self.is_deep or self.style == "unknown"):
            known = chai.METHODS["eql"]
        link._apply(t, node, name, known or OTHER, args)
        return link

    def _apply(self, t: Tracer, at: Node, name: str, signature: Signature, args: Arguments) -> None:
        actual = self.actual
        if name in chai.PROMISED:
            self.pending = "promise"
        if self.is_rejected and signature.kind != "raises":
            if name in EXISTENCE:
                signature = _REJECTS
            else:
                escape_functions(t, (actual,), None)
                actual = Value("attribute", "production", at, t.context, "reason", None, actual)
        elif self.is_awaiting and signature.kind != "raises":
            actual = Value("attribute", "production", at, t.context, "result", None, actual)
        elif self.is_awaiting and not self.is_rejected:  # `.resolves.not.toThrow()`
            escape_functions(t, (actual,), None)
        step = check(t, at, name, signature, actual, args, self.negated, self.written)
        step.message = self.message
        if self.is_soft or t.runner == "jasmine":
            step.failure = "deferred"
        self.is_applied = True
        if name in chai.REDIRECTING:
            self.actual = Value("attribute", "production", at, t.context, name, None, actual)

    def abandon(self, t: Tracer) -> None:
        """Reports a chain that is dropped before it has checked anything."""
        name, span = self.uncalled, self.span
        if (self.is_applied and not name) or span.text.startswith("expect<"):
            return
        if pages.throws_if_missing(self.actual) and name in EXISTENCE and not self.negated:
            return
        if name in ("throw", "toThrow") and self.negated and self.actual.form != "function":
            return  # the code has run already, and would have thrown by itself
        if not name and self._holds_a_check(t):
            return
        escape_functions(t, (self.actual,), None)
        dead = DeadCheck(self.at, self.context, t.order, "no-matcher", None, self.actual)
        if name in chai.IMAGINED:
            dead.reason, dead.value = "unknown-matcher", t.unknown(self.at, name)
        elif name:
            known = MATCHERS.get(name)
            takes_none = known.operands == 0 if known else name == "toBeInTheDocument"
            is_complete = takes_none or name in ("toHaveBeenCalled", "toThrow", "throw")
            dead.reason, dead.fix = "uncalled-mock", fixes.call_it(span) if is_complete else None
        elif self.at.end_byte - self.written.end_byte < 2 and _is_condition(self.actual):
            dead.fix = fixes.add_matcher(span, self.style == "chai")
        is_a_marker = self.actual.form == "literal"  # `expect(true)`, or QUnit's count
        if not name and (self.style == "unknown" or is_a_marker or self._is_read_next(t)):
            dead.doubt = "may-act"
            t.trace.suspect_checks += (dead,)
        else:
            t.add_dead_check(dead)

    def _holds_a_check(self, t: Tracer) -> bool:
        """Returns True for `expect(assertLevel(3))`, where the argument does the checking."""
        last = t.trace.assertions[-1:]
        calls = (frame.call_span for check in last for frame in check.frame.chain())
        return any(span and self.span.contains(span) for span in (*calls, *(c.span for c in last)))

    def _is_read_next(self, t: Tracer) -> bool:
        """Returns whether the next statement takes a member of the value, and so needs it."""
        return (
            self.written.type == "identifier" and f"({t.text(self.written)}." in t.next_statement()
        )


def _is_condition(value: Value) -> bool:
    is_comparison = value.form == "operator" and value.name in _COMPARISONS
    return is_comparison or has_role(value, "comparison")


class Expect(Special):
    """The function `expect`. In the style `unknown` it may be anyone's, and may check by itself."""

    __slots__ = ("style",)

    def __init__(self, t: Tracer, at: Extent, style: Style, name: str = "expect") -> None:
        super().__init__(at, t.context, name)
        self.style: Style = style

    def member(self, t: Tracer, node: Node, name: str) -> Value:
        if name in ("soft", "poll", "element", "not"):
            return Expect(t, node, self.style, name)
        return super().member(t, node, name)

    def call(self, t: Tracer, node: Node, args: Arguments) -> Value:
        actual = args[0] if args else t.nil(node)
        phrase = args[1].string or "" if len(args) > 1 else ""
        if len(args) > 2 or phrase.startswith(("to ", "not to ")):  # the library Unexpected
            escape(t, args, None)
            opaque_check(t, node, "expect", actual)
            return t.unknown(node)
        listed = node.child_by_field_name("arguments")
        written = (listed.named_child(0) if listed and args else None) or node
        made = Expectation(t, node, actual, written, self.style)
        if len(args) == 2 and self.name == "expect":
            made.message = args[1]
        elif self.name == "soft":
            made.is_soft = True
        elif self.name == "expectAsync":
            made.is_awaiting, made.pending = True, "promise"
        elif self.name in ("poll", "element"):
            made.is_awaiting, made.pending = True, "watch"
            made.actual = run(t, node, actual, ()) if isinstance(actual, Function) else actual
        return made

    def call_method(self, t: Tracer, node: Node, name: str, args: Arguments) -> Value:
        if name in ASYMMETRIC:
            return t.matcher(node, name, None, args)
        if name in ("assertions", "hasAssertions"):
            return t.count_checks(node, name, args)
        if name in ("fail", "unreachable"):
            fail(t, node, name)
            return t.unknown(node)
        if name == "assert" and args:
            check(t, node, name, Signature("truthiness", operands=0), args[0], ())
            return t.unknown(node)
        if name in ("configure", "extend"):
            return self
        return super().call_method(t, node, name, args)


class Fluent(Special):
    """A chain that is a check however it goes on: `expectTypeOf(…)`, or Cypress's `cy`."""

    __slots__ = ()

    def member(self, t: Tracer, node: Node, name: str) -> Value:
        return self

    def call(self, t: Tracer, node: Node, args: Arguments) -> Value:
        step = opaque_check(t, node, self.name, t.record(node, self.name, None, args))
        if self.name in TYPE_CHECKS:  # the compiler makes it, whichever way the test goes
            step.context = Context(step.frame)
        return self
