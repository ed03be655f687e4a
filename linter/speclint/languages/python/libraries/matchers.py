"""Calls that assert: unittest's methods, mocks' and those of other libraries."""

import re

from tree_sitter import Node

from speclint.interpret.values import Keywords
from speclint.languages.python.libraries.assertions import check, compare
from speclint.languages.python.libraries.dead_checks import (
    is_uncalled_assertion,
    report_uncalled,
)
from speclint.languages.python.libraries.expectations import WATCHING, expect
from speclint.languages.python.libraries.slips import MOCK_ASSERTIONS
from speclint.languages.python.scopes import Reference, TestSelf
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.literals import pattern
from speclint.languages.python.tracer import PythonTracer
from speclint.model.steps import Assertion, MatcherKind
from speclint.model.values import Call, Value

# Keys are in lower case, without `assert` or underscores: `assertNotIn` is `assert_not_in`.
_SIGNS = {
    **dict.fromkeys(
        """equal equals eq dictequal listequal tupleequal setequal sequenceequal multilineequal
        countequal itemsequal almostequal almostequals arrayequal arrayalmostequal allclose close
        approxequal frameequal seriesequal indexequal numpyarrayequal identical stringequal
        jsonequal htmlequal xmlequal urlequal querysetequal extensionarrayequal""".split(),
        "==",
    ),
    **dict.fromkeys("notequal notequals notalmostequal notalmostequals".split(), "!="),
    "is": "is",
    "isnot": "is not",
    "in": "in",
    "notin": "not in",
    "arrayless": "<",
    "less": "<",
    "lessequal": "<=",
    "greater": ">",
    "greaterequal": ">=",
}
_BINARY: dict[str, tuple[MatcherKind, bool]] = {
    "isinstance": ("type", False),
    "notisinstance": ("type", True),
    "issubclass": ("type", False),
    "notissubclass": ("type", True),
    "hasattr": ("shape", False),
    "nothasattr": ("shape", True),
    "regex": ("pattern", False),
    "regexpmatches": ("pattern", False),
    "notregex": ("pattern", True),
    "notregexpmatches": ("pattern", True),
    "contains": ("containment", False),
    "notcontains": ("containment", True),
    "startswith": ("containment", False),
    "endswith": ("containment", False),
    "notstartswith": ("containment", True),
    "notendswith": ("containment", True),
}
_TRUTHS = {"true": False, "": False, "ok": False, "false": True}
_OLD_NAMES = {
    "failUnless": "assertTrue",
    "failIf": "assertFalse",
    "failUnlessEqual": "assertEqual",
    "failIfEqual": "assertNotEqual",
    "failUnlessRaises": "assertRaises",
}
_NOT_CHECKS = frozenset({"assert_type", "assert_never"})
_ASSERTING_NAME = re.compile(r"_*assert(?!ion|ed|s\b)")
_FLUENT = re.compile(r"(?:not_)?to_|is_|has_|does_not_|contains|starts_with|ends_with|matches")
_SUBJECT_MAKERS = ("expect", "assert_that")


def is_assertion(t: PythonTracer, name: str, receiver: Value | None) -> bool:
    if "assert" in name:
        return _ASSERTING_NAME.match(name) is not None and name not in _NOT_CHECKS
    if receiver is not None and receiver.form == "call" and receiver.name in _SUBJECT_MAKERS:
        return _FLUENT.match(name) is not None
    if name in t.asserting or _is_from_testing(name, receiver):
        return True
    return name in _OLD_NAMES and isinstance(receiver, TestSelf)


def _is_from_testing(name: str, module: Value | None) -> bool:
    """Returns whether it is a check of a library's `testing` package, such as `is_true`."""
    if not (name.startswith(("is_", "eq_")) or name.endswith("_")) or name.startswith("_"):
        return False
    return isinstance(module, Reference) and "testing" in module.name.split(".")


def assert_with(
    t: PythonTracer,
    node: Node,
    name: str,
    receiver: Value | None,
    args: tuple[Value, ...],
    keywords: Keywords,
) -> Value:
    """Records the check that a call makes, and gives what the call returns."""
    matcher = t.matcher(node, name, receiver, args, keywords)
    key = _OLD_NAMES.get(name, name).lower().replace("_", "").removeprefix("assert")
    if receiver is not None and name in MOCK_ASSERTIONS:
        made = [
            t.assertion(node, "interaction", name, receiver, args, name.startswith("assert_not"))
        ]
        made[0].actual_at = g.part(g.part(node, g.CALLEE), g.OBJECT)
    elif key in WATCHING or _opens_a_block(node):
        return expect(t, matcher, key)
    else:
        made = _made(t, node, matcher, key)
    for assertion in made:
        assertion.chain = (matcher,)
        assertion.message = keywords.get("msg") or keywords.get("err_msg") or assertion.message
    if made and made[0].kind == "failure":
        t.ended = "raise"
    return matcher


def _opens_a_block(node: Node) -> bool:
    parent = node.parent
    return parent is not None and parent.type in ("with_item", "as_pattern")


def _made(t: PythonTracer, node: Node, matcher: Call, key: str) -> list[Assertion]:
    name, args, receiver = matcher.name, matcher.args, matcher.receiver
    listed = g.part(node, g.ARGUMENTS)
    nodes = [listed] if listed.kind_id == g.GENERATOR else g.operands(listed)
    is_plain = not any(arg.name == "splat" for arg in args[:2]) and not _has_its_own(receiver, key)
    made: list[Assertion]
    if is_plain and args and key in _TRUTHS:
        if is_uncalled_assertion(args[0]):
            report_uncalled(t, node, args[0], fixable=False)
            return []
        made, used = check(t, node, args[0], _TRUTHS[key], nodes[0], name), 1
    elif is_plain and args and key in ("isnone", "isnotnone"):
        sign = "is" if key == "isnone" else "is not"
        made, used = [compare(t, node, sign, args[0], t.nil(node), False, nodes[0], None, name)], 1
    elif is_plain and len(args) > 1 and key in _SIGNS:
        made = [compare(t, node, _SIGNS[key], args[0], args[1], False, nodes[0], nodes[1], name)]
        used = 2 if isinstance(receiver, TestSelf) and "almost" not in key else len(args)
    elif is_plain and len(args) > 1 and key in _BINARY:
        kind, negated = _BINARY[key]
        expected = pattern(args[1]) if kind == "pattern" else args[1]
        made = [t.assertion(node, kind, name, args[0], (expected,), negated, nodes[0])]
        used = len(args)
    else:
        return [_other(t, node, matcher)]
    for assertion in made:
        assertion.message = args[used] if len(args) > used else None
    return made


def _has_its_own(receiver: Value | None, key: str) -> bool:
    """Returns whether it is an object that compares one argument with what it has recorded."""
    is_object = isinstance(receiver, Call) and not receiver.name.endswith("TestCase")
    return is_object and key in _TRUTHS


def _other(t: PythonTracer, node: Node, matcher: Call) -> Assertion:
    """Records and returns a check that is known only by name. It may run production code itself."""
    given = (*matcher.args, *matcher.keywords.values())
    receiver = matcher.receiver
    if receiver is not None and receiver.name in _SUBJECT_MAKERS and receiver.args:
        given = (receiver.args[0], *given)
    elif receiver is not None and receiver.form in ("call", "attribute", "element"):
        given = (receiver, *given)
    made = t.assertion(node, "other", matcher.name, given[0] if given else None, given[1:])
    made.failure = "assertion" if "assert" in matcher.name else "error"
    return made
