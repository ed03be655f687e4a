"""Turns a fail, which points into syntax trees, into findings that stand by themselves."""

from collections.abc import Sequence
from hashlib import sha256

from speclint.config.catalog import Catalog
from speclint.config.selection import ignored_in
from speclint.engine.span_index import SpanIndex
from speclint.engine.suppressions import Suppressions
from speclint.model.results import Finding, Note, ProposedFix, TestRef, TextEdit
from speclint.model.rule import Rule
from speclint.model.settings import Settings
from speclint.model.source import Span
from speclint.model.tests import Test
from speclint.model.verdicts import Fail, Fix


class FindingBuilder:
    def __init__(self, spans: SpanIndex, settings: Settings, catalog: Catalog) -> None:
        self.spans = spans
        self.suppressions = Suppressions(spans)
        self._indexes = {test: index for index, test in enumerate(spans.tests)}
        self._settings = settings
        self._catalog = catalog

    def findings(self, rule: Rule, fail: Fail, tests: Sequence[Test] = ()) -> list[Finding]:
        """One for each test, since a suppression may hide it for one test and not another."""
        path, own = fail.span.path, self.spans.document.path
        if path != own and rule.slug in ignored_in(self._catalog, self._settings, path):
            return []
        return [self._finding(rule, fail, test) for test in tests or (None,)]

    def _finding(self, rule: Rule, fail: Fail, test: Test | None) -> Finding:
        span = fail.span
        related = [Note(part.span.location, part.message) for part in fail.related]
        is_inside = test is not None and test.span.contains(span)
        holder = test if is_inside else self.spans.test_at(span)
        affects: tuple[TestRef, ...] = ()
        if test and not is_inside:
            affects = (TestRef(test.span.path, test.line, test.name),)
        elif test and test.included_at:
            related.append(Note(test.included_at.location, "included here"))
        name = holder.written_name or holder.name if holder else self._groups_around(span)
        subject = test or holder
        hiding = self.suppressions.hiding(rule.slug, span, subject)
        return Finding(
            rule=rule.slug,
            severity=self._settings.severity.get(rule.slug) or fail.severity or rule.severity,
            location=span.location,
            message=fail.message,
            help=fail.help,
            fingerprint=_fingerprint(rule.slug, span, name),
            label=fail.label,
            test=TestRef(holder.span.path, holder.line, name) if holder else None,
            related=tuple(related),
            affects=affects,
            fix=_proposed(fail.fix) if fail.fix else None,
            subjects=(self._indexes[subject],) if subject else (),
            suppressed_by=tuple(comment.span.location for comment in hiding),
            kind=fail.kind or rule.slug,
            is_damage=rule.reports_damage,
        )

    def _groups_around(self, span: Span) -> str:
        """Tells equal hooks apart. A shared group's are also seen from files that lack its name."""
        groups = self.spans.groups_at(span)
        is_shared = any(group.kind == "shared" for group in groups)
        return "" if is_shared else " ".join(group.title for group in groups)


def _fingerprint(slug: str, span: Span, holder: str) -> str:
    identity = "\0".join((slug, span.path, holder, "".join(span.text.split())))
    return sha256(identity.encode(errors="replace")).hexdigest()[:20]


def _proposed(fix: Fix) -> ProposedFix:
    edits = tuple(TextEdit(edit.span.location, edit.text) for edit in fix.edits)
    rewrite = Note(fix.rewrite.span.location, fix.rewrite.name) if fix.rewrite else None
    return ProposedFix(fix.title, fix.safe, edits, rewrite)
