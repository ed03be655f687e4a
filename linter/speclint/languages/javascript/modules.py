"""The modules that one test file reaches: what each declares and exports."""

import re
from collections.abc import Sequence
from functools import cached_property

from tree_sitter import Node

from speclint.interpret.interpreter import Parameter
from speclint.interpret.state import LazyVariable
from speclint.languages.javascript.resolution import resolve
from speclint.languages.javascript.runner.detection import Suite, runner_of, suite_around
from speclint.languages.javascript.runner.discovery import is_test_code
from speclint.languages.javascript.scopes import SharedScope
from speclint.languages.javascript.syntax import nodes
from speclint.languages.javascript.syntax.nodes import bound_names, operands, part
from speclint.languages.javascript.syntax.parsing import Parsed, parse
from speclint.model.errors import UnreadableError
from speclint.model.source import Extent, Source, Span
from speclint.workspace import Workspace

_ASSIGNS = re.compile(rb"\s*(?:(?:[-+*/%^]|\*\*|\|\|?|&&?|\?\?)?=(?![=>])|\+\+|--)")
_ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression", "update_expression")
_COMMON_JS = re.compile(rb"(?:module\.)?exports(?:\.(\w+))?")
_AUTOMOCK = re.compile(rb"""(?m)^(?:vi|jest)\.mock\(["']([^"'\n]+)["']\)""")
_USES_THE_REAL_ONE = re.compile(rb"nmock\(|Actual[(<]|dontMock\(")
_MOCK = re.compile(rb"""\.mock\(\s*["']([^"'\n]+)""")
_NAMED = (*nodes.FUNCTION_DECLARATIONS, *nodes.CLASS_DECLARATIONS, "enum_declaration")


class Module:
    def __init__(self, project: "Project", parsed: Parsed) -> None:
        self.project = project
        self.parsed = parsed
        self.source = parsed.source
        self.parameters: dict[int, Sequence[Parameter]] = {}  # of each function, by node id
        self.checking: dict[int, bool] = {}  # whether each function may make a check
        self.reassignable: set[str] = set()  # the shared variables that are no constants
        self._assignments: dict[tuple[str, int], int] = {}
        self.scope = SharedScope(self, parsed.root, None)
        declare(self.scope, operands(parsed.root))

    def text(self, node: Extent) -> str:
        return self.source.data[node.start_byte : node.end_byte].decode(errors="replace")

    def specifier(self, statement: Node) -> str:
        """Returns the module that an `import` or an `export … from` names."""
        source = statement.child_by_field_name("source")
        return self.text(source)[1:-1] if source else ""

    def assignments(self, name: str, code: Node) -> int:
        """Returns how often some code assigns to a variable, besides declaring it."""
        key = (name, code.id)
        if key not in self._assignments:
            data, word, (end, limit), count = self.source.data, name.encode(), code.byte_range, 0
            while (start := data.find(word, end, limit)) >= 0:
                end = start + len(word)
                is_stepped = data.endswith((b"++", b"--"), 0, start)
                if is_stepped or _ASSIGNS.match(data, end):
                    count += _is_assigned(code.descendant_for_byte_range(start, end), start, end)
            self._assignments[key] = count
        return self._assignments[key]

    @cached_property
    def exports(self) -> dict[str, Node]:
        """The node that gives each export. `=` is the whole of a CommonJS module."""
        found: dict[str, Node] = {}
        for statement in operands(self.parsed.root):
            if self.parsed.is_damaged(statement):
                continue
            if statement.type == "export_statement":
                found |= self._exported_by(statement)
            elif statement.type == "expression_statement":
                found |= self._assigned_exports(operands(statement)[0])
        return found

    @cached_property
    def mocked(self) -> set[str]:
        """The specifiers of the modules that the file mocks, in any way."""
        return {specifier.decode() for specifier in _MOCK.findall(self.source.data)}

    @cached_property
    def automocks(self) -> dict[str, Span]:
        """Where the file mocks a module with no factory, by the module's specifier."""
        data = self.source.data
        found = (
            _AUTOMOCK.finditer(data) if self.mocked and not _USES_THE_REAL_ONE.search(data) else ()
        )
        return {match[1].decode(): Span(self.source, *match.span()) for match in found}

    @cached_property
    def wildcards(self) -> list[str]:
        """The modules that `export *` passes on."""
        statements = (
            node for node in operands(self.parsed.root) if node.type == "export_statement"
        )
        return [self.specifier(node) for node in statements if node.children[1].type == "*"]

    def _exported_by(self, statement: Node) -> dict[str, Node]:
        if statement.children[1].type == "default":
            return {"default": operands(statement)[-1]}
        if declaration := statement.child_by_field_name("declaration"):
            return {self.text(name): name for name in declared_names(declaration)}
        clause = next(iter(operands(statement)), statement)
        if clause.type == "namespace_export":
            return {self.text(operands(clause)[0]): clause}
        specifiers = operands(clause) if clause.type == "export_clause" else ()
        return {self.text(node.children[-1]): node for node in specifiers}

    def _assigned_exports(self, node: Node) -> dict[str, Node]:
        if node.type != "assignment_expression":
            return {}
        target = _COMMON_JS.fullmatch(self.source.data, *part(node, "left").byte_range)
        return {(target[1] or b"=").decode(): part(node, "right")} if target else {}


def _is_assigned(name: Node | None, start: int, end: int) -> bool:
    if name is None or name.parent is None or name.byte_range != (start, end):
        return False
    return name.parent.type in _ASSIGNMENTS


def declared_names(declaration: Node) -> list[Node]:
    if declaration.type in nodes.VARIABLE_DECLARATIONS:
        declarators = (node for node in operands(declaration) if not node.is_error)
        return [name for node in declarators for name in bound_names(part(node, "name"))]
    return [part(declaration, "name")] if declaration.type in _NAMED else []


def declare(scope: SharedScope, statements: Sequence[Node]) -> None:
    """Gives a module or a group the variables that its statements declare, none yet evaluated."""
    module = scope.module
    for statement in statements:
        kind = statement.type
        if kind == "export_statement":
            statement = statement.child_by_field_name("declaration") or statement
            kind = statement.type
        if kind == "expression_statement":
            continue
        is_sound = not module.parsed.is_damaged(statement)
        if kind == "import_statement":
            declared = _imported_names(statement)
        elif kind in _NAMED:
            declared = [(part(statement, "name"), statement)]
        else:
            declared = [(name, _giver(name)) for name in declared_names(statement)]
            if declared and statement.children[0].type != "const":
                module.reassignable.update(module.text(name) for name, _ in declared)
        for name, node in declared:
            text = module.text(name)
            is_known = is_sound and node.type != "identifier"
            scope.lazy_variables[text] = LazyVariable(text, node, scope, is_known)


def _giver(name: Node) -> Node:
    """Returns the node whose value a declared name takes, or the name if it takes none."""
    holder = name.parent
    if holder is None or name.type != "identifier":
        return name
    if holder.type == "variable_declarator":
        return holder if holder.child_by_field_name("value") else name
    return holder if holder.type == "pair_pattern" else name


def _imported_names(statement: Node) -> list[tuple[Node, Node]]:
    found = []
    for clause in operands(statement):
        if clause.type == "import_require_clause":
            found.append((operands(clause)[0], clause))
        for child in operands(clause) if clause.type == "import_clause" else ():
            if child.type == "named_imports":
                found += [(node.children[-1], node) for node in operands(child)]
            elif child.type == "namespace_import":
                found.append((operands(child)[0], child))
            else:
                found.append((child, clause))
    return found


class Project:
    """Loads the test code that a test file imports. Production code is not read."""

    def __init__(self, parsed: Parsed, workspace: Workspace) -> None:
        self.view = workspace.view
        self.vocabulary = workspace.vocabulary
        self.broken: dict[str, str] = {}
        path = parsed.source.path
        self.suite: Suite = suite_around(self.view, path)
        self.runner = runner_of(parsed.source, self.suite)
        self.module = Module(self, parsed)
        self._modules: dict[str, Module | None] = {path: self.module}

    def find(self, importer: Module, specifier: str) -> str | None:
        return resolve(self.view, importer.source.path, specifier)

    def load(self, path: str) -> Module | None:
        """Returns a module of the test code, or None for any other."""
        if path not in self._modules:
            self._modules[path] = self._read(path) if is_test_code(self.view, path) else None
        return self._modules[path]

    def _read(self, path: str) -> Module | None:
        try:
            parsed = self.view.memo(("parsed", path), lambda: parse(self.view.source(path)))
        except UnreadableError as error:
            self.broken[path] = str(error)
            return None
        if parsed.damage and not self.uses_flow(parsed.source):
            self.broken[path] = f"it has a syntax error at line {parsed.damage[0].line}"
        return Module(self, parsed)

    def uses_flow(self, source: Source) -> bool:
        is_configured = not self.suite.packages.keys().isdisjoint(
            ("flow-bin", "@babel/preset-flow")
        )
        return b"@flow" in source.data or (is_configured and source.path.endswith((".js", ".jsx")))

    def close(self) -> None:
        for module in filter(None, self._modules.values()):
            module.scope.lazy_variables.clear()
        self._modules.clear()
