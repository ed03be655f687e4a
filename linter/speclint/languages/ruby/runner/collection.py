"""Turns a file's outline into tests, with shared groups, modules and base classes put in place."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from speclint.interpret.groups import applies
from speclint.languages.ruby.routines import Declaration, Locals
from speclint.languages.ruby.runner.group_parameters import (
    with_arguments,
    with_parameters,
    with_variables,
)
from speclint.languages.ruby.runner.omissions import mark_shadowed
from speclint.languages.ruby.runner.outline import Code, DeclaredExample, Inclusion, Mixin, Outline
from speclint.languages.ruby.runner.outliner import join_titles
from speclint.languages.ruby.runner.running import trace_example
from speclint.languages.ruby.scopes import ExampleGroup, Suite
from speclint.languages.ruby.syntax import nodes
from speclint.model.errors import UnreadableError
from speclint.model.limits import MAX_HELPER_DEPTH
from speclint.model.source import Span
from speclint.model.tests import Base, Framework, Group, Omission, Test, TestFile, TestState

# Shared groups that include each other twice over multiply quickly.
MAX_TESTS_PER_FILE = 200_000
_SKIP = re.compile(rb"skip|pending")
# Rails' own test classes, which a project reopens but does not define.
_RAILS_BASE = "ActiveSupport::TestCase"
_FRAMEWORK_NAMESPACES = tuple(
    f"{name}::"
    for name in """Minitest MiniTest Test ActiveSupport ActiveJob ActionCable ActionController
    ActionDispatch ActionMailbox ActionMailer ActionView ActiveModel ActiveRecord Rails""".split()
)
_BUILT_IN_BASES = {_RAILS_BASE: "Minitest::Test", "Minitest::Spec": "Minitest::Test"}


class _Place(NamedTuple):
    """Where declarations are being made."""

    env: Locals | None
    group: Group | None
    written: str = ""  # the titles so far, as they stand in the file
    included_at: Span | None = None
    included: tuple[Outline, ...] = ()
    alone: bool = False  # in a shared group that is read without an includer


class RubyCollector:
    def __init__(self, document: TestFile, suite: Suite, framework: Framework, kind: str) -> None:
        self.document = document
        self.suite = suite
        self.framework = framework
        self.root = ExampleGroup(None, suite)
        self.root.metadata = {"type": f":{kind}"} if kind else {}
        self.found: list[tuple[DeclaredExample, ExampleGroup, _Place]] = []
        self.never_declared: dict[Group, Omission] = {}  # blocks that nothing calls

    def collect(self) -> None:
        self.declare(self.suite.file.outline, self.root, _Place(None, None))
        tests = [self.test(*entry) for entry in self.found]
        if self.framework == "minitest":
            mark_shadowed(tests, [scope.name for _, scope, _ in self.found])
        self.document.tests += tests

    def declare(self, outline: Outline, scope: ExampleGroup, place: _Place) -> None:
        env = with_variables(outline, place.env)
        place = place._replace(env=env)
        for item in outline.items:
            if isinstance(item, Code):
                self.code(Declaration(item, env), scope)
            elif isinstance(item, DeclaredExample):
                self.found.append((item, scope, place))
            elif isinstance(item, Outline):
                self.nested(item, scope, place)
            elif isinstance(item, Inclusion):
                self.include(item, outline, scope, place)
            else:
                self.mix_in(item, scope, place)
        if len(self.found) > MAX_TESTS_PER_FILE:
            raise UnreadableError(f"it runs more than {MAX_TESTS_PER_FILE:,} tests")

    def code(self, member: Declaration, scope: ExampleGroup) -> None:
        code = member.code
        if code.kind in ("let", "helper"):
            scope.members.setdefault(code.name, []).insert(0, member)
        elif code.node is None and any(hook.code.name == code.name for hook in _hooks(scope)):
            return  # `setup` is called once, however many classes define it
        if code.kind == "after":
            scope.after.append(member)
        elif code.eager or code.kind in ("before", "around"):
            scope.before.append(member)
            scope.skipped |= not code.filters and _skips(code)
        if damage := code.file.parsed.damage:
            scope.damaged |= _damaged(code.span, damage)

    def nested(self, outline: Outline, scope: ExampleGroup, place: _Place) -> None:
        kind = outline.kind
        env = with_parameters(outline, place.env)
        if kind == "shared":
            scope.shared[outline.title] = (outline, place.env)
            if place.included_at:
                return
            place = place._replace(alone=True, written="")
        elif kind in ("class", "module") and place.included_at:
            return
        title = outline.title
        if kind in ("class", "module"):
            env = None
            inner = ExampleGroup(self.root, self.suite)
            inner.name = "::".join(filter(None, (place.written, title)))
            written, alone = inner.name, kind == "module" and self.framework == "minitest"
            place = place._replace(alone=alone)
        else:
            inner = scope if kind in ("loop", "branch") else ExampleGroup(scope, self.suite)
            in_module = scope.group is None and kind == "group" and scope.parent is not None
            written = join_titles("" if in_module else place.written, title)
            if inner is not scope:
                inner.name = join_titles("" if in_module else scope.name, title)
            if in_module:
                place = place._replace(alone=False)
        group = place.group
        if kind != "module" or self.framework == "minitest":
            group = self.group(outline, place)
        if inner is not scope:
            self.open(inner, outline, group if kind != "module" else None)
        place = _Place(env, group, written, place.included_at, place.included, place.alone)
        if kind == "class" and self.framework == "minitest":
            inner.described = inner.name.removesuffix("Test") if title.endswith("Test") else ""
            self.inherit(outline, inner, place._replace(included_at=outline.header))
        elif kind == "group" and self.framework == "minitest" and scope is self.root:
            for base in self.suite.modules("Minitest::Spec"):
                self.declare(base, inner, place._replace(included_at=outline.header))
        self.declare(outline, inner, place)

    def group(self, outline: Outline, place: _Place) -> Group:
        is_group = outline.kind in ("group", "class")
        group = Group(
            "group" if is_group else "shared" if outline.kind == "shared" else "wrapper",
            outline.title,
            outline.span,
            outline.header,
            place.group,
            outline.metadata,
            opaque=outline.opaque,
            bases=_bases(outline),
        )
        if outline.ignored_by and outline.ignored_by not in outline.file.methods:
            why = f"`{outline.ignored_by}` does not call its block, as `each` would"
            self.never_declared[group] = Omission("uncollected", outline.header, why)
        if not place.included_at:
            self.document.groups.append(group)
        return group

    def open(self, scope: ExampleGroup, outline: Outline, group: Group | None) -> None:
        outer = scope.parent or scope
        scope.group = group
        scope.described = outline.described or scope.described
        if outline.metadata:
            scope.metadata = {**scope.metadata, **outline.metadata}
        scope.skipped |= outline.skipped or _is_skipped(outline.metadata)
        inherits_all = outer.group is not None and scope.metadata is outer.metadata
        if outline.kind != "group" or inherits_all:
            return
        # RSpec also includes a shared group wherever its own metadata applies.
        known = (*self.suite.file.shared.values(), *(found for found, _ in outer.shared.values()))
        tagged = [
            Mixin(each.title, each.header, each.metadata)
            for each in dict.fromkeys(known)
            if each.metadata
        ]
        for context in (*self.suite.library.contexts, *tagged):
            is_new = outer.group is None or not applies(context.filters, outer.metadata)
            wanted = is_new and applies(context.filters, scope.metadata)
            if wanted and (shared := scope.find_shared(context.name)):
                self.declare(shared[0], scope, _Place(None, group, "", context.span))

    def include(
        self, inclusion: Inclusion, host: Outline, scope: ExampleGroup, place: _Place
    ) -> None:
        macro = inclusion.name.removeprefix("self.") if inclusion.name.startswith("self.") else ""
        found = scope.find_shared(inclusion.name)
        if macro and found is None:
            outline = self.suite.macro(macro) if macro in self.suite.names and scope.group else None
            if outline is None or any(outer.span == outline.span for outer in place.included):
                return
            found = outline, None
        shared, shared_env = found or (None, None)
        inner = scope
        if inclusion.nested:
            inner = ExampleGroup(scope, self.suite)
            inner.name = join_titles(scope.name, f"behaves like {inclusion.name}")
        span = inclusion.customisation.span if inclusion.customisation else inclusion.span
        group = Group("wrapper", "", span, inclusion.span, place.group)
        inner.incomplete |= shared is None
        if shared is not None and shared not in place.included and not place.alone:
            if len(place.included) >= MAX_HELPER_DEPTH:
                raise UnreadableError(f"shared groups are nested over {MAX_HELPER_DEPTH} deep")
            inner.skipped |= inclusion.nested and _is_skipped(shared.metadata)
            inside = _Place(
                env=with_arguments(shared, shared_env, inclusion.arguments, host, place.env),
                group=Group("shared", shared.title, shared.span, shared.header, group),
                written=shared.title,
                included_at=place.included_at or inclusion.span,
                included=(*place.included, shared),
            )
            self.declare(shared, inner, inside)
        if inclusion.customisation:
            self.declare(inclusion.customisation, inner, place._replace(group=group))

    def mix_in(self, mixin: Mixin, scope: ExampleGroup, place: _Place) -> None:
        own = {name: members[0] for name, members in scope.members.items()}
        for module in self.suite.modules(mixin.name):
            if module.kind == "module" and module not in place.included:
                self.adopt(
                    module, scope, place._replace(included_at=place.included_at or mixin.span)
                )
        for name, member in own.items():  # a group's own methods come before its modules'
            if member.code.kind == "helper" and scope.members[name][0] is not member:
                scope.members[name].remove(member)
                scope.members[name].insert(0, member)

    def inherit(self, outline: Outline, scope: ExampleGroup, place: _Place) -> None:
        """Declares a class's ancestors into its scope, the furthest first."""
        name = outline.base
        ancestors: list[Outline] = []
        while name:
            found = [cls for cls in self.suite.modules(name) if _is_named(cls, name)]
            found = [cls for cls in found if cls is not outline and cls not in ancestors]
            ancestors += found[::-1]
            is_rails = name.startswith(("Action", "Active", "Rails::")) and name != _RAILS_BASE
            implied = _RAILS_BASE if is_rails else _BUILT_IN_BASES.get(name, "")
            name = next((cls.base for cls in found if cls.base), implied)
        for ancestor in reversed(ancestors):
            self.adopt(ancestor, scope, place)

    def adopt(self, outline: Outline, scope: ExampleGroup, place: _Place) -> None:
        included = (*place.included, outline)
        self.declare(
            outline, scope, place._replace(env=None, written=outline.title, included=included)
        )

    def test(self, example: DeclaredExample, scope: ExampleGroup, place: _Place) -> Test:
        body, title = example.body, example.body.name
        metadata = {**scope.metadata, **example.metadata} if example.metadata else scope.metadata
        state: TestState = "runs"
        damage = body.file.parsed.damage
        if damage and (_damaged(body.span, damage) or any(s.damaged for s in scope.chain())):
            state = "unparsed"
        elif example.skipped or scope.skipped or _is_skipped(example.metadata) or _skips(body):
            state = "skipped"
        elif place.alone:
            state = "unincluded"
        around = place.group.chain() if place.group and self.never_declared else ()
        statements = body.parts[1]
        empty = not statements or (
            statements[0].kind_id in nodes.EXTRAS and not nodes.code_in(statements)
        )
        return Test(
            file=self.document,
            framework=self.framework,
            title="" if example.its else title,
            name=join_titles(scope.name, title),
            span=body.span,
            header=example.header,
            body=body.file.source.span(body.node) if body.node else None,
            group=place.group,
            tracer=partial(trace_example, example, place.env, scope, metadata),
            state=state,
            empty=empty and body.node is not None,
            metadata=metadata,
            subject=scope.described,
            included_at=place.included_at,
            written_name=join_titles(place.written, title) if place.included_at else "",
            never_runs=next(filter(None, map(self.never_declared.get, around)), None),
            namespace=next((s.name for s in scope.chain() if s.group is None), ""),
            is_method=example.header.text.startswith("def "),
        )


def _bases(outline: Outline) -> list[Base]:
    names = [outline.base, *(item.name for item in outline.items if isinstance(item, Mixin))]
    return [Base(name, name.startswith(_FRAMEWORK_NAMESPACES)) for name in names if name]


def _hooks(scope: ExampleGroup) -> list[Declaration]:
    return [
        hook for outer in scope.chain() for hook in outer.before + outer.after if not hook.code.node
    ]


def _is_named(outline: Outline, name: str) -> bool:
    if outline.kind != "class":
        return False
    if "::" in outline.title:
        return outline.title.endswith(name) or name.endswith(outline.title)
    namespace = name.rpartition("::")[0].rpartition("::")[2]
    return not namespace or namespace in outline.file.modules


def _damaged(span: Span, damage: Sequence[Span]) -> bool:
    return any(
        broken.start_byte <= span.end_byte and span.start_byte <= broken.end_byte
        for broken in damage
    )


def _is_skipped(metadata: Mapping[str, str]) -> bool:
    return metadata.get("skip", metadata.get("pending", "nil")) not in ("nil", "false")


def _skips(code: Code) -> bool:
    """Returns whether a body or hook always calls `skip` or `pending`."""
    parsed, span = code.file.parsed, code.span
    if not parsed.may_skip or not _SKIP.search(parsed.data, span.start_byte, span.end_byte):
        return False
    for statement in code.parts[1]:
        name = parsed.text(statement)
        if statement.kind_id == nodes.CALL:
            receiver, name, _, _ = nodes.call_parts(parsed.chars, statement)
            name = "" if receiver else name
        if name in ("skip", "pending"):
            return True
    return False
