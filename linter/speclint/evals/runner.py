"""Runs the cases of some skills: one at a time in fast mode, and side by side in full mode."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from speclint.engine.run import Progress
from speclint.evals import fallback, planning
from speclint.evals.attempts import Task, attempt, ended_by
from speclint.evals.history import Baseline, compare
from speclint.evals.planning import RunOptions, Step
from speclint.evals.results import Attempt, CaseResult, Comparison, Planned, SkillRun
from speclint.evals.skill_shape import check_structure
from speclint.evals.subject import Subject
from speclint.judge.budget import Estimate
from speclint.judge.client import CallError, Client

_INTERRUPTED = Attempt("skipped", "the run was interrupted", "interrupted")


class Trial:
    """One skill's run, while it is under way."""

    def __init__(self, subject: Subject, options: RunOptions, model: str) -> None:
        self.subject = subject
        self.options = options
        self.steps = planning.plan(subject, options)
        self.drafts = not subject.eval_files
        self.baseline = Baseline(Comparison("no baseline"), {})
        self._attempts: dict[tuple[str, bool], list[Attempt]] = {}
        files, is_full = subject.eval_files, options.mode == "full"
        self.run = SkillRun(
            name=subject.name,
            path=subject.folder or ".",
            mode=options.mode,
            started=datetime.now().astimezone(),
            structure=check_structure(subject),
            eval_files=[file.path for file in files],
            empty_files=[file.path for file in files if not file.cases and not file.fatal_fault],
            chosen=options.cases,
            model=model if is_full else "",
            executor="command" if options.executor_command else "model" if is_full else "none",
            repeat=options.repeat,
        )

    @property
    def has_begun(self) -> bool:
        return bool(self._attempts)

    @property
    def has_result_page(self) -> bool:
        """`skill-eval-result.md` is for the users of `evals.json`, and for the fallback."""
        paths = {step.planned.case.span.path for step in self.steps} | {*self.run.empty_files}
        return self.drafts or any(
            file.dialect == "evals.json" or file.path.endswith("evals.json")
            for file in self.subject.eval_files
            if file.path in paths
        )

    def estimates(self) -> Iterator[Estimate]:
        if self.drafts:
            yield from fallback.estimates(self.subject, self.options)
        for planned, settled in self.steps:
            if not settled:
                yield from planning.estimates(self.subject, planned.case, self.options)

    def tasks(self) -> Iterator[Task]:
        for planned in (step.planned for step in self.steps if not step.settled):
            for with_skill in self._arms(planned):
                task = Task(self.subject, planned, with_skill, self.baseline.digest_of(planned.id))
                yield from [task] * self.options.repeat

    def take(self, task: Task, result: Attempt) -> None:
        if result.reason != _INTERRUPTED.reason:
            self._attempts.setdefault((task.planned.id, task.with_skill), []).append(result)

    def finish(self) -> None:
        results = []
        for planned, settled in self.steps:
            attempts = [settled] if settled else self._attempts.get((planned.id, True), [])
            alone = self._attempts.get((planned.id, False), [])
            if not settled and len(attempts) < self.options.repeat:
                self.run.interrupted = True
            results.append(CaseResult(planned, attempts or [_INTERRUPTED], alone))
        if self.drafts:
            self.run.fallback = results
            self.run.interrupted |= not results
        else:
            self.run.results = results
            self.run.comparison = compare(self.baseline, results)

    def _arms(self, planned: Planned) -> tuple[bool, ...]:
        # A regression case compares the skill with itself, so it has nothing to show without it.
        comparable = planning.is_executed(planned.case) and planned.case.kind != "regression"
        return (True, False) if self.options.without_skill and comparable else (True,)


def run_trials(trials: Sequence[Trial], client: Client | None, progress: Progress) -> None:
    """After a KeyboardInterrupt, each trial still holds the cases that had finished.

    `progress` is for a run without a client, which shows its own.
    """

    def work(item: tuple[Trial, Task]) -> Attempt:
        return attempt(item[1], client, item[0].options.executor_command)

    def take(item: tuple[Trial, Task], result: Attempt | CallError) -> None:
        item[0].take(item[1], ended_by(result, client) if isinstance(result, CallError) else result)

    def take_drafts(trial: Trial, drafted: list[Planned] | CallError) -> None:
        if isinstance(drafted, CallError):
            trial.steps = [Step(fallback.blank(trial.subject), ended_by(drafted, client))]
        else:
            trial.steps = [Step(planned, None) for planned in drafted]

    if client and (drafting := [trial for trial in trials if trial.drafts]):
        client.run(drafting, lambda trial: fallback.draft(client, trial.subject), take_drafts)
    items = [(trial, task) for trial in trials for task in trial.tasks()]
    if client:
        client.run(items, work, take)
    else:
        for done, item in enumerate(items, 1):
            take(item, work(item))
            progress(done, len(items))
