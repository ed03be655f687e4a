"""The state of one Ruby test as it is traced, and how blocks and methods are entered."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from tree_sitter import Node

from speclint.interpret.recorder import Recorder, merged_origin
from speclint.languages.ruby.runner.outline import Code, File
from speclint.languages.ruby.scopes import Env, Member, Scope
from speclint.languages.ruby.syntax import nodes
from speclint.model.context import Context, Frame, Guard
from speclint.model.errors import UnreadableError
from speclint.model.limits import MAX_HELPER_DEPTH, MAX_NESTING
from speclint.model.source import Extent
from speclint.model.steps import Assertion, Binding, Double, Statement
from speclint.model.values import NO_KEYWORDS, Value
from speclint.model.vocabulary import Vocabulary

if TYPE_CHECKING:
    from speclint.languages.ruby.runner.hooks import Snapshot

_NO_VARIABLES = Env(None)
_ASSIGNED = re.compile(r"(?<![\w.])(@?\w+) *(?:\|\||&&|[-+*])?=(?![=~>])")

Handler = Callable[["Tracer", Node], Value]
BareHandler = Callable[["Tracer", Node, str, Sequence[Node], Node | None], Value]
Statements = Callable[["Tracer", Sequence[Node], bool], Value]
OnDiscard = Callable[["Tracer", Statement, Value], None]
Keywords = Mapping[str, Value]


class Dialect:
    """How each kind of node, and each call that the vocabulary knows, is evaluated."""

    __slots__ = ("bare", "handlers", "on_discard", "statements", "vocabulary")

    def __init__(
        self,
        handlers: Mapping[int, Handler],
        statements: Statements,
        on_discard: OnDiscard,
        bare: Mapping[str, BareHandler],
        vocabulary: Vocabulary,
    ) -> None:
        self.handlers = handlers
        self.statements = statements
        self.on_discard = on_discard
        self.bare = bare
        self.vocabulary = vocabulary


class Closure(Value):
    """A block or a lambda, with the variables that it sees."""

    __slots__ = ("env", "file", "node")

    def __init__(self, tracer: "Tracer", node: Node, name: str) -> None:
        Value.__init__(self, "function", "unknown", node, tracer.context, name)
        self.node = node
        self.env = tracer.env
        self.file = tracer.file


class Target(Value):
    """What `expect`, `allow` or `should` returns. `receiver` is the actual value."""

    __slots__ = ("actual_at", "asserted_inside")

    def __init__(self, tracer: "Tracer", at: Extent, name: str, actual: Value | None) -> None:
        # Not through `Value.__init__`, which Python specialises only while it sees one class.
        self.form = self.origin = "unknown"
        self.at, self.context, self.name, self.receiver = at, tracer.context, name, actual
        self.literal, self.args, self.keywords = None, (), NO_KEYWORDS
        self.actual_at: Extent | None = None
        self.asserted_inside = False


class Tracer(Recorder):
    def __init__(self, dialect: Dialect, scope: Scope, context: Context, start: "Snapshot") -> None:
        super().__init__(context, start.trace)
        self.dialect = dialect
        self.handlers = dialect.handlers
        self.bare = dialect.bare
        self.scope = scope
        self.visible = scope.visible
        suite = scope.suite
        self.support_names = suite.names
        self.minitest = suite.library.minitest
        self.file = suite.file
        self.chars = suite.file.parsed.chars
        self.env = _NO_VARIABLES
        self.nothing = Value("unknown", "unknown", context.frame.at, context)
        self.lets: dict[Member | str, Value] = start.lets.copy()
        self.instance_variables = start.variables.copy()
        self.outer_writes = start.outer_writes.copy()
        self.changed = start.changed.copy()
        self.stubs = start.stubs.copy()
        self.lookups: dict[str, Member | None] = {}  # what a snapshot depends on
        self.used_described = False
        self.active: list[Closure] = []
        self.open_targets: list[Target] = []
        self.refinable: dict[Value, list[Double | Assertion]] = {}
        self.unrun: list[Closure] = []

    def evaluate(self, node: Node) -> Value:
        return self.handlers[node.kind_id](self, node)

    execute = evaluate

    def on_discard(self, statement: Statement, value: Value) -> None:
        self.dialect.on_discard(self, statement, value)

    def is_void(self, node: Node) -> bool:
        """Returns whether a node is a statement whose value nothing takes."""
        return self.statement is not None and self.statement.is_void and self.statement.at == node

    def text(self, node: Node) -> str:
        return self.chars[node.start_byte : node.end_byte]

    def mapping(self, at: Extent, keywords: Keywords) -> Value:
        """Keyword arguments, as the hash that they stand for."""
        items: list[Value] = []
        for key, value in keywords.items():
            items += Value("literal", "literal", at, self.context, "symbol", key), value
        origin = merged_origin(items)
        return Value("mapping", origin, at, self.context, "", None, None, tuple(items), keywords)

    def run_block(
        self,
        closure: Closure,
        args: Sequence[Value] = (),
        guard: Guard | None = None,
        keywords: Keywords = NO_KEYWORDS,
        is_void: bool = False,
        call_site: Extent | None = None,
    ) -> Value:
        if closure in self.active:
            return self.unknown(closure.at, "recursion")
        self.active.append(closure)
        if len(self.active) > MAX_NESTING:
            raise RecursionError
        outer = self.context
        frame = closure.context.frame
        if frame is not outer.frame and closure.name == "lambda":
            self.enter(Frame("helper", "lambda", frame.source, closure.node, outer, call_site))
            frame = self.context.frame
        if guard is not None:
            self.context = Context(frame, (*outer.guards, guard))
        elif frame is not outer.frame:
            self.context = Context(frame, outer.guards)
        if self.unrun and closure in self.unrun:
            self.unrun.remove(closure)
        env = Env(closure.env, closure.env.block, closure.env.method)
        parts = nodes.block_parts(closure.node)
        result = self.run(closure.node, parts, closure.file, env, args, keywords, is_void)
        if self.ended and (guard or env.returned or closure.name == "lambda"):
            self.ended = None
        self.active.pop()
        self.context = outer
        closure.args = closure.args or (result,)
        return result

    def run_member(
        self,
        member: Member,
        at: Extent,
        args: Sequence[Value] = (),
        keywords: Keywords = NO_KEYWORDS,
        block: Value | None = None,
    ) -> Value:
        """Calls a helper method, or evaluates a `let` for the first time."""
        code = member.code
        if code.node is None:
            return self.call(at, code.name, None, (), NO_KEYWORDS, "framework", "record")
        outer = self.context
        if outer.frame.caller is not None and _is_running(code, outer):
            return self.unknown(at, "recursion")
        kind, file = code.kind, code.file
        self.enter(Frame(kind, code.name, file.source, code.span, outer, at, code.sharing))
        if kind == "let":
            result = self.run(code.node, code.parts, file, Env(member.env, None, member))
            self.bind(code.span, code.name, result, "let")
        else:
            visible = member.env if code.node.kind_id in nodes.BLOCKS else None
            env = Env(visible, block if isinstance(block, Closure) else None, member)
            result = self.run(code.node, code.parts, file, env, args, keywords)
        if self.ended != "skip":
            self.ended = None
        self.context = outer
        return result

    def run(
        self,
        node: Node,
        parts: nodes.BlockParts,
        file: File,
        env: Env,
        args: Sequence[Value] = (),
        keywords: Keywords = NO_KEYWORDS,
        is_void: bool = False,
    ) -> Value:
        outer_env, outer_file = self.env, self.file
        self.env = env
        if file is not outer_file:
            self.file, self.chars = file, file.parsed.chars
        parameters, body = parts
        if parameters is not None:
            self.bind_parameters(parameters, list(args), keywords)
        elif args:
            for name, value in (("it", args[0]), ("_1", args[0]), ("_2", args[-1])):
                self.name_parameter(node, name, value)
        result = self.dialect.statements(self, body, is_void) if body else self.nil(node)
        if env.returned:
            self.ended = self.ended and "return"  # whatever ended the last path, others go on
            options = (*env.returned, result) if not self.ended else env.returned
            result = options[0] if len(options) == 1 else self.choice(node, options)
        self.env = outer_env
        if file is not outer_file:
            self.file, self.chars = outer_file, outer_file.parsed.chars
        return result

    def choice(
        self, at: Extent, options: tuple[Value, ...], condition: Value | None = None
    ) -> Value:
        origin = merged_origin(options)
        if origin in ("literal", "double") and (condition is None or condition.origin != "literal"):
            origin = "unknown"
        return Value("choice", origin, at, self.context, "", None, condition, options)

    def forget_variables_in(self, code: str) -> None:
        """Code that is not followed, or not yet, may reassign the variables that it names."""
        for name in _ASSIGNED.findall(code):
            if name in self.instance_variables:
                old = self.instance_variables[name]
                self.instance_variables[name] = _either(old, self.nothing)
            elif (env := self.env.holder(name)) and isinstance(
                held := env.variables[name], Binding
            ):
                held.read = True
                either = _either(held.value, self.nothing)
                env.variables[name] = Binding(held.at, held.context, -1, name, either, held.scope)

    def name_parameter(self, at: Node, name: str, value: Value) -> None:
        self.env.variables[name] = Binding(at, self.context, -1, name, value, "parameter")

    def bind_parameters(self, parameters: Node, args: list[Value], keywords: Keywords) -> None:
        declared = parameters.named_children
        if (
            len(declared) == len(args) == 1
            and declared[0].kind_id == nodes.IDENTIFIER
            and not keywords
        ):
            self.name_parameter(declared[0], self.text(declared[0]), args[0])
            return
        declared = nodes.code_in(declared)
        types = [node.type for node in declared]
        if keywords and not {"keyword_parameter", "hash_splat_parameter"} & set(types):
            args.append(self.mapping(parameters, keywords))
        elif not keywords and args and args[-1].form == "mapping" and "keyword_parameter" in types:
            keywords = args[-1].keywords
        if len(args) == 1 and len(declared) > 1 and args[0].form == "element":
            args = [self.element(node, args[0]) for node in declared]
        is_block = parameters.type == "block_parameters"
        spread = any(arg.name == "splat" for arg in args)
        unclaimed = dict(keywords)
        for node, node_type in zip(declared, types, strict=True):
            name = node if node_type == "identifier" else node.child_by_field_name("name")
            value = None
            if node_type == "destructured_parameter":
                self.bind_parameters(node, [self.element(node, args.pop(0))] if args else [], {})
            elif node_type == "keyword_parameter" and name:
                value = unclaimed.pop(self.text(name), None)
            elif node_type == "splat_parameter":
                rest, args = tuple(args), []
                value = Value("list", merged_origin(rest), node, self.context, "list", args=rest)
            elif node_type == "hash_splat_parameter":
                value = self.mapping(node, unclaimed)
            elif node_type == "block_parameter":
                value = self.env.block or self.nil(node)
            elif args and not spread:
                value = args.pop(0)
            default = node.child_by_field_name("value")
            if value is None and default and not (spread or is_block or "**" in keywords):
                value = self.evaluate(default)
            if name is not None:
                self.name_parameter(node, self.text(name), value or self.unknown(node))

    def element(self, at: Extent, collection: Value) -> Value:
        origin = collection.origin if collection.origin != "double" else "unknown"
        return Value("element", origin, at, self.context, "", None, collection)


def _is_running(code: Code, context: Context) -> bool:
    frame, depth = context.frame, 1
    while frame.caller is not None:
        if frame.at is code.span:
            return True
        frame, depth = frame.caller.frame, depth + 1
    if depth > MAX_HELPER_DEPTH:
        raise UnreadableError(f"its helpers call each other over {MAX_HELPER_DEPTH} deep")
    return False


def _either(old: Value, new: Value) -> Value:
    return Value("choice", "unknown", old.at, old.context, args=(old, new))
