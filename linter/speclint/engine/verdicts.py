"""Asks each rule about one document."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from speclint.model.document import Document
from speclint.model.errors import SpeclintError, UnreadableError
from speclint.model.rule import Rule
from speclint.model.skills import Skill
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


def rule_on(
    document: Document, rules: Sequence[Rule], keep_passes: bool, keep_near_misses: bool = False
) -> list[Ruling]:
    """Every verdict on a document. Without `keep_passes`, only the fails and the questions."""
    rulings: list[Ruling] = []
    rule = None
    try:
        for rule in rules:
            for verdicts, tests in _checks(rule, document):
                said = False
                for verdict in verdicts:
                    said = True
                    if isinstance(verdict, Fail | Unsure):
                        rulings.append(
                            Ruling(rule, verdict, tests or _concerned(document, verdict))
                        )
                    elif keep_passes or (keep_near_misses and getattr(verdict, "near_miss", False)):
                        rulings.append(Ruling(rule, verdict, tests))
                if keep_passes and not said and (tests or isinstance(document, Skill)):
                    rulings.append(Ruling(rule, Pass(), tests))
    except (UnreadableError, RecursionError, MemoryError):
        raise
    except Exception as error:
        slug = rule.slug if rule else ""
        raise RuleError(f"rule `{slug}` raised {type(error).__name__}: {error}") from error
    return _one_smell_each(rulings, keep_passes)


def _checks(rule: Rule, document: Document) -> Iterator[tuple[Verdicts, tuple[Test, ...]]]:
    if overrides(rule, "check_document"):
        yield rule.check_document(document), ()
    if isinstance(document, Skill) and overrides(rule, "check_skill"):
        yield rule.check_skill(document), ()
    if not isinstance(document, TestFile):
        return
    if overrides(rule, "check_test"):
        seen = {"runs": True, "skipped": rule.sees_skipped, "unincluded": rule.sees_unincluded}
        for test in document.tests:
            if seen.get(test.state):
                yield rule.check_test(test), (test,)
    if overrides(rule, "check_file"):
        yield rule.check_file(document), ()


def _concerned(document: Document, verdict: Fail | Unsure) -> Sequence[Test]:
    fault = verdict.fault if isinstance(verdict, Unsure) else verdict
    if fault.tests or not isinstance(document, TestFile):
        return fault.tests
    return [test for test in document.tests if test.span.contains(fault.span)][:1]


def _one_smell_each(rulings: list[Ruling], keep_passes: bool) -> list[Ruling]:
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
