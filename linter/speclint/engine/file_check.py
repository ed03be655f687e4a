"""One file, from its path to its result."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from traceback import print_exception

from speclint.config.catalog import Catalog
from speclint.config.options import Job
from speclint.config.selection import ignored_in, is_kind_selected, selected_rules
from speclint.engine import documents
from speclint.engine.findings import FindingBuilder
from speclint.engine.rule_runner import (
    RuleError,
    fault_of,
    one_smell_each,
    run_rules,
)
from speclint.engine.span_index import SpanIndex
from speclint.engine.suppression_checks import faults_if_unused, faults_in
from speclint.fs.globs import matches
from speclint.model.collector import CheckedFile, Ruling
from speclint.model.document import Document
from speclint.model.errors import PassedOverError, UnreadableError
from speclint.model.limits import MAX_NESTING, OUT_OF_MEMORY
from speclint.model.results import (
    FileResult,
    Finding,
    Lines,
    Outcome,
    Problem,
    SkillRecord,
    TestRecord,
    Undecided,
    UnusedIf,
)
from speclint.model.rule import Rule
from speclint.model.skills import Skill
from speclint.model.tests import Test, TestFile
from speclint.model.verdicts import Fail, NotApplicable, Pass, Unsure
from speclint.workspace import Workspace


class FileChecker:
    """Checks the files that share one configuration."""

    def __init__(self, workspace: Workspace, catalog: Catalog, job: Job) -> None:
        self.workspace = workspace
        self.catalog = catalog
        self.job = job
        self._in_full = catalog.expand(job.outcomes)
        self._rules: dict[str, list[Rule]] = {}

    def check(
        self, target: documents.Target, on_read: Callable[[int], None] | None = None
    ) -> FileResult:
        """The file's result. Whatever goes wrong with it is that result's `problem`.

        `on_read` hears how many tests the file has, before any is traced.
        """
        self.workspace.view.unread = {}
        try:
            document = documents.read(target, self.workspace)
            if document is None:
                return FileResult(target.path, ignored=True)
            if on_read and isinstance(document, TestFile):
                on_read(len(document.tests))
            result = self._result(document, self._rules_for(target))
            document.close()
            return result._replace(is_plugin_file=target.holds == "plugins")
        except PassedOverError as error:
            return FileResult(target.path, ignored=True, passed_over=str(error))
        except (UnreadableError, RuleError) as error:
            problem = str(error)
            _show_traceback(error.__cause__)
        except RecursionError:
            problem = f"it is nested more than {MAX_NESTING} levels deep"
        except MemoryError:
            problem = OUT_OF_MEMORY
        except Exception as error:
            problem = f"internal error: {type(error).__name__}: {error}"
            _show_traceback(error)
        return FileResult(target.path, problem=problem)

    def _rules_for(self, target: documents.Target) -> list[Rule]:
        settings = self.workspace.settings
        if target.holds not in self._rules:
            self._rules[target.holds] = selected_rules(self.catalog, settings, target.holds)
        ignored = ignored_in(self.catalog, settings, target.path)
        return [rule for rule in self._rules[target.holds] if rule.slug not in ignored]

    def _result(self, document: Document, rules: Sequence[Rule]) -> FileResult:
        job, settings, spans = self.job, self.workspace.settings, SpanIndex(document)
        rulings = run_rules(spans, rules, self._in_full, keep_near_misses=bool(job.collector))
        rulings, set_aside = self._by_selection(rulings)
        if settings.one_smell_each:
            rulings, yielded = one_smell_each(rulings, self._in_full)
            set_aside += yielded
        builder = FindingBuilder(spans, settings, self.catalog)
        findings: list[Finding] = []
        undecided: list[Undecided] = []
        outcomes: dict[Test | None, list[Outcome]] = defaultdict(list)
        for ruling in rulings:
            rule, verdict, tests = ruling
            if isinstance(verdict, (Pass, NotApplicable)):
                if rule.slug in self._in_full:
                    outcomes[tests[0] if tests else None].append(_outcome(rule.slug, verdict))
            elif isinstance(verdict, Fail):
                findings += builder.findings(rule, verdict, tests)
            else:
                undecided += self._undecided(ruling, verdict, builder)
        unused: list[UnusedIf] = []
        for comment in builder.suppressions.of(document.source):
            findings += faults_in(comment, rules, builder)
            unused += faults_if_unused(comment, rules, builder, self.catalog)
        records = [_record(test, outcomes.get(test, ())) for test in spans.tests]
        if job.extents:
            faults = [*findings, *(case.fault for case in undecided), *(u.finding for u in unused)]
            for index in {index for fault in faults for index in fault.subjects}:
                records[index] = records[index]._replace(extent=_extent(spans.tests[index]))
        collected = job.collector and job.collector.collect(CheckedFile(document, rules, rulings))
        broken = dict(self.workspace.view.unread)
        broken.update(document.broken_helpers if isinstance(document, TestFile) else {})
        return FileResult(
            path=document.path,
            tests=tuple(records),
            skill=_skill_record(document, outcomes[None]),
            findings=tuple(findings),
            undecided=tuple(undecided),
            suppressions=tuple(unused),
            collected=collected,
            rules=" ".join([rule.slug for rule in rules]),
            yields=_yields(rules, undecided) if settings.one_smell_each else (),
            set_aside=tuple(
                finding
                for rule, verdict, tests in set_aside
                for finding in builder.findings(rule, fault_of(rule, verdict), tests)
            ),
            gap=_gap(document, broken),
            broken_helpers=tuple(
                Problem(path, cause)
                for path, cause in broken.items()
                if cause and not matches(settings.exclude, path)
            ),
        )

    def _by_selection(self, rulings: Sequence[Ruling]) -> tuple[list[Ruling], list[Ruling]]:
        """The rulings to report, and the faults of kinds that are not selected."""
        kept, unselected = [], []
        for ruling in rulings:
            rule, verdict, _ = ruling
            is_fault = rule.kinds and isinstance(verdict, Fail | Unsure)
            kind = fault_of(rule, verdict).kind if is_fault else ""
            if not kind or is_kind_selected(self.catalog, self.workspace.settings, rule, kind):
                kept.append(ruling)
            else:
                unselected.append(ruling)
        return kept, unselected

    def _undecided(
        self, ruling: Ruling, unsure: Unsure, builder: FindingBuilder
    ) -> list[Undecided]:
        build, document = self.job.questions, builder.spans.document
        question = build(ruling.rule, unsure, document, ruling.tests) if build else None
        faults = builder.findings(ruling.rule, unsure.fault, ruling.tests)
        kinds = (kind for kind in ruling.rule.kinds if kind.name == unsure.fault.kind)
        is_reading = any(kind.verdict == "reading" for kind in kinds)
        return [Undecided(f, unsure.question, question, is_reading=is_reading) for f in faults]


def _yields(rules: Sequence[Rule], undecided: Sequence[Undecided]) -> tuple[tuple[str, str], ...]:
    asked = {case.fault.rule for case in undecided}
    return tuple((rule.slug, to) for rule in rules for to in rule.yields_to if to in asked)


def _outcome(slug: str, verdict: Pass | NotApplicable) -> Outcome:
    if isinstance(verdict, Pass):
        return Outcome(slug, "pass", verdict.reason, verdict.near_miss)
    return Outcome(slug, "n/a", verdict.reason)


def _gap(document: Document, broken_helpers: Mapping[str, str]) -> str:
    if not document.is_parsed:
        return "speclint could not parse all of it"
    return f"it loads {min(broken_helpers)}, which cannot be read" if broken_helpers else ""


def _record(test: Test, outcomes: Sequence[Outcome]) -> TestRecord:
    span, included_at = test.span, test.included_at
    return TestRecord(
        test.name,
        test.title,
        span.source.path,
        test.line,
        span.end_line,
        test.framework,
        test.state,
        included_at.location if included_at else None,
        tuple(outcomes),
    )


def _skill_record(document: Document, outcomes: Sequence[Outcome]) -> SkillRecord | None:
    if not isinstance(document, Skill):
        return None
    return SkillRecord(document.name, document.path, tuple(outcomes))


def _extent(test: Test) -> tuple[Lines, ...]:
    spans = [test.span, *(group.header for group in test.groups)]
    spans += [test.included_at] if test.included_at else []
    spans += [frame.span for frame in test.reaches] if test.state != "unparsed" else []
    return tuple(Lines(span.path, span.line, span.end_line) for span in spans)


def _show_traceback(error: BaseException | None) -> None:
    if error and os.environ.get("SPECLINT_DEBUG"):
        print_exception(error)
