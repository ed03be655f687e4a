"""Runs an example's hooks and body in order. Examples that share hooks share the work."""

from collections.abc import Mapping
from functools import partial

from tree_sitter import Node

from speclint.interpret.control_flow import read_unreached
from speclint.languages.ruby.dialect import dialect_for
from speclint.languages.ruby.libraries.dead_checks import finish_checks
from speclint.languages.ruby.libraries.expectations import close_targets
from speclint.languages.ruby.runner import lets
from speclint.languages.ruby.runner.group_parameters import with_parameters
from speclint.languages.ruby.runner.hooks import Hooks, Snapshot, Stage, hooks_of, matching
from speclint.languages.ruby.runner.outline import Code, Example
from speclint.languages.ruby.scopes import Env, Member, Scope
from speclint.languages.ruby.syntax.arguments import run_callback
from speclint.languages.ruby.syntax.calls import send
from speclint.languages.ruby.tracer import Tracer
from speclint.model.context import Context, Frame
from speclint.model.steps import Binding
from speclint.model.tests import Trace
from speclint.model.values import NO_KEYWORDS

_START = Snapshot()


def trace_example(
    example: Example, env: Env | None, scope: Scope, metadata: Mapping[str, str]
) -> Trace:
    hooks = hooks_of(scope)
    if example.metadata:
        start = _before(scope, hooks, metadata)
    else:
        start = scope.start = scope.start or _before(scope, hooks, metadata)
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
        _run(t, body, body.node, env)
    for hook in matching(hooks.after, metadata) if hooks.filtered else hooks.after:
        _run_hook(t, hook)
    if t.unrun:
        _finish(t)
    for teardown in t.trace.teardowns:
        t.trace.extend(teardown)
    finish_checks(t, metadata)
    return t.trace


def _before(scope: Scope, hooks: Hooks, metadata: Mapping[str, str]) -> Snapshot:
    """The state after every hook that comes before the body."""
    stages = (hooks.once, hooks.around, *hooks.before)
    snapshot = _suite_wide(scope, metadata)
    known = scope.suite.snapshots
    for stage in stages:
        if stage := matching(stage, metadata) if hooks.filtered else stage:
            found = known.get((snapshot, stage))
            if found is None or not found.holds_for(scope):
                found = known[snapshot, stage] = _run_stage(scope, stage, snapshot)
            snapshot = found
    return snapshot


def _suite_wide(scope: Scope, metadata: Mapping[str, str]) -> Snapshot:
    """The hooks of `RSpec.configure`, which nearly every file can share."""
    library = scope.suite.library
    if not library.hooks:
        return _START
    key = tuple(map(metadata.get, library.hook_tags))
    known = library.snapshots.get(key)
    if known is None or not (known is _START or known.holds_for(scope)):
        everywhere = tuple(Member(code, _config_env(code), True) for code in library.hooks)
        stage = matching(everywhere, metadata)
        known = library.snapshots[key] = _run_stage(scope, stage, _START) if stage else _START
    return known


def _config_env(hook: Code) -> Env | None:
    """`config` in such a hook is the block's parameter, even if a group has a `let` so named."""
    return with_parameters(hook.owner, None) if hook.owner else None


def _run_stage(scope: Scope, hooks: Stage, start: Snapshot) -> Snapshot:
    t = _tracer(scope, hooks[0].code, start)
    for hook in hooks:
        trace = t.trace
        if hook.code.kind == "after":  # the suite's own: the same for every test, so read it once
            t.begin_teardown(runs_first=False)
        _run_hook(t, hook)
        t.trace = trace
    if t.unrun:
        _finish(t)
    after = Snapshot()
    after.rest_on(scope, t.lookups, t.used_described)
    after.trace = t.trace
    after.lets, after.variables, after.outer_writes = t.lets, t.instance_variables, t.outer_writes
    after.changed, after.stubs = t.changed, t.stubs
    return after


def _tracer(scope: Scope, code: Code, start: Snapshot) -> Tracer:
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
        _run(t, code, code.node, hook.env)


def _run(t: Tracer, code: Code, node: Node, env: Env | None) -> None:
    context = t.context
    args = (t.unknown(code.span, "example"),) if code.kind == "around" else ()
    t.run(node, code.parts, code.file, Env(env), args, is_void=True)
    t.context, t.ended = context, None
    if t.open_targets:
        close_targets(t)


def _finish(t: Tracer) -> None:
    """Accounts for lambdas that nothing was seen to call."""
    for closure in t.unrun[:]:
        text = closure.span.text
        if closure not in t.unrun or ("expect" not in text and "assert" not in text):
            continue
        t.context = closure.context
        names = [s for s in t.trace.bindings if s.value is closure]
        if closure.frame.kind == "body" and names and all(_is_forgotten(one) for one in names):
            read_unreached(
                t, "never-called", names[0].span.first_line(), partial(t.run_block, closure)
            )
        elif closure.frame.root.kind == "body":
            run_callback(t, closure, closure)


def _is_forgotten(binding: Binding) -> bool:
    return binding.scope == "local" and not binding.read
