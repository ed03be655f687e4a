"""What RSpec's matchers check, in the model's terms."""

import re
from dataclasses import dataclass

from speclint.languages.ruby.tracer import RubyTracer
from speclint.model.context import Frame
from speclint.model.steps import MatcherKind
from speclint.model.values import Call, Matcher, Value

_KINDS: dict[MatcherKind, str] = {
    "equality": "eq eql match_array contain_exactly == ===",
    "identity": "equal be_nil",
    "truthiness": "be_truthy be_falsey be_falsy be_true be_false",
    "presence": "be_present be_blank be_empty be_any",
    "type": "be_a be_an be_kind_of be_a_kind_of be_instance_of be_an_instance_of",
    "shape": "have_key respond_to",
    "containment": """include start_with end_with cover have_text have_content have_attributes
        have_no_text have_no_content""",
    "pattern": "match =~",
    "ordering": "be_between be_within < <= > >=",
    "raises": "raise_error raise_exception throw_symbol",
    "change": "change",
    "interaction": """receive receive_messages receive_message_chain have_received have_requested
        have_been_requested have_been_made""",
    "status": "have_http_status",
}
KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names.split()}
_OPPOSITES = frozenset(
    "be_falsey be_falsy be_false be_blank be_empty have_no_text have_no_content".split()
)
_CHECKS_AN_EXIT = re.compile(
    r"rescue SystemExit => (\w+)\s[^\n]*\b\1\.status"
)  # as `exit_with` does
_COMBINERS = {"and": False, "&": False, "or": True, "|": True}


@dataclass(slots=True)
class Check:
    """One matcher of a compound."""

    kind: MatcherKind
    name: str
    expected: tuple[Value, ...]
    negated: bool
    chain: tuple[Call, ...]
    each: bool
    alternative: bool


def checks_of(
    t: RubyTracer, matcher: Value, negated: bool, each: bool = False, alternative: bool = False
) -> list[Check]:
    if not isinstance(matcher, Matcher):
        return [Check("other", matcher.name, (matcher,), negated, (), each, alternative)]
    root: Call = matcher
    chain: tuple[Call, ...] = (root,)
    while isinstance(link := root.receiver, Call):
        if root.name in _COMBINERS:
            either = alternative or _COMBINERS[root.name]
            checks = checks_of(t, link, negated, each, either)
            for other in root.args[:1]:
                checks += checks_of(t, other, negated, each, either)
            return checks
        root, chain = link, (link, *chain)
    name = root.name
    if name == "all" and root.args:
        return checks_of(t, root.args[0], negated, True, alternative)
    expected = (*root.args, t.mapping(root.at, root.keywords)) if root.keywords else root.args
    kind = KIND_OF.get(name)
    if kind is None and name in t.support_names and (custom := t.scope.suite.matcher(name)):
        t.trace.frames.append(
            Frame("matcher", name, custom.span.source, custom.span, t.context, root.at)
        )
        name = custom.alias_of or name
        kind, negated = KIND_OF.get(name, "other"), negated != custom.negated
        if not negated and _CHECKS_AN_EXIT.search(custom.span.text):
            kind = "raises"
            expected = (Value("constant", "unknown", root.at, root.context, "SystemExit"),)
    elif name == "be":
        if len(chain) > 1:
            name, expected = chain[1].name, chain[1].args
            kind = KIND_OF.get(name, "other")
        else:
            kind = "identity" if expected else "truthiness"
            if expected and isinstance(expected[0], Matcher):
                kind = "other"
    elif name == "be_nil":
        expected = (t.nil(root.at),)
    elif name == "match" and expected and expected[0].form in ("list", "mapping"):
        kind = "equality"
    elif kind is None:
        kind = "predicate" if name.startswith("be_") else "other"
    negated = negated != (name in _OPPOSITES or any(link.name == "never" for link in chain))
    return [Check(kind or "other", name, expected, negated, chain, each, alternative)]
