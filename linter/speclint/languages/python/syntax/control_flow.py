"""Branches, loops and `try`."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from speclint.interpret.recorder import Handler, Run, merged_origin
from speclint.languages.python.scopes import Function, last_name
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.callbacks import call_back, change_touched
from speclint.languages.python.syntax.functions import block
from speclint.languages.python.syntax.targets import assign
from speclint.languages.python.tracer import Tracer, changed, executes
from speclint.model.context import Guard
from speclint.model.steps import Assertion
from speclint.model.values import Value

Names = dict[str, Value]
CATCHES_FAILURES = frozenset({"AssertionError", "Exception", "BaseException", "failureException"})

_ELIF, _ELSE = g.kind("elif_clause"), g.kind("else_clause")
_EXCEPT, _FINALLY = g.kind("except_clause"), g.kind("finally_clause")
_CASE = g.kind("case_clause")
_ASSIGNED = re.compile(rb"(\w++)(?:, *[\w, ]+)? *(?:[-+*/|&:]|//)?=(?!=)|, *(\w++) *=(?!=)")
_IGNORING_STATEMENT = re.compile(
    rb"pass|\.\.\.|return(?: False| None)?"
    rb"|(?:print|(?:\w+\.)*_?(?:log\w*|LOG\w*|traceback)\.\w+)\(.*\)",
    re.DOTALL,
)
_CHECKING_NAME = re.compile(r"assert|check|verify|expect")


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
    t.fork([*[(guard, arms.arm(body)) for guard, body in cases], final])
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
    t.fork(cases)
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
    t.fork([taken, (Guard("branch", source, node, exhausted, True, False), arms.arm(None))])
    arms.merge()


@executes("break_statement continue_statement")
def _next(t: Tracer, node: Node) -> None:
    t.ended = "next"


@executes("try_statement")
def _try(t: Tracer, node: Node) -> None:
    clauses = node.named_children
    handlers = [clause for clause in clauses if clause.kind_id == _EXCEPT]
    otherwise = next((g.part(one, g.BODY) for one in clauses if one.kind_id == _ELSE), None)
    if handlers:
        _attempt(t, node, handlers, otherwise)
    else:
        block(t, g.part(node, g.BODY))
    for clause in clauses:
        if clause.kind_id == _FINALLY:
            ended, t.ended = t.ended, None
            block(t, g.operands(clause)[-1])
            t.ended = t.ended or ended


def _attempt(t: Tracer, node: Node, clauses: list[Node], otherwise: Node | None) -> None:
    before = t.scope.names.copy()
    outcomes: list[Names] = []
    protected: list[Assertion] = []
    reached: Names = {}

    def body() -> None:
        start = len(t.trace.assertions)
        block(t, g.part(node, g.BODY))
        protected.extend(t.trace.assertions[start:])
        if otherwise is not None and t.ended is None:
            block(t, otherwise)
        reached.update(t.scope.names)
        if t.ended is None:
            outcomes.append(t.scope.names)

    def handler(clause: Node) -> Handler:
        def run() -> None:
            merge(t, [reached.copy(), before])
            *caught, statements = g.operands(clause)
            if caught and caught[0].kind_id == g.AS_PATTERN:
                error = Value("unknown", "production", caught[0], t.context, "exception")
                assign(t, g.operands(caught[0])[-1], error, quietly=True)
            block(t, statements)
            if t.ended is None:
                outcomes.append(t.scope.names)

        return Handler(clause, run, False)

    is_retry = t.is_behind("loop") and re.search(rb"\b(?:break|return)\b", t.code(node))
    t.attempt(node, body, [handler(clause) for clause in clauses])
    merge(t, outcomes or [before])
    if protected and not is_retry and not (otherwise and _reacts(t, otherwise)):
        _kill_swallowed(t, clauses, protected)


def _kill_swallowed(t: Tracer, clauses: list[Node], protected: list[Assertion]) -> None:
    for clause in clauses:
        *caught, statements = g.operands(clause)
        names = set(re.findall(r"\w+", t.text(caught[0]).split(" as ")[0])) if caught else None
        if names is None or names & CATCHES_FAILURES:
            if not _reacts(t, statements):
                swallow(t, clause, names or {"BaseException"}, protected)
            return


def _reacts(t: Tracer, statements: Node) -> bool:
    """Whether a handler does more than note the error and carry on."""
    for statement in g.operands(statements):
        code = t.code(statement)
        if not _IGNORING_STATEMENT.fullmatch(code):
            return True
        if code.startswith(b"return") and t.context.frame.kind != "body":
            return True
    return False


def swallow(t: Tracer, at: Node, caught: set[str], protected: Sequence[Assertion]) -> None:
    cause = t.span(at).first_line()
    depth = len(t.context.guards)
    for assertion in protected:
        # pytest's own failures derive from BaseException.
        if assertion.matcher.startswith(("pytest.", "raises", "warns")):
            if "BaseException" not in caught:
                continue
        elif assertion.kind == "other" and not assertion.matcher.startswith("assert"):
            continue
        frames = assertion.frame.chain()
        helpers = frames[: frames.index(t.context.frame)] if t.context.frame in frames else frames
        # Set-up that is allowed to fail may well assert on its way.
        is_meant = not helpers or "AssertionError" in caught
        is_meant = is_meant or _CHECKING_NAME.search(helpers[-1].name) is not None
        if is_meant and not any(one.kind == "callback" for one in assertion.guards[depth:]):
            t.kill(assertion, "swallowed", cause)


def caught_names(types: Sequence[Value]) -> set[str]:
    """The names of exception types, which may be in tuples."""
    flat = [item for one in types for item in (one.args if one.form == "list" else (one,))]
    return {last_name(one) for one in flat}
