"""The functions with which a test says that it has ended: `done`, `resolve` and `reject`."""

from tree_sitter import Node

from speclint.interpret.escape import escape
from speclint.languages.javascript.libraries.checks import fail
from speclint.languages.javascript.libraries.standard import TIMERS
from speclint.languages.javascript.scopes import Arguments, Special
from speclint.languages.javascript.tracer import Signalled, Tracer
from speclint.model.context import Context
from speclint.model.source import Extent
from speclint.model.values import Value


class Signal(Special):
    __slots__ = ()

    def __init__(self, at: Extent, context: Context, name: str) -> None:
        super().__init__(at, context, name)
        self.form = "function"  # so that it is noticed when it escapes

    def member(self, t: Tracer, node: Node, name: str) -> Value:
        return Signal(node, t.context, "reject") if name == "fail" else self

    def call(self, t: Tracer, node: Node, args: Arguments) -> Value:
        escape(t, args, None)
        is_error = bool(args) and (args[0].name in ("exception", "new") or bool(args[0].string))
        if self.name == "reject" or (self.name == "done" and is_error):
            fail(t, node, self.name).failure = "deferred"
            return t.unknown(node)
        if args:  # whoever waits may look at what it is given
            t.record(
                node, self.name, None, args, "unresolved" if t.is_behind("handler") else "builtin"
            )
        if t.context.guards or t.timing.chained:
            holder = next((g.subject for g in t.context.guards[::-1] if g.kind == "callback"), None)
            checks = t.trace.assertions
            follows_a_check = bool(checks) and checks[-1].guards == t.context.guards
            self._note(t, holder, follows_a_check)
        elif self.name == "done":
            t.timing.awaits_done = False
        return t.unknown(node)

    def hand_over(self, t: Tracer, holder: Value | None) -> None:
        """Notes that other code is to call it."""
        if self.name != "reject":
            self._note(t, holder, False)

    def _note(self, t: Tracer, holder: Value | None, follows_a_check: bool) -> None:
        is_a_pause = holder is not None and holder.name in TIMERS and not follows_a_check
        t.timing.signals.append(Signalled(t.order, t.context, is_a_pause))
        t.timing.awaits_done |= self.name == "done" and not is_a_pause
