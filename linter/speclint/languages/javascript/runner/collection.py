"""Finds a file's groups, hooks and tests, by what each call's name is bound to."""

import re
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from speclint.interpret.running import Snapshots
from speclint.interpret.state import LazyVariable
from speclint.languages.javascript.dialect import JAVASCRIPT
from speclint.languages.javascript.libraries.exports import Library
from speclint.languages.javascript.modules import Module, declare
from speclint.languages.javascript.runner import wrappers
from speclint.languages.javascript.runner.declarers import Declarer, chosen
from speclint.languages.javascript.runner.running import Code, Group, body_of, trace_test
from speclint.languages.javascript.scopes import Scope, SharedScope
from speclint.languages.javascript.syntax import nodes
from speclint.languages.javascript.syntax.literals import unescaped
from speclint.languages.javascript.syntax.nodes import arguments, operands, part, unwrapped
from speclint.languages.javascript.tracer import Tracer
from speclint.model import tests
from speclint.model.context import Context, Frame
from speclint.model.source import Span
from speclint.model.values import Value

MAY_DECLARE = re.compile(
    rb"(?<![\w$])(?:[xf]?(?:it|test|describe|context|suite|specify)(?![a-z])|\w+(?:Test|It)\b"
    rb"|(?:before|after)(?:Each|All)?\b)\w*(?:\.\w+)* *[(`<]"
)
_TYPE_WORDS = (
    b"@ts-expect-error|expectType|assertType|assert<|satisfies |$Expect|  type |\ttype ".split(b"|")
)
_CHECKS_TYPES = re.compile(b"|".join(map(re.escape, _TYPE_WORDS)))
_SWITCHED_OFF = re.compile(r"\b(?:skip|todo|fails)\s*:\s*(?:true|[\"'`])")
_FUNCTIONS = nodes.FUNCTION_LITERALS | nodes.FUNCTION_DECLARATIONS | {"method_definition"}
_NO_BODIES = nodes.STRINGS | {"object", "number", "array", "true", "false", "binary_expression"}
_INERT = frozenset({"import_statement", "type_alias_declaration", "interface_declaration"})


class _Place(NamedTuple):
    scope: Scope
    group: Group
    is_certain: bool = True  # no condition or function lies between the file's top and here
    is_focused: bool = False


class Collector:
    def __init__(self, file: tests.TestFile, module: Module) -> None:
        self._file, self._module, self._source = file, module, module.source
        frame = Frame("definition", "", module.source, module.parsed.root, sharing="group")
        self._t = Tracer(JAVASCRIPT, Context(frame), module.scope, None)
        self._snapshots = Snapshots()
        self._focuses: list[Span] = []
        self._unfocused = 0
        self._checks_types = any(word in module.source.data for word in _TYPE_WORDS)

    def collect(self) -> None:
        self._statements(
            operands(self._module.parsed.root), _Place(self._module.scope, Group(None))
        )
        runner = self._module.project.runner
        # Without a flag, `node:test` takes no notice of `only`.
        if runner not in ("node:test", "unknown") and (count := self._unfocused):
            others = "1 other test" if count == 1 else f"{count} other tests"
            why = f"switches off {others} in this file"
            self._file.omissions += [tests.Omission("focused", span, why) for span in self._focuses]

    def _statements(self, statements: list[Node], place: _Place) -> None:
        opaque = []
        for statement in statements:
            kind = statement.type
            if kind in _INERT:
                continue
            call = nodes.called_in(statement) if kind == "expression_statement" else None
            if call is None or not self._declaration(call, place):
                opaque.append(self._source.span(statement))
                self._search(statement, place)
        if place.group.group is not None and place.group.group.kind == "group":
            place.group.group.opaque = opaque

    def _search(self, node: Node, place: _Place) -> None:
        """Looks for declarations in any other code: loops, conditions and functions."""
        if not MAY_DECLARE.search(self._source.data, *node.byte_range):
            return
        kind = node.type
        if kind == "call_expression" and self._declaration(node, place):
            return
        if kind in _FUNCTIONS:
            self._function(node, self._wrapper(node, place), self._items_of(node))
        elif kind == "for_in_statement":
            inner = self._wrapper(node, place)
            scope = self._scope(node, inner, part(node, "left"), part(node, "right"))
            self._search(part(node, "body"), inner._replace(scope=scope))
        elif kind in ("statement_block", "for_statement"):
            scope = SharedScope(self._module, node, place.scope)
            declare(scope, operands(node))
            inner = self._wrapper(node, place) if kind == "for_statement" else place
            self._statements(operands(node), inner._replace(scope=scope))
        else:
            is_decided = kind in ("if_statement", "switch_statement", "ternary_expression")
            inner = self._wrapper(node, place) if is_decided else place
            for child in operands(node):
                self._search(child, inner)

    def _items_of(self, function: Node) -> Node | None:
        """Returns `cases` for the function in `cases.forEach(…)`."""
        call = function.parent.parent if function.parent else None
        callee = call.child_by_field_name("function") if call else None
        method = callee.child_by_field_name("property") if callee else None
        is_a_loop = method is not None and self._module.text(method) in ("forEach", "map")
        return part(callee, "object") if callee and is_a_loop else None

    def _wrapper(self, node: Node, place: _Place) -> _Place:
        span, group = self._source.span(node), Group(place.group)
        group.group = tests.Group("wrapper", "", span, span.first_line(), place.group.group)
        return place._replace(group=group, is_certain=False)

    def _scope(
        self, node: Node, place: _Place, names: Node | None, items: Node | None
    ) -> SharedScope:
        """Returns a scope in which the names stand for an item of a collection, or for anything."""
        scope = SharedScope(self._module, node, place.scope)
        for name in nodes.bound_names(names) if names else ():
            text = self._module.text(name)
            variable = LazyVariable(text, items or name, place.scope, items is not None)
            variable.depth = int(items is not None)
            scope.lazy_variables[text] = variable
        return scope

    def _function(self, function: Node, place: _Place, items: Node | None) -> None:
        names = function.child_by_field_name("parameters") or function.child_by_field_name(
            "parameter"
        )
        scope, body = self._scope(function, place, names, items), part(function, "body")
        place = place._replace(scope=scope)
        if body.type == "statement_block":
            declare(scope, statements := operands(body))
            self._statements(statements, place)
        else:
            self._search(body, place)

    def _declaration(self, call: Node, place: _Place) -> bool:
        """Adds what a call declares, and returns whether it is a declaration."""
        given, callee = arguments(call), call.child_by_field_name("function")
        if not given or callee is None or self._module.parsed.is_damaged(callee):
            return False
        self._t.env = place.scope
        value = self._t.evaluate(callee)
        value = chosen(value) if value.form == "choice" else value
        if isinstance(value, Library):  # `test` is the module itself
            value = Declarer(callee, self._t.context, "test")
        if not isinstance(value, Declarer):
            return self._wrapped(call, given, value, place)
        if value.declares == "setting" or value.name in ("each", "for", "extend"):
            return False
        if value.declares not in ("test", "group"):
            return self._hook(call, given, value, place)
        function = _body_among(given[1:])
        is_titled = unwrapped(given[0]).type in nodes.STRINGS
        if function is None and given[0].type in _FUNCTIONS and not value.is_skipped:
            function = given[0]
        if value.is_skipped and not is_titled and function is None:
            return False  # Playwright's `test.skip(condition, reason)`
        place = self._focus(callee, value, place)
        if value.declares == "group":
            self._group(call, function, value, place)
        else:
            self._test(call, function, value, None, place)
        return True

    def _focus(self, callee: Node, declarer: Declarer, place: _Place) -> _Place:
        is_written = re.match(r"[\w.]*\.only\b|f(?:it|describe)\b", self._module.text(callee))
        if declarer.is_focused and is_written and place.is_certain and not place.group.skipped:
            self._focuses.append(self._source.span(callee).first_line())
        return place._replace(is_focused=True) if declarer.is_focused else place

    def _wrapped(self, call: Node, given: list[Node], wrapper: Value, place: _Place) -> bool:
        """Adds the test or the group that a function of the project declares, if it does."""
        function = _body_among(given[1:])
        literal = body_of(function)[0] if function else None
        if literal is None or literal.type not in _FUNCTIONS or given[0].type not in nodes.STRINGS:
            return False
        declared = wrappers.declared_by(self._t, call, wrapper, literal)
        if declared == "group":
            self._group(call, literal, None, place)
        elif declared == "test":
            self._test(call, function, None, wrapper, place)
        return bool(declared)

    def _hook(self, call: Node, given: list[Node], declarer: Declarer, place: _Place) -> bool:
        if (function := _body_among(given)) is None:
            return False
        is_before = declarer.declares.startswith("before")
        kind = "before" if is_before else "after"
        hook = Code(kind, declarer.name, call, function, place.scope, declarer)  # type: ignore[arg-type]
        hook.sharing = "group" if declarer.declares.endswith("all") else "test"
        (place.group.before if is_before else place.group.after).append(hook)
        return True

    def _group(
        self, call: Node, function: Node | None, declarer: Declarer | None, place: _Place
    ) -> None:
        group, title = Group(place.group), self._title(call)
        header = self._header(call, function)
        group.group = tests.Group(
            "group", title, self._source.span(call), header, place.group.group
        )
        group.name = f"{group.name} {title}".strip()
        group.skipped |= self._is_skipped(call, declarer)
        callee = part(call, "function")
        if declarer is None or callee.type == "call_expression":
            group.group.decorators = [tests.Decorator("each", header, declarer is not None)]
        self._file.groups.append(group.group)
        if function is not None and (literal := body_of(function)[0]).type in _FUNCTIONS:
            has_table = declarer is not None and declarer.table is not None
            table = next(iter(arguments(callee)), None) if has_table else None
            self._function(literal, place._replace(group=group), table)

    def _test(
        self,
        call: Node,
        function: Node | None,
        declarer: Declarer | None,
        wrapper: Value | None,
        place: _Place,
    ) -> None:
        source, group, title = self._source, place.group, self._title(call)
        if (
            function is not None
            and not place.is_certain
            and wrappers.only_passes_on(self._t, call, function)
        ):
            return
        literal = body_of(function)[0] if function else None
        block = literal.child_by_field_name("body") if literal else None
        code = Code("body", "", call, function or call, place.scope, declarer, wrapper)
        is_for_types = self._checks_types and self._module.parsed.holds(call, _CHECKS_TYPES)
        test = tests.Test(
            self._file,
            self._module.project.runner,
            title,
            f"{group.name} {title}".strip(),
            source.span(call),
            self._header(call, function),
            source.span(block or function) if function else None,
            group.group,
            partial(trace_test, code, group, self._snapshots, is_for_types)
            if function
            else tests.Trace,
        )
        test.empty = block is not None and block.type == "statement_block" and not operands(block)
        if test.framework == "playwright":
            test.metadata = {"type": "system"}
        test.purpose = "type-check" if is_for_types else "test"
        callee = part(call, "function")
        if callee.type != "identifier" or wrapper is not None:
            test.decorators = [tests.Decorator("modifier", source.span(callee), wrapper is None)]
        options = [
            node for node in arguments(call)[1:] if node != function and node.type != "number"
        ]
        test.decorators = [
            *test.decorators,
            *(tests.Decorator("options", source.span(node), True) for node in options),
        ]
        if function is None or group.skipped or self._is_skipped(call, declarer):
            test.state = "skipped"
        elif self._module.parsed.is_damaged(call):
            test.state, test.tracer = "unparsed", tests.Trace
        self._unfocused += test.state == "runs" and not place.is_focused
        self._file.tests.append(test)

    def _is_skipped(self, call: Node, declarer: Declarer | None) -> bool:
        options = (node for node in arguments(call)[1:] if node.type == "object")
        if any(_SWITCHED_OFF.search(self._module.text(node)) for node in options):
            return True
        if declarer is None:
            return self._module.text(part(call, "function")).endswith((".skip", ".todo"))
        return declarer.is_skipped

    def _title(self, call: Node) -> str:
        node = arguments(call)[0]
        if node.type in _FUNCTIONS:
            return ""
        text = self._module.text(node)
        return unescaped(text[1:-1]) if node.type in nodes.STRINGS else " ".join(text.split())

    def _header(self, call: Node, function: Node | None) -> Span:
        """Returns the call up to its function's body."""
        block = body_of(function)[0].child_by_field_name("body") if function else None
        end = block.start_byte if block else call.end_byte
        text = self._source.data[call.start_byte : end].rstrip()
        return Span(self._source, call.start_byte, call.start_byte + len(text))


def _body_among(given: list[Node]) -> Node | None:
    """Returns the argument that is the code to run, and not options or a timeout."""
    candidates = [node for node in given if node.type not in _NO_BODIES]
    written = (node for node in candidates if body_of(node)[0].type in _FUNCTIONS)
    return next(written, candidates[0] if candidates else None)
