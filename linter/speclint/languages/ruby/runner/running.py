"""Runs an example's hooks and body in order. Examples that share hooks share the work."""

from collections.abc import Mapping, Sequence
from functools import partial

from tree_sitter import Node

from speclint.interpret.control_flow import read_unreached
from speclint.interpret.functions import run_routine
from speclint.interpret.groups import matching
from speclint.interpret.running import add_teardown, enter_root
from speclint.interpret.state import Snapshot
from speclint.languages.ruby.dialect import RUBY, bare_handlers
from speclint.languages.ruby.libraries.dead_checks import finish_checks
from speclint.languages.ruby.libraries.expectations import close_targets
from speclint.languages.ruby.routines import Declaration, Locals, MemberCall
from speclint.languages.ruby.runner import lets
from speclint.languages.ruby.runner.group_parameters import with_parameters
from speclint.languages.ruby.runner.outline import Code, DeclaredExample
from speclint.languages.ruby.scopes import ExampleGroup
from speclint.languages.ruby.syntax.arguments import run_callback
from speclint.languages.ruby.syntax.calls import send
from speclint.languages.ruby.tracer import RubyTracer
from speclint.model.context import Context, Frame
from speclint.model.steps import Binding
from speclint.model.tests import Trace
from speclint.model.values import NO_KEYWORDS

_START = Snapshot()


def trace_example(
    example: DeclaredExample, env: Locals | None, scope: ExampleGroup, metadata: Mapping[str, str]
) -> Trace:
    if example.metadata:
        start = _before_body(scope, metadata)
    else:
        start = scope.start = scope.start or _before_body(scope, metadata)
    body = example.body
    t = _tracer(scope, body, start)
    if scope.incomplete:
        t.call(example.header, "shared context", None, (), NO_KEYWORDS, "unresolved", "unknown")
    if example.its:
        value = lets.subject(t, example.header)
        for name in example.its.split("."):
            value = send(t, example.header, value, name, (), NO_KEYWORDS, None)
        t.state.memo["its"] = value
    if body.node is None:
        t.call(body.span, "block", None, (), NO_KEYWORDS, "unresolved", "unknown")
    else:
        t.trace.frames.append(t.context.frame)
        _run(t, Declaration(body, env), body.node)
    for hook in matching(scope.hooks.after, metadata):
        _run_hook(t, hook)
    _settle_lambdas(t)
    add_teardown(t)
    finish_checks(t, metadata)
    return t.trace


def _before_body(scope: ExampleGroup, metadata: Mapping[str, str]) -> Snapshot:
    library, start = scope.suite.library, _START

    def suite_wide() -> Snapshot:
        """Runs the hooks of `RSpec.configure`, which nearly every file can share."""
        hooks = tuple(Declaration(code, _config_env(code), True) for code in library.hooks)
        return _run_stage(scope, matching(hooks, metadata), _START)

    if library.hooks:
        tags = tuple(map(metadata.get, library.hook_tags))
        start = library.snapshots.after(_START, tags, suite_wide, scope.meaning_of)
    return scope.suite.snapshots.before_body(scope, metadata, start, partial(_run_stage, scope))


def _config_env(hook: Code) -> Locals | None:
    """Returns the scope in which `config` is the block's parameter, and no group's `let`."""
    return with_parameters(hook.owner, None) if hook.owner else None


def _run_stage(scope: ExampleGroup, hooks: Sequence[Declaration], start: Snapshot) -> Snapshot:
    if not hooks:
        return start
    t = _tracer(scope, hooks[0].code, start)
    setup = t.trace
    for hook in hooks:
        if hook.kind == "after":  # the suite's own: the same for every test, so read it once
            t.begin_teardown(runs_first=False)
        _run_hook(t, hook)
        t.trace = setup
    _settle_lambdas(t)
    return t.snapshot()


def _tracer(scope: ExampleGroup, code: Code, start: Snapshot) -> RubyTracer:
    frame = Frame(code.kind, code.name, code.file.source, code.span)
    library = scope.suite.library
    if library.bare_handlers is None:
        library.bare_handlers = bare_handlers(library.workspace.vocabulary)
    return RubyTracer(RUBY, library.bare_handlers, scope, Context(frame), start)


def _run_hook(t: RubyTracer, hook: Declaration) -> None:
    code = hook.code
    kind, source = "before" if code.eager else code.kind, code.file.source
    frame = Frame(kind, code.name, source, code.span, None, None, code.sharing, hook.everywhere)
    if code.eager or code.node is None:
        t.context, t.ended = Context(frame), None
        lets.named(t, code.name, code.span)
    else:
        enter_root(t, frame)
        _run(t, hook, code.node)


def _run(t: RubyTracer, member: Declaration, node: Node) -> None:
    args = (t.unknown(member.code.span, "example"),) if member.kind == "around" else ()
    run_routine(t, MemberCall(member, node, t.context, None), args, is_void=True)
    t.ended = None
    close_targets(t)


def _settle_lambdas(t: RubyTracer) -> None:
    """Accounts for lambdas that nothing was seen to call."""
    for closure in t.unrun[:]:
        text = closure.span.text
        if closure not in t.unrun or ("expect" not in text and "assert" not in text):
            continue
        t.context = closure.context
        names = [s for s in t.trace.bindings if s.value is closure]
        if (
            closure.frame.kind == "body"
            and names
            and all(_is_forgotten(binding) for binding in names)
        ):
            read_unreached(
                t, "never-called", names[0].span.first_line(), partial(t.run_block, closure)
            )
        elif closure.frame.root.kind == "body":
            run_callback(t, closure, closure)


def _is_forgotten(binding: Binding) -> bool:
    return binding.scope == "local" and not binding.read
