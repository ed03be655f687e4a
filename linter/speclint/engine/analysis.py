"""One file, from its path to its result."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from importlib import import_module

from speclint import readers
from speclint.engine.catalog import Catalog
from speclint.engine.options import Job as Job
from speclint.engine.questions import build_question
from speclint.engine.selection import ignored_in, selected_rules
from speclint.engine.suppressions import Suppressions
from speclint.engine.verdicts import RuleError, Ruling, overrides, rule_on
from speclint.model.document import Document
from speclint.model.errors import UnreadableError
from speclint.model.limits import MAX_NESTING
from speclint.model.results import (
    FileResult,
    Finding,
    Note,
    Outcome,
    ProposedFix,
    SkillRecord,
    TestRecord,
    TestRef,
    TextEdit,
    Undecided,
    UnusedIf,
)
from speclint.model.rule import Rule
from speclint.model.skills import Skill
from speclint.model.tests import Test, TestFile
from speclint.model.verdicts import Fail, Fix, NotApplicable, Pass, Unsure
from speclint.readers.workspace import Workspace

OUT_OF_MEMORY = "there is not enough memory to read it"


class Analyser:
    """Checks the files that share one configuration."""

    def __init__(self, workspace: Workspace, catalog: Catalog, job: Job) -> None:
        self.workspace = workspace
        self.catalog = catalog
        self.job = job
        self._rules: dict[str, list[Rule]] = {}

    def analyse(self, target: readers.Target) -> FileResult:
        """Never raises for the file's sake: what went wrong is the result's `problem`."""
        try:
            document = readers.read(target, self.workspace)
            if document is None:
                return FileResult(target.path, ignored=True)
            return self._result(document, self._rules_for(target))
        except (UnreadableError, RuleError) as error:
            problem = str(error)
        except RecursionError:
            problem = f"it is nested more than {MAX_NESTING} levels deep"
        except MemoryError:
            problem = OUT_OF_MEMORY
        except Exception as error:
            problem = f"internal error: {type(error).__name__}: {error}"
        return FileResult(target.path, problem=problem)

    def _rules_for(self, target: readers.Target) -> list[Rule]:
        settings = self.workspace.settings
        if target.holds not in self._rules:
            self._rules[target.holds] = selected_rules(self.catalog, settings, target.holds)
        ignored = ignored_in(self.catalog, settings, target.path)
        return [rule for rule in self._rules[target.holds] if rule.slug not in ignored]

    def _result(self, document: Document, rules: Sequence[Rule]) -> FileResult:
        rulings = rule_on(document, rules, self.job.outcomes, bool(self.job.digest))
        locator = _Locator(document, self.workspace, self.catalog)
        findings: list[Finding] = []
        undecided: list[Undecided] = []
        outcomes: dict[Test | None, list[Outcome]] = defaultdict(list)
        for ruling in rulings:
            rule, verdict, tests = ruling
            if isinstance(verdict, Fail):
                findings += locator.findings(rule, verdict, tests)
            elif isinstance(verdict, Unsure):
                undecided += self._undecided(ruling, verdict, document, locator)
            elif self.job.outcomes:
                outcomes[tests[0] if tests else None].append(_outcome(rule, verdict))
        on_suppressions, unused = _check_suppressions(document, rules, locator)
        digest = None
        if self.job.digest:
            module, _, function = self.job.digest.partition(":")
            digest = getattr(import_module(module), function)
            digest = digest(document, rulings, rules, self.workspace.settings)
        skill = None
        if isinstance(document, Skill):
            skill = SkillRecord(document.name, document.path, tuple(outcomes[None]))
        return FileResult(
            path=document.path,
            tests=tuple([_record(test, outcomes.get(test, ())) for test in locator.tests]),
            skill=skill,
            findings=(*findings, *on_suppressions),
            undecided=tuple(undecided),
            suppressions=tuple(unused),
            digest=digest,
        )

    def _undecided(
        self, ruling: Ruling, unsure: Unsure, document: Document, locator: "_Locator"
    ) -> list[Undecided]:
        question = None
        if self.job.questions:
            test = ruling.tests[0] if ruling.tests else None
            question = build_question(ruling.rule, unsure, document, test)
        faults = locator.findings(ruling.rule, unsure.fault, ruling.tests)
        return [Undecided(fault, unsure.question, question) for fault in faults]


class _Locator:
    """Turns a fail, which points into syntax trees, into findings that stand by themselves."""

    def __init__(self, document: Document, workspace: Workspace, catalog: Catalog) -> None:
        self.tests = document.tests if isinstance(document, TestFile) else []
        self.suppressions = Suppressions(document)
        self._indexes = {test: index for index, test in enumerate(self.tests)}
        self._settings = workspace.settings
        self._catalog = catalog
        self._path = document.path

    def findings(self, rule: Rule, fail: Fail, tests: Sequence[Test] = ()) -> list[Finding]:
        """One for each test, since a suppression may hide it for one test and not another."""
        path = fail.span.path
        if path != self._path and rule.slug in ignored_in(self._catalog, self._settings, path):
            return []
        return [self._finding(rule, fail, test) for test in tests or (None,)]

    def _finding(self, rule: Rule, fail: Fail, test: Test | None) -> Finding:
        span = fail.span
        related = [Note(part.span.location, part.message) for part in fail.related]
        holder, affects = None, None
        if test is not None and test.span.contains(span):
            holder = TestRef(test.span.path, test.line, test.written_name or test.name)
            if test.included_at:
                related.append(Note(test.included_at.location, "included here"))
        elif test is not None:
            affects = TestRef(test.span.path, test.line, test.name)
        evidence = "".join(span.text.split())
        identity = "\0".join((rule.slug, span.path, holder.name if holder else "", evidence))
        hiding = self.suppressions.hiding(rule.slug, span, test)
        return Finding(
            rule=rule.slug,
            severity=self._settings.severity.get(rule.slug) or fail.severity or rule.severity,
            location=span.location,
            message=fail.message,
            help=fail.help,
            fingerprint=sha256(identity.encode(errors="replace")).hexdigest()[:20],
            label=fail.label,
            test=holder,
            related=tuple(related),
            affects=(affects,) if affects else (),
            fix=_proposed(fail.fix) if fail.fix else None,
            subjects=(self._indexes[test],) if test else (),
            suppressed_by=tuple(one.span.location for one in hiding),
        )


def _check_suppressions(
    document: Document, rules: Sequence[Rule], locator: _Locator
) -> tuple[list[Finding], list[UnusedIf]]:
    findings: list[Finding] = []
    unused: list[UnusedIf] = []
    ran = {rule.slug for rule in rules if not overrides(rule, "check_unused_suppression")}
    for suppression in locator.suppressions.of(document.source):
        decidable = locator.suppressions.is_decidable(suppression)
        for rule in rules:
            for fail in rule.check_suppression(suppression):
                findings += locator.findings(rule, fail) if isinstance(fail, Fail) else []
            for slug in suppression.slugs:
                if not decidable or slug not in ran:
                    continue
                for fail in rule.check_unused_suppression(suppression, slug):
                    if isinstance(fail, Fail):
                        [finding] = locator.findings(rule, fail)
                        unused.append(UnusedIf(suppression.span.location, slug, finding))
    return findings, unused


def _proposed(fix: Fix) -> ProposedFix:
    edits = tuple(TextEdit(edit.span.location, edit.text) for edit in fix.edits)
    rewrite = Note(fix.rewrite.span.location, fix.rewrite.name) if fix.rewrite else None
    return ProposedFix(fix.title, fix.safe, edits, rewrite)


def _outcome(rule: Rule, verdict: Pass | NotApplicable) -> Outcome:
    if isinstance(verdict, Pass):
        return Outcome(rule.slug, "pass", verdict.reason, verdict.near_miss)
    return Outcome(rule.slug, "n/a", verdict.reason)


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
