"""Tells a sure leak from a write that may be a reset, a setup, or undone out of sight."""

import re
from collections.abc import Iterator, Mapping

from speclint import Group, ProductionCode, Span, SuiteSetup, Test, Value

from ._leaks import Write, enclosing_lines

_HARMLESS_BLOCK = re.compile(
    r"\s*(?:(?:for|def|async def)\b"
    r"|(?:async )?with [\w.]*(?:patch|patch\.object|open|Temporary\w+)\(|\))"
)
_CLEANS_UP = re.compile(r"(?m)^\s*(?:finally:|ensure$)")
_RESTORING_DECORATOR = re.compile(
    r"(?m)^\s*@(?![\w.]*(?:mark\.(?:param|skip|async|anyio|filter|thread|xfail)|patch\b|skip))"
)
_WHOLE_ENVIRONMENT = re.compile(
    r"""\b(?:ENV|environ)\b(?!(?:\[|\.(?:get|fetch|setdefault|pop|delete)\()\s*["'])"""
)
# A class with such a name keeps its values in the database, or for one request or one test.
_STORED = re.compile(r"Setting|Preference|Feature|Flag|Current|Context")
# A hook that supplies a dummy one is doing the suite's setup.
_CREDENTIAL = re.compile(r"(?:KEY|SECRET|TOKEN|PASSWORD|_ID)$")
_RESTORES_ENVIRONMENT = re.compile(
    r"\b(?:ENV|environ)\.(?:replace|clear|update)\b|dotenv/autorestore"
)
_CAPTURED = ("sys.stdout", "sys.stderr", "sys.stdin")  # the runner swaps these for each test
_USUAL_DEFAULTS = ("en", "UTC", "test")
_SETTINGS = re.compile(r"(?i)config|settings")


def is_plain_leak(test: Test, write: Write) -> bool:
    """Whether the test leaves a value of its own, and nothing in sight can take it back."""
    return (
        _is_own_value(test, write)
        and _stands_in_the_open(test, write)
        and not _is_managed_nearby(test, write)
        and not _is_managed_by_the_suite(test, write)
        and not _may_be_the_default(test, write)
    )


def _is_own_value(test: Test, write: Write) -> bool:
    value = write.value
    if value is None or value.string in _USUAL_DEFAULTS:
        return False
    if _is_environment(test, write):
        is_credential = not write.step.in_body and _CREDENTIAL.search(write.key)
        return bool(write.key) and value.origin != "unknown" and not is_credential
    if write.key.startswith("_") or write.target in _CAPTURED:
        return False
    if value.frame.root.kind == "definition":
        return False
    if _is_fake(value):
        return True
    return value.origin == "literal" and not _is_blank(value) and _is_a_setting(test, write)


def _may_be_the_default(test: Test, write: Write) -> bool:
    value = write.value
    if value is None or value.form != "literal" or _is_environment(test, write):
        return False
    written = value.string or value.span.text
    return test.file.facts(ProductionCode).gives(write.key or write.holder, written)


def _is_environment(test: Test, write: Write) -> bool:
    return write.holder in test.file.vocabulary["environments"]


def _is_fake(value: Value | None) -> bool:
    return value is not None and (value.origin == "double" or value.form == "function")


def _is_blank(value: Value) -> bool:
    return not (value.literal if value.form == "literal" else value.args)


def _is_a_setting(test: Test, write: Write) -> bool:
    """Any other name in Python may be an object that lasts for one request or one test."""
    if test.framework in ("rspec", "minitest"):
        return not _STORED.search(write.holder)
    word = write.holder_word
    return word[0].isupper() or write.key.isupper() or _SETTINGS.search(word) is not None


def _stands_in_the_open(test: Test, write: Write) -> bool:
    """A helper is a part of the suite's setup, and a block or a decorator may undo anything."""
    step = write.step
    if step.frame.kind not in ("body", "before") or any(g.kind != "loop" for g in step.guards):
        return False
    if _CLEANS_UP.search(step.frame.span.text):
        return False
    if not all(map(_HARMLESS_BLOCK.match, enclosing_lines(write))):
        return False
    owners: list[Test | Group] = [test, *test.groups]
    tops = (one.span._replace(end_byte=one.header.start_byte) for one in owners)
    return not any(_RESTORING_DECORATOR.search(top.text) for top in tops)


def _is_managed_nearby(test: Test, write: Write) -> bool:
    """Whether other code looks after the same state, in a way that the steps do not show."""
    key = re.compile(rf"(?<!\w){re.escape(write.key or write.holder)}\b")
    is_environment = _is_environment(test, write)
    holder = _WHOLE_ENVIRONMENT if is_environment else _names_of_holder(test, write)
    for span in _support(test, write):
        if key.search(span.text) or holder.search(span.text):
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
    if _is_environment(test, write):
        if suite.may_reset_environment():
            return True
        sets += f"|{_RESTORES_ENVIRONMENT.pattern}"
    return any(re.search(sets, source.text) for source in suite.sources())


def _names_of_holder(test: Test, write: Write) -> re.Pattern[str]:
    is_ruby = test.framework in ("rspec", "minitest")
    name = write.holder.partition(".")[0].rpartition("::")[2] if is_ruby else write.holder_word
    return re.compile(rf"(?<!\w){re.escape(name)}\b")


def _support(test: Test, write: Write) -> Iterator[Span]:
    """The hooks and fixtures that run around the test, and what else its groups declare."""
    for frame in test.reaches:
        if frame.root.kind not in ("body", "let") and frame.span != write.step.frame.span:
            yield frame.span
    for group in test.groups:
        yield from group.opaque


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
            return not _is_fake(write.value)
    return False
