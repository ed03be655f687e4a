"""Ruby's blocks and methods, with their parameters and their local variables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tree_sitter import Node

from speclint.interpret.interpreter import Parameter, Routine
from speclint.interpret.state import Environment
from speclint.interpret.values import Keywords
from speclint.languages.ruby.runner.outline import Code, File
from speclint.languages.ruby.syntax import nodes
from speclint.model.context import Context
from speclint.model.values import NO_KEYWORDS, Value

if TYPE_CHECKING:
    from speclint.languages.ruby.tracer import RubyTracer


class Locals(Environment):
    """The local variables of one block, method or group."""

    block: "Closure | None" = None  # what `yield` runs
    method: "Declaration | None" = None  # where `super` starts

    def __init__(self, file: File, node: Node, parent: "Locals | None") -> None:
        super().__init__(file.source, node, parent)
        self.file = file


class Declaration:
    """A hook, `let`, helper or example, with the variables of the place where it is written."""

    def __init__(self, code: Code, env: Locals | None, everywhere: bool = False) -> None:
        self.code = code
        self.env = env
        self.everywhere = everywhere
        self.kind, self.name = code.kind, code.name
        self.sharing, self.filters = code.sharing, code.filters


class RubyRoutine(Routine):
    __slots__ = ("declared", "statements")
    env: Locals
    declared: Node | None
    statements: Sequence[Node]

    @property
    def parameters(self) -> Sequence[Parameter]:
        return parameters_of(self.env.file, self.declared) if self.declared else ()

    def adapt(
        self, t: "RubyTracer", args: Sequence[Value] | None, keywords: Keywords
    ) -> tuple[Sequence[Value] | None, Keywords]:
        if self.declared is None:
            if args:
                t.env.variables |= {"it": args[0], "_1": args[0], "_2": args[-1]}
            return args, keywords
        declared, given = nodes.code_in(self.declared.named_children), list(args or ())
        types = {node.type for node in declared}
        if "block_parameter" in types:
            t.env.variables[t.text(declared[-1])[1:]] = t.env.block or t.nil(declared[-1])
        if keywords and not types & {"keyword_parameter", "hash_splat_parameter"}:
            return [*given, t.mapping(self.declared, keywords)], NO_KEYWORDS
        if not keywords and given and given[-1].form == "mapping" and "keyword_parameter" in types:
            return given, given[-1].keywords
        if len(given) == 1 and len(declared) > 1 and given[0].form == "element":
            return [t.element(node, given[0]) for node in declared], keywords
        return given, keywords


class Closure(RubyRoutine):
    """A block or a lambda, with the variables that it sees."""

    __slots__ = ()

    def __init__(self, t: "RubyTracer", node: Node, name: str) -> None:
        super().__init__(node, t.context, name, node, t.env)
        self.declared, self.statements = nodes.block_parts(node)

    @property
    def file(self) -> File:
        return self.env.file

    def new_environment(self) -> Locals:
        outer = self.env
        env = Locals(outer.file, self.node, outer)
        env.block, env.method, env.is_block = outer.block, outer.method, self.name != "lambda"
        return env


class MemberCall(RubyRoutine):
    """One call of a member. Its environment is that of the call."""

    __slots__ = ()

    def __init__(
        self, member: Declaration, node: Node, context: Context, block: Value | None
    ) -> None:
        code = member.code
        env = Locals(code.file, node, member.env if node.kind_id in nodes.BLOCKS else None)
        env.block = block if isinstance(block, Closure) else None
        env.method = member if member.kind in ("let", "helper") else None
        super().__init__(code.span, context, code.name, node, env)
        self.declared, self.statements = code.parts

    def new_environment(self) -> Locals:
        return self.env


def parameters_of(file: File, declared: Node) -> list[Parameter]:
    found = []
    for node in nodes.code_in(declared.named_children):
        kind = node.type
        name = file.parsed.text(node.child_by_field_name("name") or node)
        # A block is seldom run with all its arguments known, so its defaults prove nothing.
        default = None if declared.type == "block_parameters" else node.child_by_field_name("value")
        if kind == "destructured_parameter":
            found.append(Parameter(name, node, parts=parameters_of(file, node), by_name=False))
        elif kind in ("splat_parameter", "hash_splat_parameter"):
            found.append(Parameter(name, node, None, "*" if kind == "splat_parameter" else "**"))
        elif kind != "block_parameter":
            is_keyword = kind == "keyword_parameter"
            found.append(Parameter(name, node, default, "", not is_keyword, is_keyword))
    return found
