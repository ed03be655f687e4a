"""A test's steps and values as plain data that says nothing of where they are written."""

import re

from speclint.model.steps import AnyStep, Assertion, Binding, Double, Request
from speclint.model.tests import Test
from speclint.model.values import Call, Matcher, Value

_BRANCHING_FORMS = ("class", "choice", "comprehension", "element", "changed")


class StepGraph:
    """`nodes` are equal for equal steps. Values are numbered, so two built alike differ."""

    def __init__(self, test: Test) -> None:
        self.nodes: list[object] = []
        self.is_lossy = False  # whether different code could give these same nodes
        self._numbers: dict[Value, int] = {}
        self._waiting: list[Value] = []
        for step in test.steps:
            if step.frame.root.everywhere:
                self.nodes.append((step.span.path, step.span.start_byte))
            elif not _only_names_a_value(step):
                self._add_step(step)
            while self._waiting:
                self._add_value(self._waiting.pop())

    def _add_step(self, step: AnyStep) -> None:
        guards = [guard.kind for guard in step.guards]
        self.is_lossy |= any(kind not in ("action", "raises") for kind in guards)
        facts: tuple[object, ...] = ()
        values: tuple[Value | None, ...] = ()
        if isinstance(step, Call):
            facts, values = (step.use == "awaited",), (step,)
        elif isinstance(step, Assertion):
            facts = (step.matcher, step.negated, step.each, step.alternative)
            values = (step.actual, *step.expected, *step.chain)
        elif isinstance(step, Double):
            facts = (step.kind, step.method, step.any_instance)
            values = (step.target, *step.returns, *step.chain)
        elif isinstance(step, Binding):
            facts, values = (step.name,), (step.value,)
        elif isinstance(step, Request):
            facts, values = (step.verb,), (step.call,)
        else:
            self.is_lossy = True
        self.nodes.append((facts, guards, [self._reference(value) for value in values]))

    def _reference(self, value: Value | None) -> object:
        if value is None:
            return None
        if value.form in ("literal", "constant") and not value.args:
            return value.name, value.literal
        if value not in self._numbers:
            self._numbers[value] = len(self._numbers)
            self._waiting.append(value)
        return self._numbers[value]

    def _add_value(self, value: Value) -> None:
        block = value.block if isinstance(value, Call) else None
        has_block = block is not None and not isinstance(value, Matcher)  # its end is not traced
        is_nameless = value.form in ("unknown", "function") and not (value.name or value.args)
        self.is_lossy |= value.form in _BRANCHING_FORMS or is_nameless or has_block
        parts = [self._reference(part) for part in (value.receiver, block, *value.args)]
        keywords = [(key, self._reference(part)) for key, part in value.keywords.items()]
        name = "" if value.form == "changed" else value.name
        self.nodes.append((value.form, name, value.literal, parts, keywords, _spelling(value)))


def _only_names_a_value(step: AnyStep) -> bool:
    if not isinstance(step, Binding):
        return False
    is_known_fixture = step.scope == "fixture" and step.value.form != "unknown"
    return step.scope in ("local", "let") or is_known_fixture


def _spelling(value: Value) -> object:
    """Returns what the code says about a value that its fields leave out."""
    form, span = value.form, value.span
    if form in ("class", "pattern") or (form == "function" and value.name != "block"):
        return span.tokens
    if form == "unknown" and value.frame.kind == "definition":
        return span.tokens
    if form in ("operator", "template") or value.name == "range":
        return re.sub(r"[\s'\"()]", "", re.sub(r"\w+", "_", span.text))  # `[1:]` is not `[:1]`
    # A string key and a symbol key are one keyword.
    return [key for key in value.keywords if f'"{key}"' in span.text.replace("'", '"')]
