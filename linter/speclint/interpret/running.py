"""Runs a test's setup once for all the tests that share it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from speclint.interpret.groups import D, GroupScope, Metadata, matching
from speclint.interpret.interpreter import Interpreter
from speclint.interpret.state import Snapshot
from speclint.model.context import Context, Frame


class Snapshots:
    """What each stage of a test has led to, from each snapshot that it was run on."""

    def __init__(self) -> None:
        self._known: dict[tuple[Snapshot, object], Snapshot] = {}

    def after(
        self,
        start: Snapshot,
        stage: object,
        run: Callable[[], Snapshot],
        meaning_of: Callable[[Any], object],
    ) -> Snapshot:
        """Returns the stage's result. It runs again if a name that it used has changed."""
        known = self._known.get((start, stage))
        if known is None or any(meaning_of(name) != old for name, old in known.lookups.items()):
            known = self._known[start, stage] = run()
        return known

    def before_body(
        self,
        scope: GroupScope[D],
        metadata: Metadata,
        start: Snapshot,
        run_hooks: Callable[[tuple[D, ...], Snapshot], Snapshot],
    ) -> Snapshot:
        """Returns the snapshot after every hook that comes before a test's body."""
        hooks = scope.hooks
        for declared in (hooks.once, hooks.around, *hooks.before):
            if stage := matching(declared, metadata):
                start = self.after(start, stage, partial(run_hooks, stage, start), scope.meaning_of)
        return start


def enter_root(t: Interpreter, frame: Frame) -> None:
    """Starts a body or a hook, which nothing in the test calls."""
    t.context, t.ended = Context(frame), None
    t.trace.frames.append(frame)


def add_teardown(t: Interpreter) -> None:
    """Ends the trace with the steps that the setup has left for after the test."""
    for teardown in t.trace.teardowns:
        t.trace.extend(teardown)
