"""Faults and harmless edits for RSpec and Minitest."""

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

_SKIPPED = re.compile(r"\b(skip|pending|xdescribe|xcontext|if:|unless:)")
_MAY_ASSERT = re.compile(r"expect|assert|refute|should|must_|wont_|verify|flunk")
_WRITING_REQUEST = re.compile(r"(post|put|patch|delete)\b")
_REQUEST_TEST = re.compile(r"(^|/)(spec/requests|test/controllers|test/integration)/")
_LITERALS = ("integer", "float", "string", "simple_symbol", "true", "false", "nil")
_VARIABLES = ("identifier", "instance_variable")


def find_cases(path: str, root: Node, columns: frozenset[str]) -> Iterator[Case]:
    framework = "rspec" if path.endswith("_spec.rb") else "minitest"
    for node in below(root, "call", "method"):
        block = node.child_by_field_name("block")
        if node.type == "method" and field(node, "name").startswith("test_"):
            block = node
        elif field(node, "method") not in ("it", "specify", "scenario", "test"):
            continue
        body = block.child_by_field_name("body") if block else None
        if body is None or field(node, "receiver") or _SKIPPED.search(text(node)):
            continue
        headers = (field(parent, "method") + field(parent, "arguments") for parent in above(node))
        # A heredoc's text lies outside its statement, so the statement cannot be moved.
        is_plain = not below(node, "heredoc_beginning", "rescue", "ensure")
        if is_plain and not any(map(_SKIPPED.search, headers)):
            yield Case(path, framework, node, body, columns)


def _is_assertion(node: Node) -> bool:
    receiver, method = node.child_by_field_name("receiver"), field(node, "method")
    if receiver is None:
        return method.startswith(("assert", "refute"))
    return method in ("to", "not_to", "to_not") and field(receiver, "method") == "expect"


def _comparisons(case: Case) -> Iterator[tuple[Node, Node, Node]]:
    """Each assertion of equality, with its actual and its expected value."""
    for statement in filter(_is_assertion, case.statements):
        given, receiver = arguments(statement), statement.child_by_field_name("receiver")
        if field(statement, "method") == "assert_equal" and len(given) == 2:
            yield statement, given[1], given[0]
        elif receiver and field(statement, "method") == "to" and len(given) == 1:
            sides = [*arguments(receiver), *arguments(given[0])]
            if field(given[0], "method") in ("eq", "eql") and len(sides) == 2:
                yield statement, sides[0], sides[1]


def drop_check(case: Case) -> list[Edit]:
    if case.framework == "minitest":
        for statement, actual, expected in _comparisons(case):
            if "binary" not in (actual.type, expected.type):
                return [replace(statement, f"{text(actual)} == {text(expected)}")]
    for statement in filter(_is_assertion, case.statements):
        if expectation := field(statement, "receiver"):
            return [replace(statement, expectation)]
    return []


def _is_one_object(name: Node, case: Case) -> bool:
    """A helper method may give another object each time, which a stub would not reach."""
    if name.type != "identifier":
        return name.type in ("instance_variable", "constant")
    *_, file = above(case.node)
    is_memoised = re.search(rf"(let!?|subject)\(:{re.escape(text(name))}\)", text(file))
    return bool(is_memoised) or text(name) in {*_bound(case.node), "subject", "described_class"}


def stub_subject(case: Case) -> list[Edit]:
    for statement, actual, expected in _comparisons(case):
        subject, method = actual.child_by_field_name("receiver"), field(actual, "method")
        if subject and _is_one_object(subject, case) and expected.type in _LITERALS:
            name, value = text(subject), text(expected)
            if case.framework == "rspec":
                stub = f"allow({name}).to receive(:{method}).and_return({value})"
                return [before(statement, f"{stub}\n{indent(statement)}")]
            return [
                before(statement, f"{name}.stub(:{method}, {value}) do\n"),
                after(statement, "\nend"),
            ]
    return []


def move_into_rescue(case: Case) -> list[Edit]:
    checks = list(takewhile(_is_assertion, reversed(case.statements)))
    actions = case.statements[: -len(checks)]
    if not actions or any(_MAY_ASSERT.search(text(action)) for action in actions):
        return []
    return [
        before(actions[-1], "begin\n"),
        before(checks[-1], "rescue StandardError\n"),
        after(checks[0], "\nend"),
    ]


def swallow_failure(case: Case) -> list[Edit]:
    for statement, _, _ in _comparisons(case):
        return [before(statement, "begin\n"), after(statement, "\nrescue Exception\nnil\nend")]
    return []


def copy_test(case: Case) -> list[Edit]:
    """The copy goes first, so the finding is due on the original."""
    if not any(map(_is_assertion, case.statements)):
        return []
    title = case.node.child_by_field_name("name") or next(iter(arguments(case.node)), None)
    if title is None or title.type not in ("identifier", "string"):
        return []
    new_title = (
        f"test_one_more_case_{case.line}"
        if title.type == "identifier"
        else f'"one more case {case.line}"'
    )
    copy = text(case.node).replace(text(title), new_title, 1)
    return [before(case.node, f"{copy}\n{indent(case.node)}")]


def drop_reload(case: Case) -> list[Edit]:
    """Only where the test names the record by the time it writes, and then checks a column."""
    statements = case.statements
    request = next(
        (statement for statement in statements if _WRITING_REQUEST.match(text(statement))), None
    )
    reloads = [call for call in below(case.body, "call") if field(call, "method") == "reload"]
    if request is None or len(reloads) != 1 or not _REQUEST_TEST.search(case.path):
        return []
    [reload] = reloads
    record = field(reload, "receiver")
    named = (
        variable
        for variable in below(case.body, *_VARIABLES)
        if variable.end_byte <= request.end_byte
    )
    if reload.start_byte < request.end_byte or record not in map(text, named):
        return []
    read = re.compile(rf"(?:expect\(|assert\w* (?:.*, )?){record}(?:\.reload)?\.(\w+)")
    later = (statement for statement in statements if statement.end_byte >= reload.end_byte)
    if not any(
        (found := read.match(text(statement))) and found[1] in case.columns for statement in later
    ):
        return []
    return [replace(reload, "" if reload in statements else record)]


def _bound(node: Node) -> set[str]:
    """The local variables that are assigned, or are parameters, anywhere in a tree."""
    lists = below(node, "block_parameters", "left_assignment_list", "exception_variable")
    names = [name for parameters in lists for name in below(parameters, "identifier")]
    names += [name for name in below(node, "identifier") if _is_assigned(name)]
    return set(map(text, names))


def _is_assigned(name: Node) -> bool:
    return name.parent is not None and "assignment" in name.parent.type and is_field(name, "left")


def _captured(case: Case) -> set[str]:
    """The variables of the groups and loops around a test."""
    kinds = ("assignment", "block_parameters", "method_parameters")
    around = [
        child for outer in above(case.node) for child in outer.children if child.type in kinds
    ]
    parts = (statement.child_by_field_name("left") or statement for statement in around)
    return {text(name) for part in parts for name in below(part, "identifier")}


def _variables(node: Node) -> list[Node]:
    return [name for name in below(node, "identifier") if not is_field(name, "method")]


def _has_implicit_reads(node: Node) -> bool:
    shorthand = any(not field(pair, "value") for pair in below(node, "pair"))
    return shorthand or bool(re.search(r"\b(binding|eval)\b", text(node)))


def rename_locals(case: Case) -> list[Edit]:
    if _has_implicit_reads(case.body) or below(case.body, "keyword_parameter", "method"):
        return []
    edits, variables, captured = [], _variables(case.body), _captured(case)
    for number, name in enumerate(dict.fromkeys(map(text, variables))):
        uses = [use for use in variables if text(use) == name]
        # A use before the assignment is a call of a `let`.
        is_local = _is_assigned(uses[0]) and uses[0].parent in case.statements
        if is_local and name not in captured and not name.startswith("_"):
            edits += [replace(use, f"local{number}") for use in uses]
    return edits


def reformat(case: Case) -> list[Edit]:
    # The comment has no words, since words can explain a value, which rightly changes a verdict.
    return [before(case.body, "#\n\n"), *split_arguments(case)]


def extract_helper(case: Case) -> list[Edit]:
    *earlier, last = case.statements or [case.body]
    if not _is_assertion(last) or _has_implicit_reads(last) or _bound(last):
        return []
    known = _captured(case).union(
        *(_bound(statement) for statement in earlier if not below(statement, "block"))
    )
    used = set(map(text, _variables(last)))
    nested = (
        _bound(block) for statement in earlier for block in below(statement, "block", "do_block")
    )
    if used & set().union(*nested, _bound(case.node) - known):
        return []
    call = helper_call(last, used & known)
    return [before(case.node, f"def {call}\n{text(last)}\nend\n"), replace(last, call)]


def swap_blocks(case: Case) -> list[Edit]:
    """`do` and braces bind differently, but only beside arguments that have no parentheses."""
    edits = []
    for block in below(case.node, "block", "do_block"):
        lists = [parent for parent in above(block) if parent.type == "argument_list"]
        lists += filter(None, [block.parent and block.parent.child_by_field_name("arguments")])
        if all(arguments.children[0].type == "(" for arguments in lists):
            opening, closing = (" do ", " end") if block.type == "block" else ("{", "}")
            edits += [replace(block.children[0], opening), replace(block.children[-1], closing)]
    return edits


EDITORS: dict[str, Editor] = {
    "drop-check": drop_check,
    "stub-subject": stub_subject,
    "move-into-rescue": move_into_rescue,
    "swallow-failure": swallow_failure,
    "copy-test": copy_test,
    "drop-reload": drop_reload,
    "rename-locals": rename_locals,
    "reformat": reformat,
    "extract-helper": extract_helper,
    "swap-blocks": swap_blocks,
}
