"""Testing Library's queries and waits, the DOM's look-ups, and Playwright's locators."""

import re

from tree_sitter import Node

from speclint.languages.javascript.libraries.checks import opaque_check
from speclint.languages.javascript.scopes import Arguments, Function, Reference
from speclint.languages.javascript.syntax.functions import run
from speclint.languages.javascript.syntax.nodes import part
from speclint.languages.javascript.tracer import Pending, Tracer
from speclint.model.values import Call, Value

WAITING = frozenset({"waitFor", "waitForElementToBeRemoved"})
ALWAYS_AN_OBJECT = frozenset({"nil", "null", "falsy"})

_SUBJECTS = (
    "Text Role TestId LabelText Label PlaceholderText Placeholder AltText Title DisplayValue"
)
# For each query, its verb and whether it gives a list.
_QUERIES = {
    f"{verb}{amount}By{subject}": (verb, bool(amount))
    for verb in ("get", "find", "query")
    for amount in ("", "All")
    for subject in _SUBJECTS.split()
}
_NULL_IF_MISSING = frozenset({"querySelector", "getElementById", "getAttribute", "closest"})
_NARROWING = frozenset({"first", "last", "nth", "filter"})
_STATES = frozenset("isVisible isHidden isChecked isEnabled isDisabled isEditable".split())
DESCRIBED = frozenset({*_QUERIES, *_NULL_IF_MISSING, *_NARROWING, "locator", "querySelectorAll"})
_DOM = re.compile(rb"testing-library|\bscreen\.|\bdocument\.|\bcontainer\.|\brender\w*\(")
_WAITS_FOR_A_THROW = re.compile(r"@testing-library/(?!react-hooks)|vi$")


def wait(t: Tracer, node: Node, name: str, owner: Value | None, args: Arguments) -> Value | None:
    """Returns the promise of a `waitFor` that calls its function until that does not throw."""
    if owner is None or not args or not _WAITS_FOR_A_THROW.match(owner.name):
        return None
    start, function, context, ended = t.order, args[0], t.context, t.ended
    result = run(t, node, function, ()) if isinstance(function, Function) else function
    t.context, t.ended = context, ended
    if name == "waitFor" and isinstance(function, Function) and _is_ignored(node, function, result):
        t.dead(part(function.node, "body"), "discarded", result)
        return t.unknown(node)
    t.drop_unfinished(result)
    call = t.record(node, name, None, (), "production")
    if not t.has_checked_since(start):
        opaque_check(t, node, name, call)
    return t.pending(node, call, start, "watch")


def _is_ignored(node: Node, function: Function, result: Value) -> bool:
    """Returns whether the test ends by waiting for a condition, which `waitFor` never looks at."""
    statement = node.parent.parent if node.parent else None
    if statement is None or statement.type != "expression_statement":
        return False
    is_condition = result.form == "operator" and result.name in ("==", "!=", "<", ">", "<=", ">=")
    is_query = _QUERIES.get(result.name, ("",))[0] == "query"
    is_last = statement.next_named_sibling is None and function.frame.kind == "body"
    is_written_out = result.at == part(function.node, "body") and "getBy" not in result.span.text
    return (is_condition or is_query) and is_last and is_written_out


def describe(t: Tracer, node: Node, call: Call) -> Value:
    """Adds what is known of a query or a locator. Returns it, or a promise of it."""
    name = call.name
    verb, is_list = _QUERIES.get(name, ("", False))
    excluded: frozenset[str] = frozenset()
    if t.runner == "playwright" or _is_on_a_page(call):
        if name == "locator" or verb == "get" or (name in _NARROWING and is_locator(call.receiver)):
            excluded = ALWAYS_AN_OBJECT
    elif name != "querySelector" and not t.env.module.parsed.holds(t.env.module.parsed.root, _DOM):
        return call  # a namesake, such as `users.findByRole`
    elif verb in ("get", "find"):
        if call.phase != "setup":
            opaque_check(t, node, name, call)
        promise = t.pending(node, call, call.order, "watch") if verb == "find" else call
        if isinstance(promise, Pending):
            promise.name, promise.never_gives = name, ALWAYS_AN_OBJECT
        return promise
    elif is_list or name == "querySelectorAll":
        excluded = ALWAYS_AN_OBJECT
    elif verb or name in _NULL_IF_MISSING:
        excluded = frozenset({"nil"})
    if excluded and "?." not in t.text(node):
        call.never_gives = excluded
    return call


def _is_on_a_page(call: Call) -> bool:
    """Returns whether it starts from the `page` of Vitest's browser mode, or of Playwright."""
    return any(link.name.rpartition(".")[2] == "page" for link in call.chain())


def is_locator(value: Value | None) -> bool:
    is_an_object = isinstance(value, Call) and value.never_gives is ALWAYS_AN_OBJECT
    return is_an_object and not isinstance(value, Pending)


def throws_if_missing(value: Value) -> bool:
    return _QUERIES.get(value.name, ("",))[0] in ("get", "find") and not is_locator(value)


def is_page_question(value: Value) -> bool:
    """Returns whether a call only answers how the page stands, and throws for no answer."""
    owner = value.receiver
    if not isinstance(value, Call) or owner is None:
        return False
    if value.name in _STATES:
        return is_locator(owner) or (owner.name == "page" and not isinstance(owner, Reference))
    return _QUERIES.get(value.name, ("",))[0] == "query" and bool(value.never_gives)
