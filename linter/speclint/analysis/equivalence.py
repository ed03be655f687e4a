"""The one definition of "the same test", within a file and across files.

Two tests are the same if they take equal steps in an equal setting, wherever those steps are
written. Where the steps may leave something out, the code itself must be equal too.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b

from speclint.analysis.memo import memoised
from speclint.analysis.step_graph import StepGraph
from speclint.model.source import Span
from speclint.model.tests import Test, TestFile

_WORD = re.compile(r"[A-Za-z_]\w*|\d+")
# Words that only say where code is written: in the test, a hook, a `let` or a helper.
_SCAFFOLDING = frozenset(
    """def function const do end let subject before beforeEach each setup setUp return yield self
    pytest fixture is_expected expect described_class""".split()
)
_UNTRACED_OPERATORS = frozenset({"&.", "?.", "&", "*", "**"})
_DEFINED = ("fixture", "helper")  # frames whose first line names their parameters
_CLASS_DEFINITION = re.compile(rb"(?m)^[ \t]*(?:class|module) (\w+)")
_RACK_APP = re.compile(rb"\(:app\)|def app\b")  # Rack::Test sends its requests there


def identity_of(test: Test) -> str:
    """Returns a hash that is equal for two tests that do the same, up to their locals' names."""
    graph = StepGraph(test)
    body = _body_tokens(test)
    frames = [frame for frame in test.reaches if not frame.root.everywhere]
    reached = [frame.span.tokens for frame in frames]
    tokens = {token for part in (body, *reached) for token in part}
    # The steps show neither what a generator gives nor where a `with` block ends.
    if graph.is_lossy or "yield" in body or "with" in tokens:
        code: object = (_with_numbered_locals(test, body), [f.kind for f in frames], reached)
    else:
        signatures = (frame.span.first_line() for frame in frames if frame.kind in _DEFINED)
        named = _words([*(frame.name for frame in frames), *(b.name for b in test.bindings)])
        named |= _words([repr(graph.nodes), *(span.text for span in signatures)])
        code = sorted(_words(tokens) - named - _SCAFFOLDING | tokens & _UNTRACED_OPERATORS)
    own_name = _depends_on_its_name(test, body, reached) and (test.file.path, test.name)
    parts = (graph.nodes, code, own_name, _declared(test), _implied(test, tokens))
    return blake2b(ascii(parts).encode(), digest_size=12).hexdigest()


@memoised
def classes_defined_in(file: TestFile) -> Counter[str]:
    """Returns how often the file defines each class or module."""
    return Counter(name.decode() for name in _CLASS_DEFINITION.findall(file.source.data))


def _words(tokens: Iterable[str]) -> set[str]:
    """Returns the words of some tokens. One that starts with `(` marks nesting, and has none."""
    return {word for token in tokens if token[:1] != "(" for word in _WORD.findall(token)}


def _body_tokens(test: Test) -> Sequence[str]:
    """Returns the tokens of the test's own code, without its title or its docstring."""
    body = test.body or test.span
    start = max(body.start_byte, test.header.end_byte)
    if test.docstring and (quoted := re.match(r"(?s)\s*[rR]?(\"{3}|'{3}|[\"']).*?\1", body.text)):
        start = body.start_byte + len(quoted[0].encode())
    tokens = Span(body.source, start, body.end_byte).tokens
    # Without the nesting at both ends, which differs when a docstring is cut off.
    code = [index for index, token in enumerate(tokens) if token[:1] not in "()"]
    return tokens[code[0] : code[-1] + 1] if code else ()


def _with_numbered_locals(test: Test, tokens: Sequence[str]) -> list[str]:
    # The name of a class or a function can change what the code under test does.
    names = {
        binding.name
        for binding in test.bindings
        if binding.scope == "local" and binding.value.form not in ("class", "function")
    }
    numbers: dict[str, str] = {}
    return [
        numbers.setdefault(token, f"\0{len(numbers)}") if token in names and last != "." else token
        for last, token in zip(("", *tokens), tokens, strict=False)
    ]


def _depends_on_its_name(test: Test, body: Sequence[str], reached: Sequence[Sequence[str]]) -> bool:
    """Returns whether it uses something that is kept under its name, such as a snapshot."""
    names = {*test.metadata, *(b.name for b in test.bindings if b.scope == "fixture")}
    for tokens in (body, *reached):
        plain = [token for token in tokens if token[:1] != "("]
        names.update(plain, map("".join, zip(plain, plain[1:], plain[2:], strict=False)))
    return "super" in body or not names.isdisjoint(test.file.vocabulary["name-dependent"])


def _declared(test: Test) -> list[object]:
    """Returns what the test and its groups declare beside their code."""
    found: list[object] = [test.subject, sorted(test.metadata.items())]
    found += [decorator.span.tokens for decorator in test.decorators]
    found += [[(k, v.span.tokens) for k, v in row.items()] for row in test.parameter_sets]
    for group in test.groups:
        found += [*group.bases, *(span.tokens for span in group.opaque)]
        if group.kind != "group":
            found.append(group.span.location)
    line = test.span.line
    for macro in reversed(test.group.opaque if test.group else ()):
        if macro.end_line == line - 1:  # test-unit's `data` applies to the test right below it
            found.append(macro.tokens)
            line = macro.line
    return found


def _implied(test: Test, tokens: set[str]) -> list[object]:
    """Returns what code that was not read may take from the place where the test stands."""
    file, groups = test.file, test.groups
    found: list[object] = []
    if defined := [count for name, count in classes_defined_in(file).items() if name in tokens]:
        found += [file.path, max(defined) > 1 and [group.span.location for group in groups[:1]]]
    if not groups:
        return found
    calls = [call for call in test.calls if not call.frame.root.everywhere]
    if any(call.receiver is None and call.callee == "framework" for call in calls):
        found.append(groups[0].title)  # it names the controller or the view
    uses_a_plugin = any(b.scope == "fixture" and b.value.form == "unknown" for b in test.bindings)
    runs_unread_code = any(
        call.callee == "unresolved"
        or (call.frame.kind == "fixture" and call.root.form == "unknown")
        for call in calls
    )
    picks_an_app = bool(test.requests) and len(_RACK_APP.findall(file.source.data)) > 1
    if uses_a_plugin or runs_unread_code or picks_an_app:
        found.append(groups[-1].span.location)  # a library may use any `let` or fixture there
    return found
