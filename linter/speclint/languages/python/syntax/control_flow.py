"""Branches, loops and `try`."""

import re
from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from speclint.interpret.control_flow import Run, attempt, fork, with_finally
from speclint.interpret.recorder import merged_origin
from speclint.languages.python.scopes import Function, last_name
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.callbacks import call_back, change_touched
from speclint.languages.python.syntax.functions import block
from speclint.languages.python.syntax.targets import assign
from speclint.languages.python.tracer import Tracer, changed, executes
from speclint.model.context import Catch, Failure, Guard
from speclint.model.values import Value

Names = dict[str, Value]
_CATCHES: dict[str, set[Failure]] = {
    "AssertionError": {"assertion"},
    "failureException": {"assertion"},
    "Exception": {"assertion", "error"},
    "BaseException": {"assertion", "error", "runner"},
}

_ELIF, _ELSE = g.kind("elif_clause"), g.kind("else_clause")
_EXCEPT, _FINALLY = g.kind("except_clause"), g.kind("finally_clause")
_CASE = g.kind("case_clause")
_ASSIGNED = re.compile(rb"(\w++)(?:, *[\w, ]+)? *(?:[-+*/|&:]|//)?=(?!=)|, *(\w++) *=(?!=)")


class _Arms:
    """Runs each arm from the same variables, then merges what those that go on have assigned."""

    def __init__(self, t: Tracer) -> None:
        self.t = t
        self.before = t.scope.names
        self.outcomes: list[Names] = []

    def arm(self, body: Node | None) -> Run:
        def run() -> None:
            t = self.t
            t.scope.names = self.before.copy() if body else self.before
            if body:
                block(t, body)
            if t.ended is None:
                self.outcomes.append(t.scope.names)

        return run

    def merge(self, condition: Value | None = None) -> None:
        merge(self.t, self.outcomes or [self.before], condition)


def merge(t: Tracer, outcomes: Sequence[Names], condition: Value | None = None) -> None:
    merged = outcomes[0]
    others = [other for other in outcomes[1:] if other != merged]
    differing = {name for other in others for name, _ in other.items() ^ merged.items()}
    for name in sorted(differing):
        options = tuple(names[name] for names in outcomes if name in names)
        first = options[0]
        if len(options) == 1:  # a flag that only one path sets
            merged[name] = changed(first, name) if first.form == "literal" else first
            continue
        decider = condition if len(outcomes) == 2 else None
        origin = merged_origin((*options, decider) if decider else options)
        if decider is None and origin in ("literal", "double"):
            origin = "unknown"
        merged[name] = Value(
            "choice", origin, first.at, first.context, name, None, decider, options
        )
    t.scope.names = merged


@executes("if_statement")
def _if(t: Tracer, node: Node) -> None:
    source = t.context.frame.source
    condition = t.evaluate(g.part(node, g.CONDITION))
    cases = [(Guard("branch", source, node, condition), g.part(node, g.CONSEQUENCE))]
    otherwise = None
    for clause in node.named_children[2:]:
        if clause.kind_id == _ELIF:
            condition = t.evaluate(g.part(clause, g.CONDITION))
            cases.append(
                (Guard("branch", source, clause, condition), g.part(clause, g.CONSEQUENCE))
            )
        elif clause.kind_id == _ELSE:
            otherwise = clause
    last = Guard("branch", source, otherwise or node, condition, True, otherwise is not None)
    arms = _Arms(t)
    final = (last, arms.arm(g.part(otherwise, g.BODY) if otherwise else None))
    fork(t, [*[(guard, arms.arm(body)) for guard, body in cases], final])
    arms.merge(condition if len(cases) == 1 else None)


@executes("match_statement")
def _match(t: Tracer, node: Node) -> None:
    subject = t.evaluate(g.operands(node)[0])
    source = t.context.frame.source
    arms = _Arms(t)
    cases: list[tuple[Guard, Run | None]] = []
    for clause in g.part(node, g.BODY).named_children:
        if clause.kind_id != _CASE:
            continue
        body = g.part(clause, g.CONSEQUENCE)
        head = t.data[clause.start_byte + len("case") : body.start_byte].partition(b"#")[0]
        for name in re.findall(rb"(?<![\w.'\"])[a-z]\w*(?![\w.(='\"])", head.split(b" if ")[0]):
            arms.before[name.decode()] = Value("element", subject.origin, clause, t.context)
        is_default = re.fullmatch(rb"\s*[a-z_]\w*\s*:\s*", head) is not None
        test = Value("operator", subject.origin, clause, t.context, "case", args=(subject,))
        cases.append(
            (Guard("branch", source, clause, None if is_default else test), arms.arm(body))
        )
    if not cases or cases[-1][0].subject is not None:
        cases.append((Guard("branch", source, node, None, True, False), arms.arm(None)))
    fork(t, cases)
    arms.merge()


def element_of(t: Tracer, at: Node, collection: Value) -> Value:
    origin = "unknown" if collection.origin == "double" else collection.origin
    return Value("element", origin, at, t.context, "", None, collection)


@executes("for_statement")
def _for(t: Tracer, node: Node) -> None:
    mark = len(t.touched)
    collection = t.evaluate(g.part(node, g.RIGHT))
    touched = [value for value in t.touched[mark:] if value is not collection]
    t.touched[mark:] = touched
    change_touched(t, mark)  # the loop's variable will be another name for them
    for value in touched:
        if isinstance(value, Function):
            call_back(t, value, collection)
    _forget_assigned(t, node)
    target = g.part(node, g.LEFT)
    before = t.scope.names.copy()
    assign(t, target, element_of(t, target, collection), quietly=True)
    _loop(t, node, collection, before)


@executes("while_statement")
def _while(t: Tracer, node: Node) -> None:
    _forget_assigned(t, node)
    _loop(t, node, t.evaluate(g.part(node, g.CONDITION)), t.scope.names.copy())


def _forget_assigned(t: Tracer, loop: Node) -> None:
    """On its second round, a loop sees what it assigned on its first."""
    names = t.scope.names
    for found in _ASSIGNED.findall(t.data, loop.start_byte, loop.end_byte):
        name = (found[0] or found[1]).decode()
        if name in names and names[name].origin == "literal":
            names[name] = changed(names[name], name)


def _loop(t: Tracer, node: Node, subject: Value, before: Names) -> None:
    body = g.part(node, g.BODY)
    context = t.guard(t.new_guard("loop", node, subject))
    block(t, body)
    t.context, t.ended = context, None
    merge(t, [t.scope.names, before])
    otherwise = node.named_children[-1]
    if otherwise.kind_id != _ELSE:
        return
    if b"break" not in t.code(body):
        block(t, g.part(otherwise, g.BODY))
        return
    exhausted = t.unknown(otherwise, "else")
    source = context.frame.source
    arms = _Arms(t)
    taken = (Guard("branch", source, otherwise, exhausted), arms.arm(g.part(otherwise, g.BODY)))
    fork(t, [taken, (Guard("branch", source, node, exhausted, True, False), arms.arm(None))])
    arms.merge()


@executes("break_statement continue_statement")
def _next(t: Tracer, node: Node) -> None:
    t.ended = "next"


@executes("try_statement")
def _try(t: Tracer, node: Node) -> None:
    clauses = node.named_children
    handlers = [clause for clause in clauses if clause.kind_id == _EXCEPT]
    otherwise = next((g.part(one, g.BODY) for one in clauses if one.kind_id == _ELSE), None)
    body = partial(_attempt, t, node, handlers, otherwise)
    if not handlers:
        body = partial(block, t, g.part(node, g.BODY))
    last = g.operands(node)[-1]
    if last.kind_id == _FINALLY:
        with_finally(t, body, last, partial(block, t, g.operands(last)[-1]))
    else:
        body()


def _attempt(t: Tracer, node: Node, clauses: list[Node], otherwise: Node | None) -> None:
    before = t.scope.names.copy()
    outcomes: list[Names] = []
    reached: Names = {}

    def finish(statements: Node | None) -> None:
        if statements is not None:
            block(t, statements)
        if t.ended is None:
            outcomes.append(t.scope.names)

    def body() -> None:
        block(t, g.part(node, g.BODY))
        reached.update(t.scope.names)

    def handler(clause: Node) -> tuple[Catch, Run]:
        *caught, statements = g.operands(clause)
        types, _, variable = t.text(caught[0]).partition(" as ") if caught else ("", "", "")

        def run() -> None:
            merge(t, [reached.copy(), before])
            if variable:
                error = Value("unknown", "production", caught[0], t.context, "exception")
                t.scope.names[variable.strip()] = error
            finish(statements)

        names = tuple(re.findall(r"\w+\b(?!\.)", types))
        catches = failures_caught(names or ["BaseException"])
        return Catch("handler", t.context.frame, clause, names, catches, variable.strip()), run

    attempt(t, node, body, [handler(clause) for clause in clauses], partial(finish, otherwise))
    merge(t, outcomes or [before])


def failures_caught(names: Sequence[str]) -> frozenset[Failure]:
    """Returns the failures of checks that these exception types cover."""
    return frozenset(failure for name in names for failure in _CATCHES.get(name, ()))


def caught_names(types: Sequence[Value]) -> tuple[str, ...]:
    """The names of exception types, which may be in tuples."""
    flat = [item for one in types for item in (one.args if one.form == "list" else (one,))]
    return tuple(
        last_name(item) for item in flat if item.form in ("constant", "class", "attribute")
    )
