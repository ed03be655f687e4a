"""Runs an example's hooks and body in order. Examples that share hooks share the work."""

from collections.abc import Mapping, Sequence
from functools import partial

from speclint.model.context import Context, Frame
from speclint.model.steps import Binding
from speclint.model.tests import Trace
from speclint.model.values import NO_KEYWORDS, Value
from speclint.readers.ruby import lets
from speclint.readers.ruby.arguments import run_callback
from speclint.readers.ruby.calls import send
from speclint.readers.ruby.dialect import dialect_for
from speclint.readers.ruby.discards import discard, settle_discards
from speclint.readers.ruby.expectations import close_targets
from speclint.readers.ruby.outline import Code, Example
from speclint.readers.ruby.scopes import Env, Member, Scope, applies
from speclint.readers.ruby.tracer import Tracer


class Snapshot:
    """A test's state after some of its hooks. It holds for any group that agrees on `lookups`."""

    __slots__ = (
        "changed",
        "lets",
        "lookups",
        "next",
        "outer_writes",
        "stubs",
        "tail",
        "trace",
        "variables",
    )

    def __init__(self, t: Tracer) -> None:
        self.trace = t.trace
        self.tail = t.tail
        self.lets = t.lets
        self.variables = t.instance_variables
        self.outer_writes = t.outer_writes
        self.changed = t.changed
        self.stubs = t.stubs
        self.lookups = t.lookups
        self.next: dict[tuple[Member, ...], Snapshot] = {}

    def holds_for(self, scope: Scope) -> bool:
        for name, found in self.lookups.items():
            if found != (scope.described if name == "::" else scope.find(name)):
                return False
        return True


def trace_example(
    example: Example, env: Env | None, scope: Scope, metadata: Mapping[str, str]
) -> Trace:
    key = tuple(example.metadata.items())
    if key not in scope.prepared:
        scope.prepared[key] = _prepare(scope, metadata)
    start, after = scope.prepared[key]
    body = example.body
    t = _tracer(scope, body, start)
    if scope.incomplete:
        t.call(example.header, "shared context", None, (), NO_KEYWORDS, "unresolved", "unknown")
    if example.its:
        value = lets.subject(t, example.header)
        for name in example.its.split("."):
            value = send(t, example.header, value, name, (), NO_KEYWORDS, None)
        t.lets["its"] = value
    if body.node is None:
        t.call(body.span, "block", None, (), NO_KEYWORDS, "unresolved", "unknown")
    else:
        t.trace.frames.append(t.context.frame)
        _run(t, Member(body, env))
    for hook in after:
        _run_hook(t, hook)
    _finish(t)
    if t.tail is not None:
        t.trace.extend(t.tail)
    return t.trace


def _prepare(scope: Scope, metadata: Mapping[str, str]) -> tuple[Snapshot | None, list[Member]]:
    """The state after every hook that comes before the body, and the hooks that come after."""
    library = scope.suite.library
    scopes = list(scope.chain())
    everywhere = [Member(code, None, True) for code in library.hooks if code.sharing != "suite"]
    stages = [everywhere, *(one.before for one in reversed(scopes) if one.before)]
    stages = [[hook for hook in stage if applies(hook.code.filters, metadata)] for stage in stages]
    # Hooks that run once for a group come first, then those that wrap the others.
    once = [hook for stage in stages for hook in stage if hook.code.sharing == "group"]
    around = [hook for stage in stages[1:] for hook in stage if hook.code.kind == "around"]
    if once or around:
        rest = [[hook for hook in stage if hook not in once + around] for stage in stages]
        stages = [once, around, *rest]
    snapshot = None
    known = scope.suite.snapshots
    for stage in filter(None, stages):
        hooks = tuple(stage)
        if hooks not in known or not known[hooks].holds_for(scope):
            known[hooks] = _run_stage(scope, hooks, snapshot)
        snapshot = known[hooks]
        known = snapshot.next
    after = [hook for one in scopes for hook in reversed(one.after)]
    return snapshot, [hook for hook in after if applies(hook.code.filters, metadata)]


def _run_stage(scope: Scope, hooks: Sequence[Member], start: Snapshot | None) -> Snapshot:
    t = _tracer(scope, hooks[0].code, start)
    for hook in hooks:
        trace = t.trace
        if hook.code.kind == "after":  # the suite's own: the same for every test, so read it once
            t.start_tail()
        _run_hook(t, hook)
        t.trace, t.first_order = trace, 0
    _finish(t)
    return Snapshot(t)


def _tracer(scope: Scope, code: Code, start: Snapshot | None) -> Tracer:
    library = scope.suite.library
    if library.dialect is None:
        workspace = library.workspace
        build = partial(dialect_for, workspace.vocabulary)
        library.dialect = workspace.view.memo(workspace.key("ruby dialect"), build)
    frame = Frame(code.kind, code.name, code.file.source, code.span)
    return Tracer(library.dialect, scope, Context(frame), start)


def _run_hook(t: Tracer, hook: Member) -> None:
    code = hook.code
    kind = "before" if code.eager else code.kind
    source = code.file.source
    frame = Frame(kind, code.name, source, code.span, None, None, code.sharing, hook.everywhere)
    t.context, t.ended = Context(frame), None
    if code.eager or code.node is None:
        lets.named(t, code.name, code.span)
    else:
        t.trace.frames.append(frame)
        _run(t, hook)


def _run(t: Tracer, member: Member) -> None:
    code = member.code
    assert code.node is not None
    context = t.context
    example = Value("unknown", "unknown", code.span, context, "example")
    result = t.run(
        code.node, code.file, Env(member.env), (example,) if code.kind == "around" else ()
    )
    t.context, t.ended = context, None
    if result is not t.nothing and t.last_statement is not None:
        discard(t, result, t.last_statement)
    if t.open_targets:
        close_targets(t)


def _finish(t: Tracer) -> None:
    """Accounts for lambdas that nothing was seen to call, and for discarded results."""
    for closure in t.unrun[:]:
        text = closure.span.text
        if closure not in t.unrun or ("expect" not in text and "assert" not in text):
            continue
        t.context = closure.context
        names = [s for s in t.trace.bindings if s.value is closure]
        if closure.frame.kind == "body" and names and all(_is_forgotten(one) for one in names):
            t.unreached("never-called", names[0].span.first_line(), partial(t.run_block, closure))
        elif closure.frame.root.kind == "body":
            run_callback(t, closure, closure)
    if t.discards:
        settle_discards(t)


def _is_forgotten(binding: Binding) -> bool:
    return binding.scope == "local" and not binding.read
