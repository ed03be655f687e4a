"""Decides when two tests are the same test."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache

from speclint import Assertion, Binding, Call, Test, TestFile

from ._steps import body_of, values_in

_NAMES_AND_LAYOUT = b"abcdefghijklmnopqrstuvwxyz_0123456789 \t\n\\'\",;{}()"
_KEEPS_ITS_NAME = (".", "&.", "::", "class", "def", "(string", "(keyword_argument", "(pair")


@lru_cache(maxsize=1)  # two rules ask about each file in turn
def twins_in(file: TestFile) -> list[list[Test]]:
    """Each set of equal tests, in the order written. Each key is dearer than the one before."""
    groups = [[test for test in file.tests if is_comparable(test)]]
    for key in (_outline, _literals, _signature):
        groups = [part for group in groups for part in _split(group, key)]
    return groups


def is_comparable(test: Test) -> bool:
    is_written_here = test.state == "runs" and not test.included_at and not test.never_runs
    return is_written_here and test.body is not None and not test.empty


def local_names(test: Test) -> set[str]:
    """Its variables. A class's or a function's name can change what the code under test does."""
    return {
        one.name
        for one in test.bindings
        if one.scope == "local" and one.in_body and one.value.form not in ("class", "function")
    }


def implicit_context(test: Test) -> list[object]:
    """What code that is not read may take from a test's groups."""
    if test.group is None:
        return []
    implicit = {call.callee for call in test.calls if call.receiver is None and call.in_body}
    found: list[object] = []
    if "framework" in implicit or "unresolved" in implicit:
        found.append(test.groups[0].title)  # it names the controller or the view
    foreign = (one.scope == "fixture" and one.value.form == "unknown" for one in test.bindings)
    if "unresolved" in implicit or any(foreign):
        found.append(test.group.span.location)  # a library may use any `let` or fixture in it
    return found


def depends_on_its_name(test: Test, tokens: Iterable[str]) -> bool:
    """Whether it uses something that is kept under the test's name, such as a snapshot."""
    words = test.file.vocabulary["name-dependent"]
    if not words.isdisjoint(test.metadata):
        return True
    given = words.intersection(tokens).difference(one.name for one in test.bindings if _is_own(one))
    return bool(given) or "request.node" in test.span.text or "_testMethodName" in test.span.text


def _is_own(binding: Binding) -> bool:
    return binding.scope in ("local", "let")


def _signature(test: Test) -> Hashable:
    """Equal for tests that run the same code on the same values, whatever their locals' names."""
    parts: list[object] = [test.subject, sorted(test.metadata.items()), implicit_context(test)]
    parts += [[(k, v.span.tokens) for k, v in one.items()] for one in test.parameter_sets]
    parts += [(frame.kind, frame.span.tokens) for frame in test.reaches]
    for group in test.groups:
        parts += [span.tokens for span in group.opaque]
        if group.kind != "group":
            parts.append(id(group))
    tokens = list(body_of(test).tokens)
    parts.append(depends_on_its_name(test, tokens) and test.name)
    local, numbers = local_names(test), dict[str, str]()
    for at, token in enumerate(tokens):
        if token in local and tokens[max(at - 1, 0)] not in _KEEPS_ITS_NAME:
            tokens[at] = numbers.setdefault(token, f"\0{len(numbers)}")
    return repr((parts, tokens, _meanings(test)))


def _meanings(test: Test) -> list[object]:
    """Its values as they resolve. This tells apart what one spelling means in two places."""
    found: list[object] = []
    for value in values_in(step for step in test.steps if not step.frame.root.everywhere):
        found.append((value.name, value.literal, *value.keywords))
        if value.form in ("class", "function", "unknown") and value.frame.kind == "definition":
            found.append(value.span.tokens)
    return found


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
