"""Chai's words, with those of sinon-chai and chai-as-promised."""

from tree_sitter import Node

from speclint.languages.javascript.libraries.checks import Signature, table
from speclint.languages.javascript.libraries.matchers import OTHER
from speclint.languages.javascript.tracer import Tracer

# They only link a chain, or set a flag for the assertion that follows.
LINKS = frozenset(
    """to be been is that which and has have with at of same but does still also deep nested
    ordered any all own itself always should""".split()
)
# They assert when they are read.
PROPERTIES = table(
    ("ok", Signature("truthiness", operands=0)),
    ("true", Signature("identity", False, 0, "true")),
    ("false", Signature("identity", False, 0, "false")),
    ("null", Signature("identity", False, 0, "null")),
    ("undefined", Signature("identity", False, 0, "undefined")),
    ("exist exists", Signature("identity", True, 0, "undefined null")),
    ("empty", Signature("presence", True, 0)),
    ("called calledOnce calledTwice calledThrice", Signature("interaction")),
    ("rejected", Signature("raises", operands=0)),
    ("fulfilled", Signature("raises", True, 0)),
)
# They assert only when they are called.
METHODS = table(
    ("equal equals eq", Signature("identity")),
    ("eql eqls closeTo approximately", Signature("equality")),
    ("a an instanceof instanceOf", Signature("type")),
    ("include includes contain contains string", Signature("containment")),
    ("length lengthOf", Signature("equality", implied="length")),
    ("match matches", Signature("pattern")),
    ("above gt greaterThan", Signature("ordering", implied=">")),
    ("least gte greaterThanOrEqual", Signature("ordering", implied=">=")),
    ("below lt lessThan", Signature("ordering", implied="<")),
    ("most lte lessThanOrEqual", Signature("ordering", implied="<=")),
    ("throw throws Throw rejectedWith", Signature("raises", operands=2)),
    (
        """callCount calledWith calledWithExactly calledWithMatch calledOnceWith calledOn
        calledOnceWithExactly""",
        Signature("interaction"),
    ),
    ("property ownProperty keys key members oneOf within satisfy respondTo become", OTHER),
)
PROMISED = frozenset({"eventually", "rejected", "rejectedWith", "fulfilled", "become"})
# After one of these, the chain goes on about another value.
REDIRECTING = frozenset({"property", "ownProperty", "throw", "throws", "rejected", "rejectedWith"})
# What people take for assertions. Before version 4, Chai lets any unknown property pass.
IMAGINED = frozenset({"defined", "truthy", "falsy", "falsey", "present", "nil"})


def ignores_unknown_properties(t: Tracer) -> bool:
    version = t.project.suite.packages.get("chai", "").lstrip("^~= ")
    return version.startswith(("0.", "1.", "2.", "3."))


def begins_should(t: Tracer, node: Node) -> bool:
    """Returns whether a member `should` starts a chain, and is no field or method of that name."""
    rest = t.env.source.data[node.end_byte : node.end_byte + 80].lstrip()
    word = rest[1:].replace(b"(", b".").partition(b".")[0].strip().decode(errors="replace")
    is_word = word in LINKS or word in METHODS or word in ("not", "eventually")
    return rest.startswith(b".") and is_word
