"""Asks each rule about one document."""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager

from speclint.engine.span_index import SpanIndex
from speclint.model.collector import Ruling
from speclint.model.document import Document
from speclint.model.errors import SpeclintError, UnreadableError
from speclint.model.rule import Rule
from speclint.model.skills import Skill
from speclint.model.source import Span
from speclint.model.tests import Test, TestFile
from speclint.model.verdicts import Fail, NotApplicable, Pass, Unsure, Verdict, Verdicts

_CLEAN = (Pass, NotApplicable)
_SILENCE = Pass()


class RuleError(SpeclintError):
    """A rule raised. It costs only the file that it was checking."""


def overrides(rule: Rule, method: str) -> bool:
    return getattr(type(rule), method) is not getattr(Rule, method)


@contextmanager
def blamed_on(rule: Rule) -> Iterator[None]:
    """Turns an error that is not the input's fault into a RuleError that names the rule."""
    try:
        yield
    except (UnreadableError, RecursionError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        raise RuleError(f"rule `{rule.slug}` raised {type(error).__name__}: {error}") from error


def run_rules(
    spans: SpanIndex, rules: Sequence[Rule], in_full: Container[str], keep_near_misses: bool = False
) -> list[Ruling]:
    """The verdicts on a document. Only the rules `in_full` keep their passes and n/a."""
    rulings: list[Ruling] = []

    def keep(rule: Rule, verdict: Verdict, tests: tuple[Test, ...]) -> None:
        if type(verdict) not in _CLEAN:
            fault = fault_of(rule, verdict)
            rulings.append(Ruling(rule, verdict, tests or _concerned(spans, fault)))
        elif rule.slug in in_full or (
            keep_near_misses and type(verdict) is Pass and verdict.near_miss
        ):
            rulings.append(Ruling(rule, verdict, tests))

    document = spans.document
    for rule in rules:
        keep_passes = rule.slug in in_full
        unwanted = () if keep_passes or keep_near_misses else _CLEAN
        with blamed_on(rule):
            for verdict in _on_document(rule, document, keep_passes):
                keep(rule, verdict, ())
            for test in _tests_for(rule, spans):
                verdict = _SILENCE
                for verdict in rule.check_test(test) or ():
                    if type(verdict) not in unwanted:
                        keep(rule, verdict, (test,))
                if keep_passes and verdict is _SILENCE:
                    keep(rule, verdict, (test,))
            if isinstance(document, TestFile):
                for verdict in rule.check_file(document) or ():
                    keep(rule, verdict, ())
    return rulings


def _on_document(rule: Rule, document: Document, keep_passes: bool) -> Verdicts:
    """On anything but a file of tests, silence is a pass."""
    if isinstance(document, TestFile):
        return rule.check_document(document) or ()
    verdicts = list(rule.check_document(document) or ())
    is_silent = overrides(rule, "check_document") and not verdicts
    if overrides(rule, "check_skill"):
        own = list(rule.check_skill(document) or ()) if isinstance(document, Skill) else None
        verdicts, is_silent = verdicts + (own or []), own == []
    return [*verdicts, _SILENCE] if is_silent and keep_passes else verdicts


def _tests_for(rule: Rule, spans: SpanIndex) -> Sequence[Test]:
    if not overrides(rule, "check_test"):
        return ()
    if not (rule.sees_skipped or rule.sees_unincluded):
        return spans.running
    seen = {"runs": True, "skipped": rule.sees_skipped, "unincluded": rule.sees_unincluded}
    return [test for test in spans.tests if seen.get(test.state)]


def fault_of(rule: Rule, verdict: object) -> Fail:
    """The fault that a verdict reports or asks about. Raises TypeError if it is malformed."""
    if isinstance(verdict, Unsure) and rule.criteria is None:
        raise TypeError("a rule that yields Unsure must declare `criteria`")
    fault = verdict.fault if isinstance(verdict, Unsure) else verdict
    if not isinstance(fault, Fail):
        raise TypeError(f"a check must `yield` verdicts, and this gave {type(fault).__name__}")
    if [type(field) for field in fault[:3]] != [Span, str, str]:
        raise TypeError("Fail takes a span (such as `test.header`), a message and a help text")
    if rule.kinds and all(kind.name != fault.kind for kind in rule.kinds):
        raise TypeError(f"the kind {fault.kind!r} is not among the rule's `kinds`")
    return fault


def _concerned(spans: SpanIndex, fault: Fail) -> Sequence[Test]:
    holder = None if fault.tests else spans.test_at(fault.span)
    return [holder] if holder else fault.tests


def one_smell_each(
    rulings: list[Ruling], in_full: Container[str]
) -> tuple[list[Ruling], list[Ruling]]:
    """The rulings to report, and the faults of tests that a rule which they yield to has failed."""
    failed = {
        (rule.slug, test)
        for rule, verdict, tests in rulings
        if isinstance(verdict, Fail)
        for test in tests
    }
    kept, yielded = [], []
    for ruling in rulings:
        rule, verdict, tests = ruling
        earlier = None
        if tests and rule.yields_to and type(verdict) not in _CLEAN:
            earlier = [s for s in rule.yields_to if all((s, t) in failed for t in tests)]
        if not earlier:
            kept.append(ruling)
            continue
        yielded.append(ruling)
        if rule.slug in in_full:
            kept.append(Ruling(rule, NotApplicable(f"already reported as {earlier[0]}"), tests))
    return kept, yielded
