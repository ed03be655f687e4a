"""The audit report."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import get_args

from speclint.config.catalog import Catalog
from speclint.model.audit import LEAST_PERCENT, MOST_TESTS, NEAR_MISSES_SHOWN, Audit, Seen
from speclint.model.results import Finding
from speclint.model.rule import Priority
from speclint.reports import Context
from speclint.reports.habits import habits
from speclint.reports.manual import manual
from speclint.reports.project import Project
from speclint.reports.text import markdown, markdown_code, plural

_WORST_FILES = 10
_MOST_LISTED = 20


def render(audit: Audit, context: Context) -> str:
    writer = _Writer(audit, Project(context), (context.catalog or Catalog)())
    sections = (
        writer.header(),
        writer.summary(),
        writer.findings(),
        writer.near_misses(),
        writer.undecided(),
        writer.out_of_scope(),
    )
    return "\n\n".join(block for section in sections for block in section if block) + "\n"


class _Writer:
    """Each section is a run of Markdown blocks."""

    def __init__(self, audit: Audit, project: Project, catalog: Catalog) -> None:
        self._audit = audit
        self._project = project
        self._priorities = {slug: catalog.load(slug).priority for slug in audit.smells}
        self._slugs = sorted(audit.smells, key=self._rank)
        self._pages = {slug: manual(slug, catalog).page for slug in audit.smells}
        smelly = (finding for finding in audit.report.findings if finding.rule in self._priorities)
        self._findings = sorted(
            smelly, key=lambda finding: (self._rank(finding.rule), finding.location)
        )
        self._found = Counter(finding.rule for finding in self._findings)
        self._open = Counter(case.fault.rule for case in audit.report.doubts)
        self._foreign = {file.path for file in audit.manifest.foreign}

    def header(self) -> Iterator[str]:
        audit, manifest = self._audit, self._audit.manifest
        smells = ", ".join(f"`{slug}`" for slug in audit.smells)
        tiers = ", ".join(f"{tier} ({plural(n, 'file')})" for tier, n in manifest.tiers.items())
        yield "# Test suite audit"
        yield _bullets(
            f"**Scope:** {self._place(audit.folder)}, for "
            + (smells if audit.left_out else f"all {len(audit.smells)} smells: {smells}"),
            f"**Date:** {_date(audit.started)}",
            f"**Suite manifest:** {plural(len(manifest.entries), 'file')}, "
            f"{plural(manifest.characters, 'character')}, {plural(manifest.tests, 'test')}; "
            f"frameworks: {', '.join(manifest.frameworks) or 'none'}; "
            f"tier conventions: {tiers or 'none'}",
        )
        if audit.shortfall:
            yield f"> **Warning: audit incomplete.** It is not a clean bill: {audit.shortfall}."
        elif audit.not_assessed:
            files = plural(len(audit.not_assessed), "file")
            yield f"> Not assessed, or not in full: {files}. The last section names each."

    def summary(self) -> Iterator[str]:
        audit, manifest, decided = self._audit, self._audit.manifest, self._audit.decided
        files = Counter(finding.location.path for finding in self._findings)
        yield "## Summary"
        yield f"{plural(len(self._findings), 'finding')} in {plural(len(files), 'file')}."
        rows = ["| Smell | Priority | Findings | Undecided |", "|---|---|---:|---:|"]
        for slug in self._slugs:
            found = f"{self._found[slug]:,}"
            if slug in audit.not_run:
                found = f"{found}, not assessed in full" if self._found[slug] else "not assessed"
            rows.append(f"| `{slug}` | {self._priorities[slug]} | {found} | {self._open[slug]:,} |")
        yield "\n".join(rows)
        if files:
            worst = sorted(files, key=lambda path: (-files[path], path))[:_WORST_FILES]
            rows = [f"| {self._place(path)} | {files[path]:,} |" for path in worst]
            yield "\n".join(["| Worst files | Findings |", "|---|---:|", *rows])
        retried = sum(batch.retried for batch in audit.batches)
        failed = sum(bool(batch.failed) for batch in audit.batches)
        share = manifest.summarised * 1000 // manifest.tests / 10 if manifest.tests else 100
        counted = f"{manifest.summarised:,} of {plural(manifest.tests, 'test')} summarised"
        gate = "passed" if manifest.passes_gate else f"failed, being under {LEAST_PERCENT}%"
        hidden = audit.report.summary.suppressed
        yield _bullets(
            f"**Batches:** {len(audit.batches):,}; {retried:,} retried, {failed:,} failed.",
            f"**Integrity gate:** {gate}: {counted} ({share:g}%)."
            + ("" if manifest.passes_gate else " The suite-wide rules were skipped."),
            f"**Decided:** {plural(decided.by_rule, 'verdict')} by rule, "
            f"{decided.by_judge:,} by judge, and {decided.undecided:,} not at all.",
            f"**Suppressed:** {plural(hidden, 'finding')}, by comments." if hidden else "",
            self._whole_files(),
            self._changes(),
        )

    def findings(self) -> Iterator[str]:
        audit = self._audit
        yield "## Findings"
        for number, (finding, *alike) in enumerate(habits(self._findings), 1):
            yield f"### {number}. {self._place(*finding.location[:2])}: {finding.rule}"
            yield self._finding(finding, alike)
        for slug in self._slugs:
            if slug in audit.not_run:
                yield f"Scope `{slug}`: not assessed, since {audit.not_run[slug]}."
            elif not self._found[slug]:
                partly = " This covers only the tests that were read." if audit.shortfall else ""
                yield f"No findings for scope `{slug}` ({self._open[slug]:,} undecided).{partly}"

    def near_misses(self) -> Iterator[str]:
        audit = self._audit
        yield "## Tests considered but not flagged"
        if not audit.near_misses:
            yield "None."
        for slug in self._slugs:
            misses = [miss for miss in audit.near_misses if miss.rule == slug]
            # One of each reason says more than several of the first.
            varied = dict.fromkeys(
                [*{miss.reason: miss for miss in misses[::-1]}.values(), *misses]
            )
            shown = sorted(list(varied)[:NEAR_MISSES_SHOWN])
            more = audit.near_miss_counts[slug] - len(shown)
            yield _bullets(
                *(
                    f"`{slug}`: {self._place(miss.path, miss.line)}{_named(miss.test)}: "
                    f"{markdown(miss.reason)}"
                    for miss in shown
                ),
                f"`{slug}`: and {more:,} more" if more > 0 else "",
            )

    def undecided(self) -> Iterator[str]:
        cases = sorted(self._audit.report.doubts, key=lambda case: self._rank(case.fault.rule))
        yield "## Undecided"
        if not cases:
            yield "None."
            return
        yield "These are neither findings nor clean. `--judge` puts them to a model."
        for slug, group in groupby(cases, key=lambda case: case.fault.rule):
            yield _bullets(
                *(
                    f"`{slug}`: {self._place(*case.fault.location[:2])}: {markdown(case.text)}"
                    + "".join(
                        f" See {self._place(*n.location[:2])}." for n in case.fault.related[:1]
                    )
                    + ("" if case.reason == "no judge" else f" ({markdown(case.reason)})")
                    for case in group
                )
            )

    def out_of_scope(self) -> Iterator[str]:
        audit, foreign = self._audit, self._audit.manifest.foreign
        yield "## Out-of-scope requests"
        if foreign and audit.whole_files is None:
            tests = plural(sum(len(file.lines) for file in foreign), "test")
            yield (
                f"Not assessed, and outside the integrity gate: {plural(len(foreign), 'test file')}"
                f" in other languages, with about {tests}."
                " `--judge-whole-files` sends such files whole to a model."
            )
        if audit.report.unassessed:
            yield "For the smells that take a reader, use `--judge` or `judge export --for audit`."
        listed = _bullets(
            *(
                f"{self._place(path)}: not assessed, since {markdown(reason)}"
                for path, reason in audit.not_assessed
            ),
            *(f"`{slug}`: not assessed, since {why}" for slug, why in audit.not_run.items()),
            *(f"`{slug}`: not assessed, since `--smells` leaves it out" for slug in audit.left_out),
        )
        yield listed or "None."

    def _finding(self, finding: Finding, alike: Sequence[Finding]) -> str:
        path, line = finding.location[:2]
        place, code = self._place(path, line), self._project.code(finding.location)
        also = ", ".join(self._place(*other.location[:2]) for other in alike)
        others = [f"{self._place(*n.location[:2])}: {markdown(n.message)}" for n in finding.related]
        affects = f", which affects {plural(len(finding.affects), 'test')}" * bool(finding.affects)
        by = "the judge, from the whole file" if path in self._foreign else finding.decided_by
        page = self._pages[finding.rule]
        return _bullets(
            f"**Place:** {place}{_named(finding.test.name if finding.test else '')}{affects}",
            f"**Also in {plural(len(alike), 'more place')}:** {also}" if alike else "",
            f"**Smell:** `{finding.rule}` ({self._priorities[finding.rule]}), decided by {by}",
            f"**Evidence:** {markdown(finding.message)}"
            + _nested([*([markdown_code(code)] if code else []), *others]),
            f"**Why it matters:** {_opening(page, 'Why it matters')}",
            f"**Remedy:** {markdown(finding.help)}",
            f"**Why it is not the usual look-alike:** {_opening(page, 'Look-alikes')}",
        )

    def _whole_files(self) -> str:
        whole = self._audit.whole_files
        if whole is None:
            return ""
        found = sum(finding.location.path in self._foreign for finding in self._findings)
        budget = (
            f"the input budget of {whole.token_budget:,} tokens, 60% of the context window"
            if whole.bound_by == "input"
            else f"the output budget of {MOST_TESTS} tests a reply"
        )
        return (
            f"**Whole files:** with `--judge-whole-files`, the judge assessed "
            f"{len(whole.assessed):,} of {plural(len(self._foreign), 'file')} in other languages, "
            f"which gave {plural(found, 'finding')}. Batches: {whole.batches:,}, bound by {budget}."
        )

    def _changes(self) -> str:
        changes = self._audit.changes
        if changes is None:
            return "**Since the last audit:** this is the first audit of this scope."

        def listed(word: str, some: Sequence[Seen]) -> list[str]:
            return [f"{word}: {markdown(s.rule)} at {self._place(s.path, s.line)}" for s in some]

        when = markdown(_date(changes.since)) + ("" if changes.was_complete else ", a partial one")
        return (
            f"**Since the last audit** ({when}): {len(changes.new):,} new, "
            f"{len(changes.fixed):,} fixed."
            + _nested(listed("new", changes.new))
            + _nested(listed("fixed", changes.fixed))
        )

    def _rank(self, slug: str) -> tuple[int, str]:
        return get_args(Priority).index(self._priorities[slug]), slug

    def _place(self, path: str, line: int = 0) -> str:
        return markdown_code(self._project.shown(path) + (f":{line}" if line else ""))


def _bullets(*items: str) -> str:
    return "\n".join(f"- {item}" for item in items if item)


def _nested(items: Sequence[str]) -> str:
    more = [f"and {len(items) - _MOST_LISTED:,} more"] if len(items) > _MOST_LISTED else []
    return "".join(f"\n  - {item}" for item in (*items[:_MOST_LISTED], *more))


def _named(test: str) -> str:
    return f", “{markdown(test)}”" if test else ""


def _date(stamp: str) -> str:
    return f"{stamp[:19].replace('T', ' ')} UTC"


def _opening(page: str, heading: str) -> str:
    """The first paragraph of a section of a rule's manual page."""
    found = re.search(rf"^## {heading}\n+(.+?)(?:\n\n|\Z)", page, re.MULTILINE | re.DOTALL)
    return " ".join(found[1].split()) if found else "The rule's page lists what it leaves alone."
