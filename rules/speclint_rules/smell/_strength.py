"""Tells checks that most wrong answers would pass from those that pin a value."""

import re

from speclint import Assertion, Call, Test, Value

from ._steps import is_literal, label, plain, short_name
from ._words import phrase, says, words

_SIZES = ("len", "size", "length", "count")
_BOOLEAN_WORD = (
    r"is\w*|are|was|has\w*|have|can|should|must|not|no|any|all|bool|ok|valid\w*|verify|check|"
    r"save|ready|update|destroy|delete|equals?|eq|same|contains?|exists?|match(?:es)?|allows?|"
    r"supports?|success|flag|debug|\w+(?:ed|able|ible|ive|ing|ent|less|ful|swith)"
)
_GENERATED = (
    r"ids?|uuid|guid|pk|token|secret|key|nonce|salt|digest|hash|checksum|signature|password|jti|"
    r"etag|code|slug|cookie|at|on|now|time|date|duration|elapsed|version|random|pid|port"
)
_CLAIMS_PRESENCE = (
    r"presen\w+|exists?|existence|(?:not|non) (?:be )?(?:nil|none|null|empty|blank)|truthy|"
    r"generat\w+|defin\w+|available|has|have|provides?|exposes?|responds?|is set|assigns?|"
    r"populat\w+|something|any|some|not (?:raise|fail|crash|error)|without \w+|smoke|"
    r"instance|importable|hashable|callable|works?"
)
_CLAIMS_TYPE = r"types?|typed|class|instances?|subclass\w*|inherit\w*|kind|is an?|cast\w*|coerc\w+"
_CHOICES = r"union|polymorphic|factory|discriminat\w+"
_SYNONYMS = {
    "str": "string text", "int": "integer number", "integer": "number", "dict": "dictionary hash",
    "bool": "boolean", "array": "list", "list": "array", "float": "number", "numeric": "number",
}  # fmt: skip


def weakness(check: Assertion) -> str:
    """What little a check says of its value, or nothing if it says more."""
    kind = check.kind
    if kind in ("identity", "equality"):
        is_nil = check.negated and check.expected and is_literal(check.expected[0], None)
        return "is there" if is_nil else ""
    if check.negated or check.actual is None:
        return ""
    if kind == "ordering":
        counts = check.actual.name in _SIZES and check.expected
        bound = {">": 0, ">=": 1}.get(check.matcher)
        empty = counts and bound is not None and is_literal(check.expected[0], bound)
        return "is not empty" if empty else ""
    if kind == "truthiness":
        return "" if is_boolean(plain(check.actual)) else "is truthy"
    return {"presence": "is not empty", "type": "has a type"}.get(kind, "")


def is_boolean(value: Value) -> bool:
    if value.form not in ("call", "attribute") or value.name.endswith(("?", "!")):
        return True
    return says(phrase(label(value)), _BOOLEAN_WORD)


def excuse(test: Test, check: Assertion) -> str:
    """Why a weak check is the right one here, or nothing."""
    actual = plain(check.actual) if check.actual else None
    title = phrase(test.title)
    if actual is None or not title:
        return "the one-line check is itself the claim"
    if check.kind == "type":
        if reason := _type_is_the_point(test, check, title):
            return reason
    elif any(_is_exact_lookup(test, one) for one in (actual, *actual.args[:1], *actual.chain())):
        return "an exact look-up or a pattern already pins the value"
    elif check.kind == "truthiness" and says(title, r"true|succe\w+|accept\w*|allow\w*|valid|ok"):
        return "the title says that the value is a yes"
    elif says(title, _CLAIMS_PRESENCE):
        return "the title claims no more than presence"
    last = " ".join(words(label(actual))[-1:])
    if says(last, _GENERATED) or (last == "timestamp" and not says(title, r"pars\w+|maps?|reads?")):
        return "a generated value cannot be stated exactly"
    return ""


def _is_read_from_an_object(value: Value) -> bool:
    is_read = isinstance(value, Call) and value.callee == "production" and value.in_body
    return is_read and value.receiver is not None and value.receiver.form != "constant"


def builds_its_own_type(check: Assertion) -> bool:
    """`isinstance(C(), C)`, or `expect(C.new).to be_a(C)`."""
    made = check.actual
    if check.kind != "type" or not isinstance(made, Call) or len(check.expected) != 1:
        return False
    if any(_is_read_from_an_object(one) for one in made.args):
        return False  # the constructor is there to vet it
    wanted = check.expected[0]
    maker = made.receiver
    if wanted.form == "attribute":
        return (made.name, maker) == (wanted.name, wanted.receiver)
    if wanted.form not in ("constant", "class") or made.stub or not wanted.name:
        return False
    is_ruby = made.span.path.endswith(".rb")  # in Python, `new` is a method like any other
    if maker is not None and (made.name in ("__call__", "()") or (made.name == "new" and is_ruby)):
        return maker is wanted or (maker.form, maker.name) == (wanted.form, wanted.name)
    if maker is None or maker is wanted:  # Ruby's `Array(x)` converts
        return made.name == wanted.name and not is_ruby
    return f"{maker.name}.{made.name}" == wanted.name


def matches_anything(pattern: str) -> bool:
    """Whether one of several alternatives at the top of a regular expression is empty or `.*`."""
    if "|" not in pattern:
        return False
    bare = re.sub(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]", "x", pattern, flags=re.DOTALL)
    if whole := re.fullmatch(r"\((?:\?:)?([^()]*)\)", bare):
        bare = whole[1]
    while (flatter := re.sub(r"\([^()]*\)", "x", bare)) != bare:
        bare = flatter
    return "|" in bare and any(re.fullmatch(r"\^|\$|(?:\.\*\??)?", one) for one in bare.split("|"))


def _is_exact_lookup(test: Test, value: Value) -> bool:
    is_finder = value.name in test.file.vocabulary["exact-finders"] or "find_by" in value.name
    return is_finder or value.form == "comprehension" or value.name in ("errors", "next")


def _type_is_the_point(test: Test, check: Assertion, title: str) -> str:
    types = [part for one in check.expected for part in (one, *one.args)]
    names = {word for one in types for word in (short_name(one).lower(), *words(one.name)[-1:])}
    names.update(word for name in tuple(names) for word in _SYNONYMS.get(name, "").split())
    told = set(words(test.title))
    if says(title, _CLAIMS_TYPE) or names & {*told, *(word.removesuffix("s") for word in told)}:
        return "the type is what the title claims"
    if any(one.form in ("parameter", "double", "element") for one in types):
        return "which class was chosen is the behaviour"
    kinds = {one.expected[0].name for one in test.assertions if one.kind == "type" and one.expected}
    same_place = len({label(one.actual) for one in test.assertions if one.actual}) == 1
    is_local = any(one.form == "class" for one in types)
    offers_a_choice = is_local and re.search(r" \| [A-Z]|Union\[", test.span.text)
    if offers_a_choice or (len(kinds) > 1 and same_place) or says(phrase(test.name), _CHOICES):
        return "which member of a union was chosen is the behaviour"
    return ""
