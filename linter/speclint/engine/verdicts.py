"""Asks each rule about one document."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from speclint.engine.layout import Layout
from speclint.model.document import Document
from speclint.model.errors import SpeclintError, UnreadableError
from speclint.model.rule import Rule
from speclint.model.source import Span
from speclint.model.tests import Test, TestFile
from speclint.model.verdicts import Fail, NotApplicable, Pass, Unsure, Verdict, Verdicts


class RuleError(SpeclintError):
    """A rule raised. It costs only the file that it was checking."""


class Ruling(NamedTuple):
    rule: Rule
    verdict: Verdict
    tests: Sequence[Test] = ()  # those that it counts for or against


def overrides(rule: Rule, method: str) -> bool:
    return getattr(type(rule), method) is not getattr(Rule, method)


@contextmanager
def blamed_on(rule: Rule) -> Iterator[None]:
    try:
        yield
    except (UnreadableError, RecursionError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        raise RuleError(f"rule `{rule.slug}` raised {type(error).__name__}: {error}") from error


def rule_on(
    layout: Layout, rules: Sequence[Rule], keep_passes: bool, keep_near_misses: bool = False
) -> list[Ruling]:
    """Every verdict on a document. Without `keep_passes`, only the fails and the questions."""
    rulings: list[Ruling] = []
    for rule in rules:
        with blamed_on(rule):
            for verdicts, tests, silence_is_a_pass in _checks(rule, layout.document):
                verdict: Verdict | None = None
                for verdict in verdicts or ():
                    if type(verdict) is Pass:
                        if keep_passes or (keep_near_misses and verdict.near_miss):
                            rulings.append(Ruling(rule, verdict, tests))
                    elif type(verdict) is not NotApplicable:
                        fault = _fault(rule, verdict)
                        rulings.append(Ruling(rule, verdict, tests or _concerned(layout, fault)))
                    elif keep_passes:
                        rulings.append(Ruling(rule, verdict, tests))
                if keep_passes and verdict is None and silence_is_a_pass:
                    rulings.append(Ruling(rule, Pass(), tests))
    return rulings


def _checks(rule: Rule, document: Document) -> Iterator[tuple[Verdicts, tuple[Test, ...], bool]]:
    if not isinstance(document, TestFile):
        from speclint.model.skills import Skill

        checks_skill = overrides(rule, "check_skill")
        if overrides(rule, "check_document"):
            yield rule.check_document(document), (), not checks_skill
        if checks_skill and isinstance(document, Skill):
            yield rule.check_skill(document), (), True
        return
    if overrides(rule, "check_document"):
        yield rule.check_document(document), (), False
    if overrides(rule, "check_test"):
        seen = {"runs": True, "skipped": rule.sees_skipped, "unincluded": rule.sees_unincluded}
        for test in document.tests:
            if seen.get(test.state):
                yield rule.check_test(test), (test,), True
    if overrides(rule, "check_file"):
        yield rule.check_file(document), (), False


def _fault(rule: Rule, verdict: object) -> Fail:
    """Also catches a rule author's slips here, where they can be laid at the rule's door."""
    if isinstance(verdict, Unsure) and rule.criteria is None:
        raise TypeError("a rule that yields Unsure must declare `criteria`")
    fault = verdict.fault if isinstance(verdict, Unsure) else verdict
    if not isinstance(fault, Fail):
        raise TypeError(f"a check must `yield` verdicts, and this gave {type(fault).__name__}")
    if [type(field) for field in fault[:3]] != [Span, str, str]:
        raise TypeError("Fail takes a span (such as `test.header`), a message and a help text")
    return fault


def _concerned(layout: Layout, fault: Fail) -> Sequence[Test]:
    holder = None if fault.tests else layout.test_at(fault.span)
    return [holder] if holder else fault.tests


def one_smell_each(rulings: list[Ruling], keep_passes: bool) -> list[Ruling]:
    """Drops what a rule says about a test that a rule which it yields to has failed."""
    failed = {
        (ruling.rule.slug, test)
        for ruling in rulings
        if isinstance(ruling.verdict, Fail)
        for test in ruling.tests
    }
    kept = []
    for ruling in rulings:
        rule, verdict, tests = ruling
        earlier = [s for s in rule.yields_to if tests and all((s, t) in failed for t in tests)]
        if not earlier or not isinstance(verdict, Fail | Unsure):
            kept.append(ruling)
        elif keep_passes:
            kept.append(Ruling(rule, NotApplicable(f"already reported as {earlier[0]}"), tests))
    return kept
