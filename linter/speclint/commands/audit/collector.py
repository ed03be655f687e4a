"""What an audit keeps of a test file. It is made beside the parser."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from speclint.engine.span_index import SpanIndex
from speclint.engine.suppressions import Suppressions
from speclint.languages.census import lines_of_tests
from speclint.model.audit import NEAR_MISSES_SHOWN
from speclint.model.collector import CheckedFile, DataCollector, Ruling
from speclint.model.source import Location, Span
from speclint.model.suite import SuiteRule
from speclint.model.tests import Test, TestFile, Tier
from speclint.model.verdicts import Fail, Pass, Unsure


class Subject(NamedTuple):
    """A test, or a whole file, as the suite-wide rules left it."""

    position: int | None  # in `FileResult.tests`
    location: Location
    facts: dict[str, Any]  # by slug
    hiding: dict[str, list[Location]]  # by slug, the comments that suppress it here
    parts: list[tuple[str, int, int, str]]  # path, first and last line, and role of what it runs


class AuditedFile(NamedTuple):
    characters: int
    tier: Tier | None
    scanned: int  # tests found by their text, if the file does not parse
    rules: list[str]
    near_misses: list[tuple[str, str, int, str, str]]  # slug, path, line, test and reason
    near_miss_counts: dict[str, int]
    file: Subject
    tests: list[Subject]


def _audited(checked: CheckedFile, with_parts: bool = False) -> AuditedFile | None:
    document, rules, rulings = checked
    if not isinstance(document, TestFile):
        return None
    suite_rules = [rule for rule in rules if isinstance(rule, SuiteRule)]
    suppressions = Suppressions(SpanIndex(document))
    may_suppress = b"speclint" in document.source.data

    def hiding(span: Span, test: Test | None) -> dict[str, list[Location]]:
        if not may_suppress:
            return {}
        found = {rule.slug: suppressions.hiding(rule.slug, span, test) for rule in suite_rules}
        return {
            slug: [comment.span.location for comment in some]
            for slug, some in found.items()
            if some
        }

    tests = []
    for index, test in enumerate(document.tests):
        if test.state != "runs" or test.included_at:
            continue
        said = ((rule.slug, rule.summarise_test(test)) for rule in suite_rules)
        facts = _as_json({slug: summary for slug, summary in said if summary is not None})
        head = test.header.first_line()
        parts = _parts(test) if with_parts else []
        tests.append(Subject(index, head.location, facts, hiding(head, test), parts))
    source = document.source
    top = source.line_span(1)
    file_facts = _as_json({rule.slug: rule.summarise_file(document) for rule in suite_rules})
    whole = [(source.path, 1, source.line_count, "file")]
    near_misses, counts = _near_misses(document, rulings)
    return AuditedFile(
        characters=len(source.text),
        tier=document.tier,
        scanned=len(lines_of_tests(source)) if document.damage else 0,
        rules=[rule.slug for rule in rules],
        near_misses=near_misses,
        near_miss_counts=counts,
        file=Subject(None, top.location, file_facts, hiding(top, None), whole),
        tests=tests,
    )


AUDITED = DataCollector(_audited)
# Also notes the code that each test runs, which a judge must see.
AUDITED_WITH_PARTS = DataCollector(partial(_audited, with_parts=True))


def _as_json(summaries: dict[str, Any]) -> Any:
    """With lists for tuples, so that a rule sees the same from the cache as from a worker."""
    return json.loads(json.dumps(summaries))


def _parts(test: Test) -> list[tuple[str, int, int, str]]:
    spans = [(group.header, "group") for group in test.groups]
    spans += [(frame.span, f"{frame.kind} {frame.name}".strip()) for frame in test.reaches]
    spans.append((test.span, "test"))
    return [(span.path, span.line, span.end_line, role) for span, role in spans]


def _near_misses(
    file: TestFile, rulings: Sequence[Ruling]
) -> tuple[list[tuple[str, str, int, str, str]], dict[str, int]]:
    def key(ruling: Ruling) -> tuple[str, Span | None]:
        return ruling.rule.slug, ruling.tests[0].header if ruling.tests else None

    settled = {key(ruling) for ruling in rulings if isinstance(ruling.verdict, Fail | Unsure)}
    kept = []
    counts = Counter[str]()
    for ruling in rulings:
        rule, verdict, tests = ruling
        if not isinstance(verdict, Pass) or not verdict.near_miss or key(ruling) in settled:
            continue
        if tests:
            settled.add(key(ruling))
        counts[rule.slug] += 1
        if counts[rule.slug] <= NEAR_MISSES_SHOWN:
            path, line = (tests[0].span.path, tests[0].line) if tests else (file.path, 1)
            kept.append((rule.slug, path, line, tests[0].name if tests else "", verdict.reason))
    return kept, dict(counts)
