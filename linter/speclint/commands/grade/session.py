"""One run of `grade`: check the specs, write what is known, then fill in answers as they come."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from speclint.commands.grade import folders
from speclint.commands.grade.collector import REQUEST_SPEC
from speclint.commands.grade.grading import grade_spec
from speclint.commands.grade.selection import Wanted, choose
from speclint.commands.judge.judging import Judged, answer, question_builder
from speclint.config.catalog import Catalog
from speclint.config.options import Job, Options
from speclint.config.root import find_root, relative
from speclint.engine.run import Progress, Run, run
from speclint.judge.apply import questions_in
from speclint.judge.options import JudgeOptions
from speclint.judge.verdict_file import Answer, Failure
from speclint.model.grades import SpecGrades
from speclint.model.results import FileResult, Question
from speclint.reports import Context
from speclint.reports.grade_report import report_files
from speclint.reports.grade_summary import summary
from speclint.reports.project import Project

PACK = "request"


class Graded(NamedTuple):
    specs: list[SpecGrades]
    results: list[FileResult]  # with only the pack's verdicts on the chosen examples
    folders: dict[str, str]  # by spec, as seen from the working directory
    summaries: dict[str, str]  # by spec, as written to its folder
    run: Run
    judge_failed: bool

    @property
    def context(self) -> Context:
        return Context(self.run.root, os.getcwd())

    @property
    def damage(self) -> list[tuple[str, int]]:
        """The first line that could not be parsed, in each request spec that has one."""
        specs = ((result.path, REQUEST_SPEC.of(result)) for result in self.run.results)
        return [(path, spec.damage[0]) for path, spec in specs if spec and spec.damage]


def grade(
    wanted: Sequence[Wanted],
    options: Options,
    judge: JudgeOptions,
    output_dir: str | None,
    write: bool,
    progress: Progress | None = None,
) -> Graded:
    catalog = Catalog()
    pack = sorted(catalog.expand([PACK]))
    smells = sorted(filter(catalog.is_default, catalog.expand(["smell"]))) if write else []
    paths = list(dict.fromkeys(target.path for target in wanted))
    questions = question_builder(find_root(paths[0]), judge)
    job = Job(questions, outcomes=(PACK,), collector=REQUEST_SPEC)
    done = run(
        paths, options._replace(rules=(PACK, *smells), holds="tests"), job, progress=progress
    )
    chosen = choose(wanted, done)
    results = {
        result.path: _narrowed(result, set(chosen[result.path]), pack)
        for result in done.results
        if result.path in chosen
    }
    project = Project(Context(done.root, os.getcwd()))
    store = None
    if write and chosen:
        store = folders.Folders(
            output_dir or os.path.join(done.root, folders.DEFAULT), not output_dir
        )
    so_far = Judged({}, {})
    specs: dict[str, SpecGrades] = {}
    shown: dict[str, str] = {}
    summaries: dict[str, str] = {}

    def publish(path: str) -> None:
        [settled] = so_far.settle([results[path]]).results
        spec = specs[path] = grade_spec(settled, chosen[path], pack, so_far.failures)
        if store:
            shown[path] = relative(os.path.abspath(store.of(path)), os.getcwd())
            summaries[path] = summary(spec, shown[path], project)
            store.write(path, {**report_files(spec, project), "summary.md": summaries[path]})

    def record(question: Question, result: Answer | Failure) -> None:
        if isinstance(result, Answer):
            so_far.answers[question.key] = result
        else:
            so_far.failures[question.key] = result
        for path in askers[question.key] if judge.enabled else ():
            publish(path)

    askers: dict[str, list[str]] = {}
    for path, result in results.items():
        for question in questions_in([result]):
            askers.setdefault(question.key, []).append(path)
        if judge.enabled:
            publish(path)
    judged = answer(questions_in(results.values()), done.root, judge, done.settings.judge, record)
    for path in results:
        publish(path)
    settled = [
        result._replace(findings=tuple(found for found in result.findings if found.rule in pack))
        for result in judged.settle(results.values()).results
    ]
    return Graded([specs[path] for path in chosen], settled, shown, summaries, done, judged.failed)


def _narrowed(result: FileResult, chosen: set[int], pack: Sequence[str]) -> FileResult:
    """Leaves out other examples, and the smells' questions: a grade pays for neither."""
    return result._replace(
        findings=tuple(
            finding
            for finding in result.findings
            if not finding.subjects or chosen.intersection(finding.subjects)
        ),
        undecided=tuple(
            case
            for case in result.undecided
            if case.fault.rule in pack and chosen.intersection(case.fault.subjects)
        ),
        suppressions=(),
    )
