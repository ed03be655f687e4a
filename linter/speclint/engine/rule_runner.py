"""Asks each rule about one document."""

from collections.abc import Container, Sequence
from operator import itemgetter

from speclint.engine.span_index import Layout
from speclint.model.collector import Ruling
from speclint.model.document import Document
from speclint.model.errors import SpeclintError, UnreadableError
from speclint.model.rule import Rule
from speclint.model.source import Span
from speclint.model.tests import Test, TestFile
from speclint.model.verdicts import Fail, NotApplicable, Pass, Unsure, Verdict, Verdicts

_CLEAN = (Pass, NotApplicable)
_SILENCE = Pass()


class RuleError(SpeclintError):
    """A rule raised. It costs only the file that it was checking."""


def overrides(rule: Rule, method: str) -> bool:
    return getattr(type(rule), method) is not getattr(Rule, method)


class Blame:
    """Lays an error that is raised within it at a rule's door."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None or isinstance(error, UnreadableError | RecursionError | MemoryError):
            return
        if isinstance(error, Exception | SystemExit):
            cause = f"{type(error).__name__}: {error}"
            raise RuleError(f"rule `{self._rule.slug}` raised {cause}") from error


def rule_on(
    layout: Layout, rules: Sequence[Rule], in_full: Container[str], keep_near_misses: bool = False
) -> list[Ruling]:
    """The verdicts on a document. Only the rules `in_full` keep their passes and n/a."""
    rulings: list[Ruling] = []

    def keep(rule: Rule, verdict: Verdict, tests: tuple[Test, ...]) -> None:
        if type(verdict) not in _CLEAN:
            fault = _fault(rule, verdict)
            rulings.append(Ruling(rule, verdict, tests or _concerned(layout, fault)))
        elif rule.slug in in_full or (
            keep_near_misses and type(verdict) is Pass and verdict.near_miss
        ):
            rulings.append(Ruling(rule, verdict, tests))

    document = layout.document
    for rule in rules:
        keep_passes = rule.slug in in_full
        unwanted = () if keep_passes or keep_near_misses else _CLEAN
        with Blame(rule):
            for verdict in _on_document(rule, document, keep_passes):
                keep(rule, verdict, ())
            for test in _tests_for(rule, layout):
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
    from speclint.model.skills import Skill

    verdicts = list(rule.check_document(document) or ())
    is_silent = overrides(rule, "check_document") and not verdicts
    if overrides(rule, "check_skill"):
        own = list(rule.check_skill(document) or ()) if isinstance(document, Skill) else None
        verdicts, is_silent = verdicts + (own or []), own == []
    return [*verdicts, _SILENCE] if is_silent and keep_passes else verdicts


def _tests_for(rule: Rule, layout: Layout) -> Sequence[Test]:
    if not overrides(rule, "check_test"):
        return ()
    if not (rule.sees_skipped or rule.sees_unincluded):
        return layout.running
    seen = {"runs": True, "skipped": rule.sees_skipped, "unincluded": rule.sees_unincluded}
    return [test for test in layout.tests if seen.get(test.state)]


def _fault(rule: Rule, verdict: object) -> Fail:
    """Also catches a rule author's slips here, where they can be laid at the rule's door."""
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


def _concerned(layout: Layout, fault: Fail) -> Sequence[Test]:
    holder = None if fault.tests else layout.test_at(fault.span)
    return [holder] if holder else fault.tests


def one_smell_each(rulings: list[Ruling], in_full: Container[str]) -> list[Ruling]:
    """Drops what a rule says about a test that a rule which it yields to has failed."""
    if not any(rule.yields_to for rule in set(map(itemgetter(0), rulings))):
        return rulings
    failed = {
        (rule.slug, test)
        for rule, verdict, tests in rulings
        if isinstance(verdict, Fail)
        for test in tests
    }
    kept = []
    for ruling in rulings:
        rule, verdict, tests = ruling
        earlier = None
        if tests and rule.yields_to and type(verdict) not in _CLEAN:
            earlier = [s for s in rule.yields_to if all((s, t) in failed for t in tests)]
        if not earlier:
            kept.append(ruling)
        elif rule.slug in in_full:
            kept.append(Ruling(rule, NotApplicable(f"already reported as {earlier[0]}"), tests))
    return kept
