"""Runs the suite-wide part of each rule, and files what it finds with the other results."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256

from speclint.commands.audit.collector import AUDITED, AuditedFile, Subject
from speclint.engine.run import Run
from speclint.judge.slices import without_comments
from speclint.languages.registry import language_of
from speclint.model.errors import SpeclintError
from speclint.model.results import (
    Excerpt,
    FileResult,
    Finding,
    Note,
    Question,
    TestRef,
    Undecided,
)
from speclint.model.source import Location
from speclint.model.suite import FileSummary, SuiteFault, SuiteRule, TestSummary


def suite_rules(done: Run, smells: Sequence[str]) -> list[SuiteRule]:
    rules = (done.catalog.load(slug)(done.settings.rules.get(slug)) for slug in smells)
    return [rule for rule in rules if isinstance(rule, SuiteRule)]


def with_suite_faults(done: Run, rules: Sequence[SuiteRule], questions: bool) -> list[FileResult]:
    findings: dict[str, list[Finding]] = defaultdict(list)
    cases: dict[str, list[Undecided]] = defaultdict(list)
    for rule in rules:
        suite = _Suite(done, rule)
        try:
            faults = list(rule.check_suite(suite.files))
        except Exception as error:
            kind = type(error).__name__
            raise SpeclintError(f"rule `{rule.slug}` raised {kind}: {error}") from error
        for fault in filter(suite.is_new, faults):
            finding = suite.finding(fault)
            if fault.question:
                question = suite.question(fault) if questions else None
                cases[finding.location.path].append(Undecided(finding, fault.question, question))
            else:
                findings[finding.location.path].append(finding)
    return [
        result._replace(
            findings=(*result.findings, *findings.get(result.path, ())),
            undecided=(*result.undecided, *cases.get(result.path, ())),
        )
        for result in done.results
    ]


class _Suite:
    """The suite as one rule sees it, and the way back from a summary to its file."""

    def __init__(self, done: Run, rule: SuiteRule) -> None:
        self.files: list[FileSummary] = []
        self._done = done
        self._rule = rule
        self._source = lru_cache(maxsize=64)(done.view.source)
        self._subjects: dict[int, Subject] = {}  # by the id of its summary
        self._reported: set[tuple[str, int]] = set()
        for result in done.results:
            if (audited := AUDITED.of(result)) and rule.slug in audited.rules:
                self._add(result, audited)

    def _add(self, result: FileResult, audited: AuditedFile) -> None:
        rule = self._rule
        tests = []
        for subject in audited.tests:
            if rule.slug in subject.facts and subject.position is not None:
                record, facts = result.tests[subject.position], subject.facts[rule.slug]
                test = TestSummary(subject.location, record.name, record.title, facts)
                self._subjects[id(test)] = subject
                tests.append(test)
        whole = audited.file
        self.files.append(FileSummary(result.path, audited.tier, tests, whole.facts[rule.slug]))
        self._subjects[id(self.files[-1])] = whole
        for finding in result.findings:
            if finding.rule in (rule.slug, *rule.yields_to):
                self._reported.update((result.path, index) for index in finding.subjects)

    def is_new(self, fault: SuiteFault) -> bool:
        subject = self._subjects[id(fault.at)]
        return (subject.location[0], subject.position) not in self._reported

    def finding(self, fault: SuiteFault) -> Finding:
        slug, at = self._rule.slug, fault.at
        subject, location = self._subjects[id(at)], self._location(at)
        test = (
            TestRef(location.path, location.line, at.name) if isinstance(at, TestSummary) else None
        )
        identity = "\0".join((slug, location.path, test.name if test else "", "suite"))
        settings = self._done.project.scope_of(location.path).settings
        return Finding(
            rule=slug,
            severity=settings.severity.get(slug) or self._rule.severity,
            location=location,
            message=fault.message,
            help=fault.help,
            fingerprint=short_hash(identity, 20),
            test=test,
            kind=fault.kind or slug,
            related=tuple(Note(self._location(other), text) for other, text in fault.related),
            subjects=() if subject.position is None else (subject.position,),
            suppressed_by=tuple(subject.hiding.get(slug, ())),
        )

    def question(self, fault: SuiteFault) -> Question:
        rule, at = self._rule, fault.at
        if rule.criteria is None:
            raise SpeclintError(f"rule `{rule.slug}` asks a question, but declares no `criteria`")
        excerpts = self._excerpts(at, "")
        others = [
            excerpt for other, _ in fault.related for excerpt in self._excerpts(other, "other ")
        ]
        words = [word for excerpt in (*excerpts, *others) for word in _words_of_code(excerpt)]
        return Question(
            key=short_hash("\0".join((rule.slug, str(rule.criteria.version), *words)), 32),
            rule=rule.slug,
            criteria=rule.criteria.text,
            text=fault.question,
            about=at.name if isinstance(at, TestSummary) else at.path,
            excerpts=tuple(map(self._without_comments, excerpts)),
            evidence=tuple(map(self._without_comments, others)),
        )

    def _without_comments(self, excerpt: Excerpt) -> Excerpt:
        source, last = self._source(excerpt.path), excerpt.line + excerpt.text.count("\n")
        return excerpt._replace(text=without_comments(source).line_span(excerpt.line, last).text)

    def _location(self, summary: TestSummary | FileSummary) -> Location:
        return self._subjects[id(summary)].location

    def _excerpts(self, summary: TestSummary | FileSummary, prefix: str) -> list[Excerpt]:
        return [
            Excerpt(path, line, self._source(path).line_span(line, end).text, prefix + role)
            for path, line, end, role in self._subjects[id(summary)].parts
        ]


def _words_of_code(excerpt: Excerpt) -> list[str]:
    """What a question's key hashes. To change it would void stored answers."""
    language = language_of(excerpt.path)
    marker = language.comments.line if language else "#"
    code = (line for line in excerpt.text.split("\n") if not line.lstrip().startswith(marker))
    return [word for line in code for word in line.partition(f" {marker} ")[0].split()]


def short_hash(text: str, length: int) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:length]
