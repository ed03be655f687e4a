"""Decides when two tests are the same test."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from hashlib import blake2b

from speclint import Assertion, Binding, Call, Test, TestFile, Value

from ._steps import body_of, operands

_NAMES_AND_LAYOUT = b"abcdefghijklmnopqrstuvwxyz_0123456789 \t\n\\'\",;{}()"
_KEEPS_ITS_NAME = (".", "&.", "::", "class", "def", "(string", "(keyword_argument", "(pair")


def twins_in(file: TestFile) -> Iterator[list[Test]]:
    """Each set of equal tests, in the order written. Each key is dearer than the one before."""
    groups = [[test for test in file.tests if is_comparable(test)]]
    for key in (_outline, _literals, signature):
        groups = [part for group in groups for part in _split(group, key)]
    return iter(groups)


def is_comparable(test: Test) -> bool:
    is_written_here = test.state == "runs" and not test.included_at and not test.never_runs
    return is_written_here and test.body is not None and not test.empty


def signature(test: Test) -> str:
    """Equal for tests that run the same code on the same values, whatever they call their locals."""
    return twin_key(test, surroundings(test), body_tokens(test))


def twin_key(test: Test, around: list[object], tokens: list[str]) -> str:
    return digest((around, tokens, _resolved(test)))


def surroundings(test: Test) -> list[object]:
    """All but the body that may change what a test does."""
    parts: list[object] = [test.subject, sorted(test.metadata.items())]
    parts += [[(k, v.span.tokens) for k, v in one.items()] for one in test.parameter_sets]
    parts += [(frame.kind, frame.span.tokens) for frame in test.reaches]
    groups = test.groups
    for group in groups:
        parts += [span.tokens for span in group.opaque]
        if group.kind != "group":
            parts.append((group.span.path, group.span.start_byte))
    implicit = {call.callee for call in test.calls if call.receiver is None and call.in_body}
    if groups and not implicit.isdisjoint(("framework", "unresolved")):
        parts.append(groups[0].title)  # it names the controller or the view
    unknown = (one for one in test.bindings if one.scope == "fixture")
    if groups and ("unresolved" in implicit or any(one.value.form == "unknown" for one in unknown)):
        parts.append(groups[-1].span[1:])  # a library's helper may use anything that it defines
    return parts


def body_tokens(test: Test) -> list[str]:
    """The body without comments or layout, and with its local variables numbered."""
    tokens = list(body_of(test).tokens)
    named = test.file.vocabulary["name-dependent"]
    if not (named.isdisjoint(tokens) and named.isdisjoint(test.metadata)):
        tokens.append(test.name)
    local = {
        one.name
        for one in test.bindings
        if one.scope == "local" and one.in_body and one.value.form not in ("class", "function")
    }
    numbers: dict[str, str] = {}
    for at, token in enumerate(tokens):
        if token in local and tokens[at - 1 if at else 0] not in _KEEPS_ITS_NAME:
            tokens[at] = numbers.setdefault(token, f"\0{len(numbers)}")
    return tokens


def digest(parts: object) -> str:
    return blake2b(repr(parts).encode(errors="replace"), digest_size=8).hexdigest()


def spelt(values: Iterable[Value], seen: set[Value]) -> list[object]:
    """Values as they resolve. This tells apart what one spelling means in two places."""
    parts: list[object] = []
    stack = list(values)
    while stack:
        value = stack.pop()
        if value in seen:
            continue
        seen.add(value)
        parts.append((value.name, value.literal, *value.keywords))
        if value.form in ("class", "function", "unknown") and value.frame.kind == "definition":
            parts.append(value.span.tokens)
        stack += value.args
        stack += value.keywords.values()
        if value.receiver is not None:
            stack.append(value.receiver)
        if isinstance(value, Call) and value.block is not None:
            stack.append(value.block)
    return parts


def _resolved(test: Test) -> list[object]:
    seen: set[Value] = set()
    parts: list[object] = []
    for step in test.steps:
        if not step.context.frame.root.everywhere:
            parts += spelt(operands(step), seen)
            parts.append(len(step.context.guards))
    return parts


def _outline(test: Test) -> Hashable:
    """The body's capitals and operators, which a copy keeps however it is renamed or laid out."""
    source, start, end = body_of(test)
    code = source.data[start:end]
    if b"#" in code:
        code = re.sub(rb"#[^{\n].*", b"", code)
    return code.translate(None, _NAMES_AND_LAYOUT), len(test.trace.calls)


def _literals(test: Test) -> Hashable:
    found: list[object] = []
    for step in test.steps:
        if isinstance(step, Call):
            found.append(step.name)
            found += [one.literal for one in step.args]
            found += [one.literal for one in step.keywords.values()]
        elif isinstance(step, Assertion):
            found += [one.literal for one in step.expected]
        elif isinstance(step, Binding):
            found.append(step.value.literal)
    return tuple(found)


def _split(tests: Sequence[Test], key: Callable[[Test], Hashable]) -> list[list[Test]]:
    buckets: dict[Hashable, list[Test]] = {}
    for test in tests if len(tests) > 1 else ():
        buckets.setdefault(key(test), []).append(test)
    return [bucket for bucket in buckets.values() if len(bucket) > 1]
