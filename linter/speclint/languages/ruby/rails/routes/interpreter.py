"""Follows the plain Ruby in a routes file: variables, conditions, loops and its own methods.

Nothing is executed. A value that cannot be worked out is `Unknown`, and code that may or may not
run is followed with `doubt` raised.
"""

from collections import ChainMap
from collections.abc import Callable
from typing import Any, NamedTuple

from tree_sitter import Node

from speclint.languages.ruby.rails.inflector import Inflector
from speclint.languages.ruby.rails.literals import (
    MAX_SIZE,
    UNKNOWN,
    Unknown,
    arguments,
    as_list,
    children,
    literal,
    text,
)
from speclint.languages.ruby.rails.routes.core_methods import Yield, operate, send, truth
from speclint.model.errors import UnreadableError
from speclint.model.limits import MAX_HELPER_DEPTH, MAX_STEPS_PER_TEST

SELF = Unknown("self")
_MAX_STEPS = 10 * MAX_STEPS_PER_TEST
_SEQUENCES = frozenset(
    {"program", "body_statement", "block_body", "then", "else", "parenthesized_statements"}
    | {"begin", "do", "ensure"}
)
_CONDITIONS = frozenset(
    {"if", "unless", "elsif", "conditional", "if_modifier", "unless_modifier"},
)
Variables = ChainMap[str, Any]


class Message(NamedTuple):
    """A call that the interpreter leaves to its host."""

    receiver: Any
    name: str
    args: list[Any]
    options: dict[Any, Any]
    block: Yield | None
    node: Node


class _Leave(Exception):
    """`next`, `break` or `return`."""

    def __init__(self, value: Any) -> None:
        self.value = value


class RouteInterpreter:
    def __init__(self, host: Callable[[Message], Any], words: Inflector) -> None:
        self.doubt = 0
        self.methods: dict[str, Node] = {}
        self.constants: dict[str, Any] = {}
        self._host = host
        self._words = words
        self._variables: Variables = ChainMap()
        self._steps = 0
        self._depth = 0

    def run(self, body: Node | None, variables: Variables | None = None) -> Any:
        """Returns the value of a file, a method or a block; unknown if it may have left early."""
        if body is None or self._depth > 2 * MAX_HELPER_DEPTH:
            return UNKNOWN
        outer, doubt = self._variables, self.doubt
        self._variables = ChainMap() if variables is None else variables
        self._depth += 1
        try:
            value = self.evaluate(body)
        except _Leave as leave:
            value = leave.value
        finally:
            certain = self.doubt == doubt
            self._variables, self.doubt = outer, doubt
            self._depth -= 1
        return value if certain else UNKNOWN

    def invoke(self, method: Node, args: list[Any], block: Yield | None = None) -> Any:
        variables: Variables = ChainMap({"yield": block})
        self._bind(method.child_by_field_name("parameters"), args, variables)
        return self.run(method.child_by_field_name("body"), variables)

    def evaluate(self, node: Node | None) -> Any:
        if node is None:
            return None
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise UnreadableError(f"its routes take more than {_MAX_STEPS:,} steps to draw")
        kind, field = node.type, node.child_by_field_name
        if kind in _SEQUENCES:
            value = None
            for child in children(node):
                value = value if child.type == "rescue" else self.evaluate(child)
            return value
        if kind in _CONDITIONS:
            arms = [field("consequence") or field("body"), field("alternative")]
            test = truth(self.evaluate(field("condition")))
            if test is None:
                return self._perhaps(arms)
            return self.evaluate(arms[test == kind.startswith("unless")])
        match kind:
            case "call":
                return self._call(node)
            case "identifier" | "pair":
                name = text(field("key") or node)
                if name in self._variables:
                    return self._variables[name]
                return self._send(Message(SELF, name, [], {}, None, node))
            case "self":
                return SELF
            case "constant" | "scope_resolution" | "instance_variable":
                return self.constants.get(name := text(node), Unknown(name))
            case "assignment" | "operator_assignment":
                return self._assign(node)
            case "binary":
                return self._operate(text(field("operator")), field("left"), field("right"))
            case "unary" if text(field("operator")) in ("!", "not"):
                test = truth(self.evaluate(field("operand")))
                return UNKNOWN if test is None else not test
            case "element_reference":
                receiver, *keys = map(self.evaluate, children(node))
                return self._send(Message(receiver, "[]", keys, {}, None, node))
            case "range":
                ends = self.evaluate(field("begin")), self.evaluate(field("end"))
                if all(isinstance(end, int) for end in ends) and ends[1] - ends[0] < MAX_SIZE:
                    return list(range(ends[0], ends[1] + (text(field("operator")) == "..")))
            case "case":
                return self._case(node)
            case "for":
                return self._for(node)
            case "method" | "singleton_method":
                self.methods[text(field("name"))] = node
            case "lambda":
                return self._block(field("body"), field("parameters"))
            case "yield":
                args, options = arguments(next(iter(children(node)), None), self.evaluate)
                block = self._variables.get("yield")
                return block(*args, *[options][: bool(options)]) if block else UNKNOWN
            case "next" | "break" | "return":
                values = arguments(next(iter(children(node)), None), self.evaluate)[0]
                raise _Leave(values[0] if values else None)
        return literal(node, self.evaluate)

    def _perhaps(self, arms: list[Node | None]) -> Unknown:
        """Follows each of several arms, of which an unknown one is taken."""
        self.doubt += 1
        left = False
        before = dict(self._variables)
        changed: set[str] = set()
        for arm in arms:
            try:
                self.evaluate(arm)
            except _Leave:
                left = True
            for name, value in list(self._variables.items()):
                if value is not before.get(name):
                    changed.add(name)
                    self._set(name, before.get(name))
        for name in changed:
            self._set(name, UNKNOWN)
        self.doubt -= not left
        return UNKNOWN

    def _case(self, node: Node) -> Any:
        subject = self.evaluate(node.child_by_field_name("value"))
        open_arms: list[Node | None] = []
        for arm in children(node):
            if arm.type not in ("when", "else"):
                continue
            patterns = [
                part
                for pattern in arm.children_by_field_name("pattern")
                for part in children(pattern)
            ]
            tests = [truth(operate("==", subject, self.evaluate(pattern))) for pattern in patterns]
            body = arm.child_by_field_name("body") if patterns else arm
            if node.child_by_field_name("value") is None or None in tests:
                open_arms.append(body)
            elif not patterns or any(tests):
                return self._perhaps([*open_arms, body]) if open_arms else self.evaluate(body)
        return self._perhaps(open_arms)

    def _for(self, node: Node) -> Any:
        field = node.child_by_field_name
        items = self.evaluate(children(field("value"))[0])
        if not isinstance(items, list):
            self._set(text(field("pattern")), UNKNOWN)
            return self._perhaps([field("body")])
        for item in items:
            self._store(field("pattern"), item)
            self.run(field("body"), self._variables)
        return items

    def _operate(self, operator: str, left: Node | None, right: Node | None) -> Any:
        first = self.evaluate(left)
        if operator == "<<" and isinstance(first, list) and not self.doubt:
            first.append(self.evaluate(right))
            return first
        if operator == "<<" and isinstance(first, list):
            first.append(UNKNOWN)
        if operator not in ("&&", "and", "||", "or"):
            return operate(operator, first, self.evaluate(right))
        if truth(first) is None:
            return self._perhaps([right])
        return self.evaluate(right) if truth(first) == (operator in ("&&", "and")) else first

    def _assign(self, node: Node) -> Any:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        operator = text(node.child_by_field_name("operator")).removesuffix("=")
        value = self._operate(operator, left, right) if operator else self.evaluate(right)
        self._store(left, value)
        return value

    def _store(self, target: Node | None, value: Any) -> None:
        kind = target.type if target else ""
        if kind == "identifier":
            self._set(text(target), value)
        elif kind in ("constant", "instance_variable"):
            self.constants[text(target)] = UNKNOWN if self.doubt else value
        elif kind == "left_assignment_list":
            for index, part in enumerate(children(target)):
                self._store(part, _item(value, index))
        elif kind == "element_reference":
            holder, *keys = map(self.evaluate, children(target))
            if isinstance(holder, dict) and keys and isinstance(keys[0], str):
                holder[keys[0]] = UNKNOWN if self.doubt else value

    def _set(self, name: str, value: Any) -> None:
        scopes = self._variables.maps
        next((scope for scope in scopes if name in scope), scopes[0])[name] = value

    def _call(self, node: Node) -> Any:
        field = node.child_by_field_name
        owner, given = field("receiver"), field("arguments")
        receiver = self.evaluate(owner) if owner else SELF
        args, options = arguments(given, self.evaluate)
        block = None
        if written := field("block"):
            block = self._block(written, written.child_by_field_name("parameters"))
        elif (last := children(given)[-1:]) and last[0].type == "block_argument":
            passed = next(map(self.evaluate, children(last[0])), self._variables.get("yield"))
            block = self._symbol_block(passed, node) if isinstance(passed, str) else passed
        name = text(field("method")) or "call"
        if name in ("send", "public_send", "__send__") and args and isinstance(args[0], str):
            name = args.pop(0)
        block = block if callable(block) else None
        return self._send(Message(receiver, name, args, options, block, node))

    def _send(self, message: Message) -> Any:
        receiver, name, args, options, block, _ = message
        whole = [*args, options] if options else args
        if receiver is SELF:
            if name in self.methods:
                return self.invoke(self.methods[name], whole, block)
            if name == "block_given?":
                return self._variables.get("yield") is not None
            if name in ("lambda", "proc"):
                return block
            if name == "Array" and args:
                return args[0] if isinstance(args[0], Unknown) else as_list(args[0])
        if isinstance(receiver, Unknown):
            return self._host(message)
        if callable(receiver) and name in ("call", "[]"):
            return receiver(*whole)
        return send(receiver, name, whole, block, self._words)

    def _symbol_block(self, name: str, node: Node) -> Yield:
        return lambda item=None, *_: self._send(Message(item, name, [], {}, None, node))

    def _block(self, block: Node | None, parameters: Node | None) -> Yield:
        closure = self._variables
        body = block.child_by_field_name("body") if block else None

        def run(*given: Any) -> Any:
            args = list(given)
            variables = closure.new_child()
            if parameters is None and args:
                variables.update({"it": args[0], "_1": args[0]})
            elif len(args) == 1 and len(children(parameters)) > 1:
                args = [_item(args[0], index) for index in range(len(children(parameters)))]
            self._bind(parameters, args, variables)
            return self.run(body, variables)

        return run

    def _bind(self, parameters: Node | None, args: list[Any], variables: Variables) -> None:
        wanted = children(parameters)
        by_name = any(
            parameter.type in ("keyword_parameter", "hash_splat_parameter") for parameter in wanted
        )
        args = args[:]
        keywords = dict(args.pop()) if by_name and args and isinstance(args[-1], dict) else {}
        for parameter in wanted:
            name = text(parameter.child_by_field_name("name") or parameter)
            default = parameter.child_by_field_name("value")
            match parameter.type:
                case "keyword_parameter" if name in keywords:
                    value = keywords.pop(name)
                case "hash_splat_parameter":
                    value = keywords
                case "splat_parameter":
                    value, args = args, []
                case "block_parameter":
                    value = variables.get("yield")
                case "destructured_parameter":
                    self._bind(parameter, as_list(args.pop(0) if args else None), variables)
                    continue
                case kind if args and kind != "keyword_parameter":
                    value = args.pop(0)
                case _:
                    value = self.run(default, variables) if default else None
            variables[name] = value


def _item(value: Any, index: int) -> Any:
    items = as_list(value)
    return value if isinstance(value, Unknown) else items[index] if index < len(items) else None
