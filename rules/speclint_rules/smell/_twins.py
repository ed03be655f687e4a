"""Decides when two tests are the same test."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from speclint import Assertion, Call, Span, Test, TestFile

from ._steps import body_of, values_in

_NAMES_AND_LAYOUT = b"abcdefghijklmnopqrstuvwxyz_0123456789 \t\n\\'\",;{}()"
_OWN_NAME = re.compile(
    rb"request\.node|_testMethodName|self\.id\(|example\.(?:desc|full_|meta)|current_example"
    rb"|\bsuper\b(?!\(\)\.)|__method__"
)
_CALLERS_NAME = (
    r"inspect\.(?:stack|currentframe)|_getframe|\bcaller(?:_locations|\(|\[|\.)|PYTEST_CURRENT_TEST"
    r"|node\.(?:\w*name|nodeid)|_testMethodName|self\.id\(|request\.function"
)
_DEFINED = r"(?m)^[ \t]+class (\w+)"
_OWN_APP = re.compile(rb"\(:app\)|def app\b")  # Rack::Test sends its requests there
_DECORATOR = re.compile(rb"@[\w.]+")  # their order counts
_LAST_CALLS = 8
_KEEPS_ITS_NAME = (".", "&.", "::", "class", "def", "(string", "(keyword_argument", "(pair")


def twins_in(file: TestFile) -> list[list[Test]]:
    """Each set of equal tests, in the order written."""
    groups = _split([test for test in file.tests if is_comparable(test)], _size, _ending, _literals)
    found = [twins for group in groups for twins in _equal_among(group)]
    return sorted(found, key=lambda twins: twins[0].span.start_byte)


def is_comparable(test: Test) -> bool:
    is_written_here = test.state == "runs" and not test.included_at and not test.never_runs
    if not is_written_here or test.body is None or test.empty:
        return False
    checks = test.assertions
    if not checks:  # an override that only skips stands for the inherited test that it names
        return not any("skip" in call.name.lower().split("_") for call in test.calls[-1:])
    # Two placeholders are each at fault, but not for being alike.
    return not (_is_placeholder(checks[0]) and all(map(_is_placeholder, checks)))


def _is_placeholder(check: Assertion) -> bool:
    actual = check.actual
    return actual is not None and actual.literal is True and check.span.contains(actual.span)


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
    uses_a_plugin = any(foreign) or any(map(_is_on_a_foreign_fixture, test.calls))
    picks_an_app = bool(test.requests) and len(_OWN_APP.findall(test.file.source.data)) > 1
    is_unresolved = any(call.callee == "unresolved" and call.in_body for call in test.calls)
    if is_unresolved or uses_a_plugin or picks_an_app:
        found.append(test.group.span.location)  # a library may use any `let` or fixture in it
    return found


def _is_on_a_foreign_fixture(call: Call) -> bool:
    """One of the test's fixtures works on a fixture that a plugin supplies."""
    if call.context.frame.kind != "fixture" or call.context.frame.everywhere:
        return False
    return call.root.form == "unknown" and call.callee not in ("framework", "builtin")


def depends_on_its_name(test: Test) -> bool:
    """Whether it uses something that is kept under the test's name, such as a snapshot."""
    names = [*test.metadata, *(check.matcher for check in test.assertions)]
    names += [one.name for one in test.bindings if one.scope == "fixture"]
    names += [call.name for call in test.calls if call.callee in ("unresolved", "framework")]
    if not test.file.vocabulary["name-dependent"].isdisjoint(names):
        return True
    source, start, end = test.span
    if _OWN_NAME.search(source.data, start, end):
        return True
    reached = (frame.span for frame in test.reaches if not frame.root.everywhere)
    return any(re.search(_CALLERS_NAME, span.text) for span in (test.span, *reached))


def _uses_a_local_class(test: Test) -> bool:
    """One whose name the file defines more than once, and so may mean another in another group."""
    memo = test.file.memo
    if _DEFINED not in memo:
        defined = Counter(re.findall(_DEFINED, test.file.source.text))
        memo[_DEFINED] = {name for name, count in defined.items() if count > 1}
    repeated = memo[_DEFINED].difference(re.findall(_DEFINED, test.span.text))
    if not repeated:
        return False
    spans = (body_of(test), *(frame.span for frame in test.reaches))
    return any(not repeated.isdisjoint(span.tokens) for span in spans)


def _equal_among(tests: list[Test]) -> list[list[Test]]:
    """Tests are equal if their code is, or if they take equal steps through different helpers."""
    leader = {test: test for test in tests}
    for group in _split(tests, _outline, _reached, _code, _setting, _meanings):
        leader.update(dict.fromkeys(group, group[0]))
    distinct = [test for test in tests if leader[test] is test]
    if len(set(map(_places, distinct))) > 1:
        from ._unrolled import other_words, unrolled

        steps = {test: found for test in distinct if (found := unrolled(test))}
        for group in _split(list(steps), steps.get, _setting, lambda t: other_words(t, steps[t])):
            others = [test for test in group if _places(test) != _places(group[0])]
            leader.update(dict.fromkeys(others, group[0]))
    return _split(tests, lambda test: leader[leader[test]])


def _places(test: Test) -> Hashable:
    return tuple(frame.at.start_byte for frame in test.trace.frames if frame.kind != "body")


def _setting(test: Test) -> Hashable:
    """What may change a test's behaviour, beside the code that it runs."""
    parts: list[object] = [test.subject, sorted(test.metadata.items()), implicit_context(test)]
    parts += _DECORATOR.findall(test.span.source.data, test.span.start_byte, test.header.start_byte)
    parts += [[(k, v.span.tokens) for k, v in one.items()] for one in test.parameter_sets]
    if test.framework == "minitest":
        parts += _macros_above(test)
    if test.groups and _uses_a_local_class(test):
        parts.append(id(test.groups[0]))
    for group in test.groups:
        parts += [span.tokens for span in group.opaque]
        if group.kind != "group":
            parts.append(id(group))
    return repr([*parts, depends_on_its_name(test) and test.name])


def _macros_above(test: Test) -> Sequence[str]:
    """test-unit's `data` and its kin apply to the test that follows them at once."""
    source, end, _ = test.span
    gap = max(source.data.rfind(b"\n\n", 0, end), source.data.rfind(b" end\n", 0, end))
    starts = (span.start_byte for span in test.group.opaque) if test.group else ()
    start = next((one for one in starts if gap < one < end), None)
    return () if start is None else Span(source, start, end).tokens


def _reached(test: Test) -> Hashable:
    return tuple([(frame.kind, *frame.span.tokens) for frame in test.reaches])


def _code(test: Test) -> Hashable:
    """Equal for bodies that are the same, whatever their locals' names."""
    tokens = list(body_of(test).tokens)
    if tokens[:1] == ["(block"]:  # absent when the body starts after a docstring
        tokens = tokens[1:-1]
    local, numbers = local_names(test), dict[str, str]()
    for at, token in enumerate(tokens):
        if token in local and tokens[max(at - 1, 0)] not in _KEEPS_ITS_NAME:
            tokens[at] = numbers.setdefault(token, f"\0{len(numbers)}")
    return tuple(tokens)


def _meanings(test: Test) -> Hashable:
    """Its values as they resolve. This tells apart what one spelling means in two places."""
    found: list[object] = []
    for value in values_in(step for step in test.steps if not step.frame.root.everywhere):
        found.append((value.name, value.literal, *value.keywords))
        if value.form in ("class", "function", "unknown") and value.frame.kind == "definition":
            found.append(value.span.tokens)
    return repr(found)


def _outline(test: Test) -> Hashable:
    """The body's capitals and operators, which a copy keeps however it is renamed or laid out."""
    source, start, end = body_of(test)
    code = source.data[start:end]
    if b"#" in code:
        code = re.sub(rb"#[^{\n].*", b"", code)
    return code.translate(None, _NAMES_AND_LAYOUT)


def _size(test: Test) -> Hashable:
    trace = test.trace
    last = trace.assertions[-1] if trace.assertions else None
    return len(trace.calls), len(trace.assertions), last and (last.kind, last.negated)


def _ending(test: Test) -> Hashable:
    """What it expects, and its last calls, which are its own and not its hooks'."""
    trace = test.trace
    found: list[object] = []
    for check in trace.assertions:
        for one in check.expected:
            found.append(one.literal or one.name)
    end = len(trace.calls)
    while end and trace.calls[end - 1].context.frame.root.everywhere:
        end -= 1
    for call in trace.calls[max(end - _LAST_CALLS, 0) : end]:
        found.append(call.name)
        for one in call.args:
            found.append(one.literal or one.name)
        for one in call.keywords.values():
            found.append(one.literal)
    return tuple(found)


def _literals(test: Test) -> Hashable:
    found: list[object] = []
    for step in test.steps:
        if isinstance(step, Call):
            found.append(step.name)
            if step.args:
                found += [one.literal or one.name for one in step.args]
            if step.keywords:
                found += [one.literal for one in step.keywords.values()]
        elif isinstance(step, Assertion):
            found += [one.literal for one in step.expected]
    return tuple(found)


def _split(tests: list[Test], *keys: Callable[[Test], Hashable]) -> list[list[Test]]:
    """The sets of two or more that agree on every key. Few get as far as a late, dear key."""
    groups = [tests] if len(tests) > 1 else []
    for key in keys:
        buckets: dict[Hashable, list[Test]] = {}
        for number, group in enumerate(groups):
            for test in group:
                buckets.setdefault((number, key(test)), []).append(test)
        groups = [bucket for bucket in buckets.values() if len(bucket) > 1]
    return groups
