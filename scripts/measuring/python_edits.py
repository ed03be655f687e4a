"""Faults and harmless edits for pytest and unittest."""

import re
from collections.abc import Iterator
from itertools import takewhile

from tree_sitter import Node

from measuring.trees import (
    Case,
    Edit,
    Editor,
    above,
    after,
    arguments,
    before,
    below,
    field,
    helper_call,
    indent,
    is_field,
    replace,
    split_arguments,
    text,
)

_SKIPPED = re.compile(r"skip|xfail", re.IGNORECASE)
_MAY_ASSERT = re.compile(r"assert|raises|warns|fail|check|verify")
_READS_ITS_SCOPE = re.compile(r"\b(locals|vars|eval|exec|global|nonlocal|super)\b|\b__\w*[a-z]\b")
_LITERALS = ("integer", "float", "string", "true", "false")
_SCOPES = ("function_definition", "class_definition", "lambda")


def find_cases(path: str, root: Node, columns: frozenset[str]) -> Iterator[Case]:
    for node in below(root, "function_definition"):
        body = node.child_by_field_name("body")
        if body is None or not field(node, "name").startswith("test"):
            continue
        owners = [owner for owner in above(node) if owner.type in _SCOPES]
        marks = [
            child for outer in above(node) for child in outer.children if child.type == "decorator"
        ]
        is_skipped = any(_SKIPPED.search(text(part)) for part in (node, *marks))
        is_fixture = any("fixture" in text(mark) for mark in marks)
        if len(owners) < 2 and all(map(_is_test_class, owners)) and not (is_skipped or is_fixture):
            yield Case(path, "pytest", node, body, columns)


def _is_test_class(node: Node) -> bool:
    return field(node, "name").startswith("Test") or "TestCase" in field(node, "superclasses")


def _is_assertion(node: Node) -> bool:
    return node.type == "assert_statement" or text(node).startswith("self.assert")


def _comparisons(case: Case) -> Iterator[tuple[Node, Node, Node]]:
    """Each assertion of equality, with its two sides."""
    for statement in filter(_is_assertion, case.statements):
        check = statement.named_children[0]
        if check.type == "comparison_operator" and text(check.children[1]) == "==":
            sides = check.named_children
        else:
            sides = arguments(check) if field(check, "function") == "self.assertEqual" else []
        if len(sides) == 2:
            yield statement, sides[0], sides[1]


def _nested(statements: list[Node], header: str) -> list[Edit]:
    """Puts statements under a header. Lines that go on inside brackets may stay as they are."""
    opening = before(statements[0], f"{header}\n{indent(statements[0])}")
    return [opening, *(before(statement, "    ") for statement in statements)]


def drop_check(case: Case) -> list[Edit]:
    for statement, left, right in _comparisons(case):
        if statement.start_point.row == statement.end_point.row:
            return [replace(statement, f"{text(left)} == {text(right)}")]
    return []


def stub_subject(case: Case) -> list[Edit]:
    for statement, actual, expected in _comparisons(case):
        called = re.fullmatch(r"((?:self\.)?\w+)\.(\w+)", field(actual, "function"))
        if called and called[1] != "self" and expected.type in _LITERALS:
            patch = f"patch.object({called[1]}, {called[2]!r}, return_value={text(expected)})"
            header = f"import unittest.mock\n{indent(statement)}with unittest.mock.{patch}:"
            return _nested([statement], header)
    return []


def move_into_rescue(case: Case) -> list[Edit]:
    checks = list(takewhile(_is_assertion, reversed(case.statements)))[::-1]
    actions = case.statements[: -len(checks)]
    if not actions or any(_MAY_ASSERT.search(text(action)) for action in actions):
        return []
    if actions[-1].type != "expression_statement" or not below(actions[-1], "call"):
        return []
    return [*_nested(actions[-1:], "try:"), *_nested(checks, "except Exception:")]


def swallow_failure(case: Case) -> list[Edit]:
    for statement, _, _ in _comparisons(case):
        handler = f"\n{indent(statement)}except Exception:\n{indent(statement)}    pass"
        return [*_nested([statement], "try:"), after(statement, handler)]
    return []


def copy_test(case: Case) -> list[Edit]:
    """The copy goes first, so the finding is due on the original."""
    if not any(map(_is_assertion, case.statements)):
        return []
    parent = case.node.parent
    whole = parent if parent and parent.type == "decorated_definition" else case.node
    copy = text(whole).replace(
        f"def {field(case.node, 'name')}", f"def test_one_more_case_{case.line}", 1
    )
    return [before(whole, f"{copy}\n\n{indent(whole)}")]


def _variables(node: Node) -> list[Node]:
    names = below(node, "identifier")
    return [name for name in names if not is_field(name, "attribute") and not _is_keyword(name)]


def _is_keyword(name: Node) -> bool:
    return is_field(name, "name") and next(above(name)).type == "keyword_argument"


def rename_locals(case: Case) -> list[Edit]:
    if _READS_ITS_SCOPE.search(text(case.body)):
        return []
    # In these a name may be a field, a keyword or a forward reference as well.
    kinds = ("class_definition", "parameters", "lambda_parameters", "string", "dotted_name")
    taken = set(re.findall(r"\w+", " ".join(map(text, below(case.node, *kinds)))))
    assigned = [field(statement.children[0], "left") for statement in case.statements]
    names = [name for name in assigned if name.isidentifier() and name[0] != "_"]
    numbers = {name: number for number, name in enumerate(names) if name not in taken}
    uses = [use for use in _variables(case.body) if text(use) in numbers]
    return [replace(use, f"local{numbers[text(use)]}") for use in uses]


def reformat(case: Case) -> list[Edit]:
    last = case.statements[-1]
    if last.start_point.row == case.node.start_point.row:
        return []
    return [before(last, f"# A remark.\n\n{indent(last)}"), *split_arguments(case)]


def extract_helper(case: Case) -> list[Edit]:
    last = case.statements[-1]
    if not _is_assertion(last) or _READS_ITS_SCOPE.search(text(last)):
        return []
    if below(last, "await", "for_in_clause", "lambda", "named_expression"):
        return []
    # Whatever the test has named before is passed on, be it local or not.
    earlier = {text(use) for use in _variables(case.node) if use.end_byte <= last.start_byte}
    call = helper_call(last, earlier & set(map(text, _variables(last))))
    *_, module = above(case.node)
    return [replace(last, call), after(module, f"\n\ndef {call}:\n    {text(last)}\n")]


EDITORS: dict[str, Editor] = {
    "drop-check": drop_check,
    "stub-subject": stub_subject,
    "move-into-rescue": move_into_rescue,
    "swallow-failure": swallow_failure,
    "copy-test": copy_test,
    "rename-locals": rename_locals,
    "reformat": reformat,
    "extract-helper": extract_helper,
}
