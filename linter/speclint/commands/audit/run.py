"""An audit from start to finish: read, check the count, compare across files, ask, and record."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from speclint.commands.audit import history
from speclint.commands.audit.batches import read_suite
from speclint.commands.audit.collector import AUDITED
from speclint.commands.audit.foreign import foreign_files
from speclint.commands.audit.manifest import entry_for
from speclint.commands.audit.scope import SYNTAX_ERROR, engine_options, every_smell
from speclint.commands.audit.suite import suite_rules, with_suite_faults
from speclint.commands.audit.whole_files import judge_whole_files
from speclint.commands.audit.workdir import WorkFolder
from speclint.commands.judge.judging import judge_results, question_builder
from speclint.config.options import Options
from speclint.config.root import relative, resolve
from speclint.config.selection import is_selected
from speclint.engine.assemble import assemble
from speclint.engine.run import Progress, Run
from speclint.judge.options import JudgeOptions
from speclint.model.audit import Audit, Batch, Decided, Manifest, NearMiss, Seen, WholeFiles
from speclint.model.errors import SpeclintError
from speclint.model.results import FileResult, Problem, Report
from speclint.reports import Context
from speclint.reports.json import finding_json
from speclint.reports.project import Project
from speclint.reports.text import plural


class AuditRequest(NamedTuple):
    folder: str  # as the user typed it
    root: str
    smells: tuple[str, ...]
    options: Options
    judge: JudgeOptions
    context_window: int | None  # set only if whole files may be sent


def audit(
    request: AuditRequest, work: WorkFolder, progress: Progress | None = None
) -> tuple[Audit, Run]:
    """What the audit found, and the run behind it."""
    started = datetime.now(UTC).isoformat(timespec="microseconds")
    smells, judge = request.smells, request.judge
    questions = question_builder(request.root, judge)
    options = engine_options(request.options, smells)
    done, batches = read_suite(request.folder, options, questions, progress)
    folder = relative(resolve(request.folder), done.root)
    entries = [entry_for(result, done.view) for result in done.results]
    manifest = Manifest(entries, foreign_files(done))
    _store_evidence(work, done, folder, manifest, batches)
    damaged = any(result.problem or _syntax_errors(result) for result in done.results)
    if not (manifest.tests or manifest.foreign or damaged):
        raise SpeclintError(f"{request.folder}: no tests found, so there is nothing to audit")

    ran = {slug for file in map(AUDITED.of, done.results) if file for slug in file.rules}
    rules = suite_rules(done, [slug for slug in smells if slug in ran])
    results = with_suite_faults(done, rules if manifest.passes_gate else (), bool(questions))
    settled, judge_failed = judge_results(results, done.root, judge, done.settings.judge)
    enabled = [slug for slug in smells if is_selected(done.catalog, done.settings, slug)]
    whole, results = None, settled.results
    if request.context_window and manifest.foreign and enabled:
        whole = judge_whole_files(done, manifest.foreign, enabled, judge, request.context_window)
        ran.update(enabled if whole.assessed else ())
        results = [*results, *_results_of(whole)]
    report = assemble(results, settled.passed)

    not_run = {
        slug: "no test could be read" if slug in enabled else "the configuration turns it off"
        for slug in smells
        if slug not in ran or not (manifest.summarised or (whole and whole.assessed))
    }
    for slug, count in report.unassessed.items():
        not_run[slug] = f"it takes a reader, and none has judged {plural(count, 'test')}"
    if not manifest.passes_gate:
        skipped = "it is suite-wide, and too few tests could be read"
        not_run |= {rule.slug: skipped for rule in rules}
    near_misses, counts = _near_misses(settled.results)
    outcome = Audit(
        folder=folder or ".",
        started=started,
        smells=smells,
        left_out=tuple(slug for slug in every_smell() if slug not in smells),
        not_run=not_run,
        manifest=manifest,
        batches=batches,
        report=report,
        decided=_decided(settled.results, report),
        near_misses=near_misses,
        near_miss_counts=counts,
        not_assessed=sorted(_not_assessed(done, manifest, whole)),
        whole_files=whole,
        judge_failed=judge_failed or bool(whole and whole.failed),
    )
    return _with_history(outcome, done, work, results)


def _store_evidence(
    work: WorkFolder, done: Run, folder: str, manifest: Manifest, batches: Sequence[Batch]
) -> None:
    listing = {
        "entries": [entry._asdict() for entry in manifest.entries],
        "other_languages": [
            {"path": path, "language": language, "characters": size, "tests": len(lines)}
            for path, language, size, lines in manifest.foreign
        ],
    }
    work.store("manifest.json", {"folder": folder or ".", **manifest.totals(), **listing})
    work.drop_batches()
    project = Project(Context(done.root, done.root))
    by_path = {result.path: result for result in done.results}
    for number, batch in enumerate(batches, 1):
        results = [by_path[path] for path in batch.paths]
        content = {
            "files": batch.paths,
            "retried": batch.retried,
            "failed": {path: by_path[path].problem for path in batch.failed},
            "findings": [finding_json(finding, project) for finding in assemble(results).findings],
            "summaries": [summary for result in results for summary in _summaries(result)],
        }
        work.store(f"batch-{number:03}.json", content)


def _summaries(result: FileResult) -> Iterator[dict[str, Any]]:
    audited = AUDITED.of(result)
    facts = {test.position: test.facts for test in audited.tests} if audited else {}
    for index, test in enumerate(result.tests):
        if not test.included_at and test.state != "unparsed":
            place = {"path": test.path, "line": test.line, "name": test.name}
            yield {**place, "state": test.state, "facts": facts.get(index, {})}


def _results_of(whole: WholeFiles) -> Iterator[FileResult]:
    by_path: dict[str, FileResult] = {path: FileResult(path) for path in whole.assessed}
    for finding in whole.findings:
        result = by_path.get(finding.location.path) or FileResult(finding.location.path)
        by_path[result.path] = result._replace(findings=(*result.findings, finding))
    yield from by_path.values()


def _syntax_errors(result: FileResult) -> list[int]:
    return [finding.location.line for finding in result.findings if finding.is_damage]


def _not_assessed(done: Run, manifest: Manifest, whole: WholeFiles | None) -> Iterator[Problem]:
    for result, entry in zip(done.results, manifest.entries, strict=True):
        lines = _syntax_errors(result)
        if result.problem:
            yield Problem(result.path, f"it failed twice: {result.problem}")
        elif result.broken_helpers and not lines:
            yield Problem(result.path, result.gap)
        elif lines or entry.summarised < entry.tests:
            where = f" at line {lines[0]}" if lines else ""
            lost = f"{entry.tests - entry.summarised:,} of its {plural(entry.tests, 'test')}"
            yield Problem(result.path, f"speclint could not parse it{where}, which costs {lost}")
    if whole:
        yield from whole.problems
        return
    for file in manifest.foreign:
        tests = plural(len(file.lines), "test")
        yield Problem(file.path, f"speclint has no reader for {file.language} ({tests})")


def _near_misses(results: Sequence[FileResult]) -> tuple[list[NearMiss], Counter[str]]:
    found: list[NearMiss] = []
    counts = Counter[str]()
    for result in results:
        if audited := AUDITED.of(result):
            found += map(NearMiss._make, audited.near_misses)
            counts.update(audited.near_miss_counts)
        for test in result.tests:  # the only outcomes here are the judge's passes
            for outcome in test.outcomes:
                found.append(
                    NearMiss(outcome.rule, test.path, test.line, test.name, outcome.reason)
                )
                counts[outcome.rule] += not outcome.near_miss
    return list(dict.fromkeys(found)), counts


def _decided(results: Sequence[FileResult], report: Report) -> Decided:
    verdicts = sum(
        len(set(audited.rules) - {SYNTAX_ERROR})
        * sum(test.state == "runs" for test in result.tests)
        for result in results
        if (audited := AUDITED.of(result))
    )
    by_judge = report.summary.judge_passed
    by_judge += sum(finding.decided_by == "judge" for finding in report.findings)
    undecided = len(report.undecided)
    return Decided(max(verdicts - by_judge - undecided, 0), by_judge, undecided)


def _with_history(
    outcome: Audit, done: Run, work: WorkFolder, results: Sequence[FileResult]
) -> tuple[Audit, Run]:
    report = outcome.report
    record = history.record_of(
        done.root, outcome.folder, outcome.smells, outcome.started, report, not outcome.shortfall
    )
    # What is now unread, undecided or suppressed is not known to be fixed.
    unknown = {*outcome.not_run, *(problem.path for problem in outcome.not_assessed)}
    unknown.update(case.fault.fingerprint for case in report.undecided)
    unknown.update(
        finding.fingerprint for r in results for finding in r.findings if finding.suppressed_by
    )
    unknown.update(fault.fingerprint for result in results for fault in result.set_aside)
    examined, checked = done.examined.settled(results), {result.path for result in done.results}

    def is_fixed(seen: Seen) -> bool:
        if not unknown.isdisjoint((seen.fingerprint, seen.rule, seen.path)):
            return False
        # Any file may have led to a finding in a helper.
        is_own = seen.path in checked
        return examined.is_fixed(seen.rule, seen.path, None) if is_own else not examined.gaps

    notes = [note for note in done.notes if "nothing to check" not in note]
    changes = history.changes_since_last(done.root, work.path, record, is_fixed, notes)
    work.store(history.RECORD, record)
    return outcome._replace(changes=changes), done._replace(notes=tuple(notes))
