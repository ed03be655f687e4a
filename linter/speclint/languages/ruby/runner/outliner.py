"""Finds the groups, examples, hooks and helpers of a Ruby file."""

import re
from collections.abc import Sequence
from itertools import takewhile

from tree_sitter import Node

from speclint.languages.ruby.runner.omissions import demote_private_tests
from speclint.languages.ruby.runner.outline import (
    Code,
    CustomMatcher,
    DeclaredExample,
    File,
    Inclusion,
    Mixin,
    Outline,
    OutlineKind,
)
from speclint.languages.ruby.syntax import nodes
from speclint.languages.ruby.syntax.nodes import (
    EXTRAS,
    block_parts,
    call_parts,
    metadata_in,
    plain_text,
)
from speclint.languages.ruby.syntax.parsing import RubyTree
from speclint.model.context import FrameKind
from speclint.model.limits import MAX_NESTING
from speclint.model.source import Span
from speclint.model.vocabulary import Vocabulary

_HOOKS: dict[str, FrameKind] = {
    **dict.fromkeys(("before", "prepend_before", "append_before", "background"), "before"),
    **dict.fromkeys(("before_all", "before_once", "setup"), "before"),
    **dict.fromkeys(("after", "prepend_after", "append_after", "after_all", "teardown"), "after"),
    "around": "around",
}
_HOOK_SCOPES = {"all", "context", "once", "suite", "each", "example"}
HOOK_METHODS: dict[str, FrameKind] = {
    **dict.fromkeys(("before_setup", "setup", "after_setup"), "before"),
    **dict.fromkeys(("before_teardown", "teardown", "after_teardown"), "after"),
}
_MATCHER_MAKERS = {"define", "matcher", "alias_matcher", "define_negated_matcher"}
_LOOP = re.compile(r"each|map$|times$|upto$|downto$|with_index$|product$|zip$|step$")
# Ruby's own functions, and methods of its collections, that take a block and never call it.
_BLOCKLESS_FUNCTIONS = frozenset({"Array", "Hash", "String"})
_BLOCKLESS_METHODS = frozenset(
    "keys values to_a entries flatten compact reverse shuffle freeze dup constants".split()
)
_INLINE_INCLUSIONS = ("include_examples", "include_context")
_TEST_CLASS = re.compile(r"Test|Spec|Case")
_BRANCHES = {"then", "else", "when", "in_clause", "if_modifier", "unless_modifier"}


def outline_file(parsed: RubyTree, vocabulary: Vocabulary, minitest: bool) -> File:
    file = File(parsed)
    _Outliner(file, vocabulary, minitest).visit(parsed.root.named_children, file.outline, False)
    return file


def outline_macro(method: Code, vocabulary: Vocabulary, minitest: bool) -> Outline | None:
    """Returns a method's body, read as declarations in a group."""
    if method.node is None:
        return None
    outline = Outline("shared", method.file, method.name, method.span, method.span.first_line())
    _Outliner(method.file, vocabulary, minitest).fill(outline, method.node, True)
    return outline


class _Outliner:
    def __init__(self, file: File, vocabulary: Vocabulary, minitest: bool) -> None:
        self.file = file
        self.parsed = file.parsed
        self.source = file.source
        self.size = len(file.source.data)
        self.words = vocabulary
        self.minitest = minitest
        self.macros: set[str] = set()
        self.has_heredocs = file.parsed.has_heredocs
        self.depth = 0
        self.config_name = ""
        self.end = 0  # of the statement in hand, with the heredocs that it opens

    def visit(self, statements: Sequence[Node], outline: Outline, in_group: bool) -> None:
        for index, node in enumerate(statements):
            node_kind = node.kind_id
            if node_kind in EXTRAS:
                continue
            end = node.end_byte
            if self.has_heredocs:
                following = takewhile(_is_heredoc_body, statements[index + 1 : index + 50])
                end = max((body.end_byte for body in following), default=end)
            self.end = end if end < self.size else self.size
            if node_kind == nodes.CALL:
                self.call(node, outline, in_group)
            else:
                self.statement(node, outline, in_group)

    def span(self, node: Node) -> Span:
        return Span(self.source, node.start_byte, self.end)

    def header(self, whole: Span, block: Node | None) -> Span:
        source, start, _ = whole
        if block is None:
            return whole.first_line()
        size = len(source.data[start : block.start_byte].rstrip())
        return Span(source, start, start + size)

    def open(
        self, kind: OutlineKind, title: str, node: Node, block: Node | None, into: Outline | None
    ) -> Outline:
        span = self.span(node)
        outline = Outline(kind, self.file, title, span, self.header(span, block))
        if into is not None:
            into.items.append(outline)
        return outline

    def fill(self, outline: Outline, block: Node, in_group: bool) -> None:
        outline.parameters, statements = block_parts(block)
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise RecursionError
        self.visit(statements, outline, in_group)
        self.depth -= 1

    def statement(self, node: Node, outline: Outline, in_group: bool) -> None:
        node_type = node.type
        if node_type in ("method", "singleton_method"):
            self.method(node, outline, in_group)
        elif node_type in ("class", "module"):
            self.module(node, outline, in_group)
        elif node_type == "singleton_class":
            inner = self.open("module", "", node, None, None)
            self.fill(inner, node, in_group)
            for code in inner.items:
                if isinstance(code, Code):
                    code.owner = outline
                    outline.singletons[code.name] = code
        elif node_type == "identifier":
            self.inclusion(node, f"self.{self.parsed.text(node)}", (), None, outline, True)
        elif node_type in _BRANCHES:
            self.visit(node.named_children, self.open("branch", "", node, None, outline), in_group)
        else:
            children = node.named_children
            if node_type == "assignment":
                name, value = self.parsed.text(children[0]), nodes.code_in(children)[-1]
                if name[:1].isupper():
                    self.file.constants[name] = value
                else:
                    outline.variables.setdefault(name, []).append(value)
            self.visit(children, outline, in_group or node.is_error)

    def module(self, node: Node, outline: Outline, in_group: bool) -> None:
        name_node, base = node.child_by_field_name("name"), node.child_by_field_name("superclass")
        name = plain_text(self.parsed, name_node or node)
        inner = self.open("class" if node.type == "class" else "module", name, node, None, outline)
        if base is not None:
            inner.base = self.parsed.text(base).lstrip("<: ")
        self.file.modules.setdefault(name.rpartition("::")[2], []).append(inner)
        self.fill(inner, node, in_group or inner.base.endswith("Spec"))
        demote_private_tests(inner)

    def method(self, node: Node, outline: Outline, in_group: bool) -> None:
        name = self.parsed.text(node.child_by_field_name("name") or node)
        code = Code("helper", name, self.file, node, self.span(node))
        self.file.methods.add(name)
        if node.type == "singleton_method":
            code.owner = outline
            outline.singletons[name] = code
            if in_group:
                macro = self.open("shared", f"self.{name}", node, None, outline)
                self.macros.add(name)
                self.fill(macro, node, in_group)
        elif self.minitest and _is_a_test(name, node, outline):
            code.kind = "body"
            self.example(DeclaredExample(code, code.span.first_line(), {}, False), outline)
        else:
            outline.items.append(code)
            if self.minitest and name in HOOK_METHODS:
                outline.items.append(Code(HOOK_METHODS[name], name, self.file, None, code.span))

    def example(self, example: DeclaredExample, outline: Outline) -> None:
        self.file.holds_tests = True
        outline.items.append(example)

    def call(self, node: Node, outline: Outline, in_group: bool) -> None:
        receiver, name, arguments, block = call_parts(self.parsed.chars, node)
        speaker = self.parsed.text(receiver).removeprefix("::") if receiver else ""
        if not speaker or speaker in ("RSpec", self.config_name):
            if self.declaration(node, name, arguments, block, outline, in_group):
                return
        elif speaker == "RSpec::Matchers" and name in _MATCHER_MAKERS and arguments:
            self.matcher(node, name, arguments)
            return
        if block is None:
            if receiver is not None:
                outline.opaque.append(self.span(node))
            elif name == "extend":
                outline.extends += tuple(plain_text(self.parsed, module) for module in arguments)
            if receiver is None:
                self.inclusion(node, f"self.{name}", arguments, None, outline, True)
            self.visit([*arguments, receiver] if receiver else arguments, outline, in_group)
        elif name == "configure" and speaker == "RSpec":
            self.configure(node, block)
        elif name in ("included", "class_eval", "class_exec") and outline.kind == "module":
            self.visit(block_parts(block)[1], outline, in_group)
        else:
            loops = receiver is not None and _LOOP.search(name) is not None
            wrapper = self.open("loop" if loops else "block", "", node, block, outline)
            wrapper.collection = receiver if loops else None
            if name in (_BLOCKLESS_METHODS if receiver else _BLOCKLESS_FUNCTIONS):
                wrapper.ignored_by = name
            wrapper.metadata = metadata_in(self.parsed, arguments[1:])
            self.fill(wrapper, block, in_group)
            if not any(isinstance(item, DeclaredExample | Outline) for item in wrapper.items):
                outline.opaque.append(wrapper.span)

    def declaration(
        self,
        node: Node,
        name: str,
        arguments: Sequence[Node],
        block: Node | None,
        outline: Outline,
        in_group: bool,
    ) -> bool:
        words, parsed = self.words, self.parsed
        if arguments and arguments[0].kind_id == nodes.PARENTHESES:  # `let (:name)`, with a space
            arguments = (*nodes.code_in(arguments[0].named_children), *arguments[1:])
        first = arguments[0] if arguments and arguments[0].kind_id != nodes.PAIR else None
        title = plain_text(parsed, first) if first else ""
        is_rails_test = self.minitest and name in ("test", "should") and first and block
        if (in_group and name in words["examples"]) or is_rails_test:
            tags = arguments[1:] if first else arguments
            metadata = metadata_in(parsed, tags) if tags else {}
            passed = bool(arguments) and arguments[-1].kind_id == nodes.BLOCK_ARGUMENT
            skipped = name[0] == "x" or name in ("skip", "pending") or not (block or passed)
            body = Code("body", title, self.file, block, self.span(node))
            its = title if name.endswith("its") else ""
            self.example(
                DeclaredExample(body, self.header(body.span, block), metadata, skipped, its),
                outline,
            )
        elif name in words["lazy-lets"] or name in words["eager-lets"]:
            self.let(node, name, title, block, outline)
        elif block and (name in words["example-groups"] or name in words["shared-groups"]):
            is_shared = name in words["shared-groups"]
            group = self.open("shared" if is_shared else "group", title, node, block, outline)
            if len(arguments) > bool(first):
                group.metadata = metadata_in(parsed, arguments[1:] if first else arguments)
            group.skipped = name[0] == "x"
            if first and first.kind_id in nodes.CONSTANTS:
                group.described = title
            if len(arguments) > 1 and arguments[1].kind_id in nodes.STRINGS:
                group.title = join_titles(title, plain_text(parsed, arguments[1]))
            if is_shared:
                self.file.holds_tests = True
                if not in_group:
                    self.file.shared[title] = group
            self.fill(group, block, True)
        elif name in _HOOKS and (block or name in HOOK_METHODS):
            self.hook(node, name, arguments, block, outline)
        elif first and name in ("include", "prepend"):
            filters = metadata_in(parsed, arguments[1:])
            modules = [argument for argument in arguments if argument.kind_id in nodes.CONSTANTS]
            span = self.span(node)
            outline.opaque.append(span)
            outline.items += [
                Mixin(plain_text(parsed, module), span, filters) for module in modules
            ]
        elif first and (name in words["nested-inclusions"] or name in _INLINE_INCLUSIONS):
            self.inclusion(node, title, arguments[1:], block, outline, name.startswith("include_"))
        elif block and name in self.macros:
            self.inclusion(node, f"self.{name}", arguments, block, outline, True)
        elif name == "define_method" and block:
            outline.items.append(Code("helper", title, self.file, block, self.span(node)))
        elif name in _MATCHER_MAKERS and first and (block or len(arguments) == 2):
            self.matcher(node, name, arguments)
        else:
            return False
        return True

    def let(self, node: Node, maker: str, name: str, block: Node | None, outline: Outline) -> None:
        code = Code("let", name or "subject", self.file, block, self.span(node))
        code.eager = maker in self.words["eager-lets"]
        if code.eager and not maker.startswith(("let!", "given!", "subject!")):
            code.sharing = "group"
        outline.items.append(code)
        if name not in ("", "subject") and maker.startswith("subject"):
            alias = Code("let", "subject", self.file, None, code.span)
            alias.alias_of = name
            outline.items.append(alias)

    def hook(
        self, node: Node, name: str, arguments: Sequence[Node], block: Node | None, outline: Outline
    ) -> None:
        tags = metadata_in(self.parsed, arguments)
        if block is None:  # `setup :sign_in`
            span = self.span(node)
            outline.items += [Code(_HOOKS[name], tag, self.file, None, span) for tag in tags]
            return
        scope = next((tag for tag in tags if tag in _HOOK_SCOPES), "")
        label = f"{name}(:{scope})" if scope else name
        code = Code(_HOOKS[name], label, self.file, block, self.span(node))
        code.filters = {tag: value for tag, value in tags.items() if tag != scope}
        if scope == "suite":
            code.sharing = "suite"
        elif scope in ("all", "context", "once") or name.endswith(("_all", "_once")):
            code.sharing = "group"
        outline.items.insert(0 if name == "prepend_before" else len(outline.items), code)

    def inclusion(
        self,
        node: Node,
        name: str,
        arguments: Sequence[Node],
        block: Node | None,
        outline: Outline,
        inline: bool,
    ) -> None:
        customisation = self.open("block", "", node, block, None) if block else None
        header = self.header(self.source.span(node), block)
        outline.items.append(Inclusion(name, header, arguments, not inline, customisation))
        if inline:
            outline.opaque.append(header)
        if customisation and block:
            self.fill(customisation, block, True)

    def matcher(self, node: Node, maker: str, arguments: Sequence[Node]) -> None:
        name, *rest = (plain_text(self.parsed, argument) for argument in nodes.code_in(arguments))
        alias_of = rest[0] if rest and maker.endswith("_matcher") else ""
        self.file.matchers[name] = CustomMatcher(self.span(node), alias_of, "negated" in maker)

    def configure(self, node: Node, block: Node) -> None:
        config = self.open("config", "", node, block, None)
        parameters = block_parts(block)[0]
        self.config_name = self.parsed.text(parameters).strip("| ") if parameters else "_1"
        self.file.configs.append(config)
        self.fill(config, block, False)
        for item in config.items:
            if isinstance(item, Code):
                item.owner = config
        self.config_name = ""


def _is_heredoc_body(node: Node) -> bool:
    return node.kind_id == nodes.HEREDOC_BODY


def _is_a_test(name: str, method: Node, outline: Outline) -> bool:
    prefix = "test" if "Test::Unit" in outline.base else "test_"
    if not name.startswith(prefix) or name == "test":
        return False
    parameters = method.child_by_field_name("parameters")
    if parameters is not None and parameters.named_child_count:
        return False
    if outline.kind == "class":
        return _TEST_CLASS.search(f"{outline.title} {outline.base}") is not None
    return outline.kind != "file"


def join_titles(outer: str, inner: str) -> str:
    """Returns two titles as RSpec joins them: `Meter#read`, but `Meter reads the dial`."""
    touches = inner.startswith(("#", ".", "::")) and not inner.startswith("#{") and " " not in outer
    return outer + inner if touches or not outer or not inner else f"{outer} {inner}"
