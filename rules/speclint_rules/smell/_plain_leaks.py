"""Tells a sure leak from a write that may be a reset, a setup, or undone out of sight."""

import re
from collections.abc import Iterator, Mapping

from speclint import Group, Span, SuiteSetup, Test

from ._leaks import Write, enclosing_lines
from ._new_values import is_fake, is_own_value, may_be_stored, may_be_the_default, sets_environment

_HARMLESS_BLOCK = re.compile(
    r"\s*(?:(?:for|def|async def)\b"
    r"|(?:async )?with [\w.]*(?:patch|patch\.object|open|Temporary\w+)\()"
)
_CLEANS_UP = r"(?m)^\s*(?:finally:|ensure$)"
_RESTORING_DECORATOR = (
    r"(?m)^\s*@(?![\w.]*(?:mark\.(?:param|skip|async|anyio|filter|thread|xfail)|patch\b|skip))"
)
_WHOLE_ENVIRONMENT = re.compile(
    r"""\b(?:ENV|environ)\b(?!(?:\[|\.(?:get|fetch|setdefault|pop|delete)\()\s*["'])"""
)
_RESTORES_ENVIRONMENT = re.compile(
    r"\b(?:ENV|environ)\.(?:replace|clear|update)\b|dotenv/autorestore"
)
_MAY_RESET = r"(?:\.\w+ = |.*(?:config|reset|instance_variable_set|class_variable_set))"


def is_plain_leak(test: Test, write: Write) -> bool:
    """Whether the test leaves a value of its own, and nothing in sight can take it back."""
    return (
        is_own_value(test, write)
        and _stands_in_the_open(test, write)
        and not _is_managed_nearby(test, write)
        and not _is_managed_by_the_suite(test, write)
        and not may_be_the_default(test, write)
        and not may_be_stored(test, write)
    )


def _stands_in_the_open(test: Test, write: Write) -> bool:
    """A helper is a part of the suite's setup, and a block or a decorator may undo anything."""
    step = write.step
    if step.frame.kind not in ("body", "before") or any(g.kind != "loop" for g in step.guards):
        return False
    if re.search(_CLEANS_UP, step.frame.span.text):
        return False
    if not all(map(_HARMLESS_BLOCK.match, enclosing_lines(write))):
        return False
    owners: list[Test | Group] = [test, *test.groups]
    tops = (one.span._replace(end_byte=one.header.start_byte) for one in owners)
    return not any(re.search(_RESTORING_DECORATOR, top.text) for top in tops)


def _is_managed_nearby(test: Test, write: Write) -> bool:
    """Whether other code looks after the same state, in a way that the steps do not show."""
    key = re.compile(rf"(?<!\w){re.escape(write.key or write.holder)}\b")
    is_environment = sets_environment(test, write)
    holder = _WHOLE_ENVIRONMENT if is_environment else _names_of_holder(test, write)
    for span, only_prepares in _support(test, write):
        suffix = _MAY_RESET if only_prepares and not is_environment else ""
        if key.search(span.text) or re.search(holder.pattern + suffix, span.text):
            return True
    if is_environment and holder.search(write.step.frame.span.text):
        return True
    unread = (
        one for one in test.bindings if one.scope == "fixture" and one.value.form == "unknown"
    )
    return is_environment and any("env" in one.name for one in unread)


def _is_managed_by_the_suite(test: Test, write: Write) -> bool:
    """A library or a helper file may hook into the runner where no reader follows."""
    suite = test.file.facts(SuiteSetup)
    sets = rf"(?<!\w){re.escape(write.key or write.holder)}[\"'\]]* (?:\|\|)?= "
    if "." in write.holder:  # settings that a helper replaces or resets as a whole
        holder = write.holder.rpartition("::")[2]
        sets += rf"|{re.escape(holder)} = |\b{re.escape(holder.partition('.')[0])}\.[\w.]*reset"
    if sets_environment(test, write):
        if suite.may_reset_environment():
            return True
        sets += rf"|(?<!\w){re.escape(write.key or write.holder)}=|{_RESTORES_ENVIRONMENT.pattern}"
    return any(re.search(sets, source.text) for source in suite.sources())


def _names_of_holder(test: Test, write: Write) -> re.Pattern[str]:
    is_ruby = test.framework in ("rspec", "minitest")
    name = write.holder.partition(".")[0].rpartition("::")[2] if is_ruby else write.holder_word
    return re.compile(rf"(?<!\w){re.escape(name)}\b")


def _support(test: Test, write: Write) -> Iterator[tuple[Span, bool]]:
    """The hooks and fixtures that run around the test, and what else its groups declare.

    Each comes with whether it is the file's own setup, which mostly names a class just to use it.
    """
    for frame in test.reaches:
        if frame.root.kind not in ("body", "let") and frame.span != write.step.frame.span:
            yield frame.span, frame.kind == "before" and frame.source is test.span.source
    for group in test.groups:
        yield from ((span, False) for span in group.opaque)


def is_set_afresh(test: Test, write: Write, writes: Mapping[Test, list[Write]]) -> bool:
    """Whether the test sets it again, or each test of a group gives it the value that it needs."""
    if any(one[1:3] == write[1:3] and one.step.order > write.step.order for one in writes[test]):
        return True
    tests = [one for one in test.file.tests if one.state == "runs"]
    for group in (*reversed(test.groups), None):
        values = set()
        for other in tests if group is None else (one for one in tests if group in one.groups):
            theirs = [one for one in writes.get(other, ()) if one[1:3] == write[1:3]]
            if not theirs:
                return False
            values.add(theirs[0].value and theirs[0].value.span.text)
        if len(values) > 1:
            return not is_fake(write.value)
    return False
