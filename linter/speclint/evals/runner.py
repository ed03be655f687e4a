"""Runs the cases of some skills: one at a time in fast mode, and side by side in full mode."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from speclint.engine.run import Progress
from speclint.evals import drafts, planning
from speclint.evals.attempts import INTERRUPTED, CaseTask, attempt, ended_by
from speclint.evals.baseline import EvalBaseline, advanced, compare, scores_of
from speclint.evals.bundle import SkillBundle
from speclint.evals.execution import CaseError
from speclint.evals.planning import PlanStep, RunOptions
from speclint.evals.structure import check_structure
from speclint.evals.subject import SkillUnderTest
from speclint.judge.budget import Estimate
from speclint.judge.client import CallError, Client
from speclint.model.eval_runs import HOSTS, Attempt, CaseResult, PlannedCase, SkillRun


class SkillTrial:
    """One skill's run, while it is under way."""

    def __init__(self, skill: SkillUnderTest, options: RunOptions, model: str) -> None:
        self.skill = skill
        self.options = options
        self.steps = planning.plan(skill, options)
        self.bundle = SkillBundle(skill, with_siblings=options.executor in HOSTS)
        self.needs_drafts = not skill.eval_files
        self.stored = EvalBaseline()  # from the output folder
        self.baseline = EvalBaseline()  # the same, unless there is `--compare`
        self._attempts: dict[tuple[str, bool], list[Attempt]] = {}
        files, is_full = skill.eval_files, options.mode == "full"
        self.run = SkillRun(
            name=skill.name,
            path=skill.folder or ".",
            mode=options.mode,
            started=datetime.now().astimezone(),
            structure=check_structure(skill),
            eval_files=[file.path for file in files],
            empty_files=[file.path for file in files if not file.cases and not file.fatal_fault],
            chosen=options.cases,
            model=model if is_full else "",
            executor=options.executor,
            accepted=options.accept,
            repeat=options.repeat,
        )

    @property
    def has_begun(self) -> bool:
        return bool(self._attempts)

    @property
    def has_result_page(self) -> bool:
        """`skill-eval-result.md` is for the users of `evals.json`, and for the fallback."""
        paths = {step.planned.case.span.path for step in self.steps} | {*self.run.empty_files}
        return self.needs_drafts or any(
            file.dialect == "evals.json" or file.path.endswith("evals.json")
            for file in self.skill.eval_files
            if file.path in paths
        )

    def estimates(self) -> Iterator[Estimate]:
        if self.needs_drafts:
            yield from drafts.estimates(self.skill, self.options)
        for planned, settled in self.steps:
            if not settled:
                yield from planning.estimates(self.skill, planned.case, self.options)

    def files_that_may_go(self) -> set[str]:
        """Absolute paths: of the skills whose listing is shown, and of what an agent can read."""
        view, cases = self.skill.view, [task.planned.case for task in self.tasks()]
        paths = {view.absolute(self.skill.path)}
        if any(case.should_activate is not None for case in cases):
            paths |= {
                view.absolute(f"{other.folder}/SKILL.md") for other in self.skill.facts.siblings
            }
        executed = [case for case in cases if planning.is_executed(case)]
        copies: list[Path] = []
        with suppress(CaseError):  # each case reports it
            if executed or self.needs_drafts or self.options.executor in HOSTS:
                copies += self.bundle.files.values()
        for given in (given for case in cases for given in case.inputs):
            with suppress(CaseError):
                copies += self.bundle.input_files(given).values()
        return paths | {str(path) for path in copies if path.is_file()}

    def tasks(self) -> Iterator[CaseTask]:
        for planned in (step.planned for step in self.steps if not step.settled):
            digest = "" if self.options.accept else self.baseline.digest_of(planned.id)
            for with_skill in self._arms(planned):
                task = CaseTask(self.skill, self.bundle, self.options, planned, with_skill, digest)
                yield from [task] * self.options.repeat

    def take(self, task: CaseTask, result: Attempt) -> None:
        if result.reason != INTERRUPTED.reason:
            self._attempts.setdefault((task.planned.id, task.with_skill), []).append(result)

    def finish(self) -> None:
        results = []
        for planned, settled in self.steps:
            attempts = [settled] if settled else self._attempts.get((planned.id, True), [])
            alone = self._attempts.get((planned.id, False), [])
            if not settled and len(attempts) < self.options.repeat:
                self.run.interrupted = True
            results.append(CaseResult(planned, attempts or [INTERRUPTED], alone))
        self.run.withheld = sorted(self.bundle.withheld)
        self.run.baseline = self.stored.scores
        if self.needs_drafts:
            self.run.fallback = results
            self.run.interrupted |= not results
        else:
            self.run.results = results
            self.run.comparison = compare(self.baseline, results)
            stored, scores = self.stored.scores, scores_of(results)
            self.run.baseline = (
                {**stored, **scores} if self.run.accepted else advanced(stored, scores)
            )

    def _arms(self, planned: PlannedCase) -> tuple[bool, ...]:
        # A regression case compares the skill with itself, so it has nothing to show without it.
        comparable = planning.is_executed(planned.case) and planned.case.kind != "regression"
        return (True, False) if self.options.without_skill and comparable else (True,)


def run_trials(trials: Sequence[SkillTrial], client: Client | None, progress: Progress) -> None:
    """After a KeyboardInterrupt, each trial still holds the cases that had finished.

    `progress` is for a run without a client, which shows its own.
    """

    def work(item: tuple[SkillTrial, CaseTask]) -> Attempt:
        return attempt(item[1], client)

    def take(item: tuple[SkillTrial, CaseTask], result: Attempt | CallError) -> None:
        item[0].take(item[1], ended_by(result, client) if isinstance(result, CallError) else result)

    def take_drafts(trial: SkillTrial, drafted: list[PlannedCase] | CallError) -> None:
        if isinstance(drafted, CallError):
            trial.steps = [PlanStep(drafts.blank(trial.skill), ended_by(drafted, client))]
        else:
            trial.steps = [
                PlanStep(planned, planning.obstacle(trial.skill, planned, trial.options))
                for planned in drafted
            ]

    if client and (drafting := [trial for trial in trials if trial.needs_drafts]):
        client.run(drafting, lambda trial: drafts.draft(client, trial.skill), take_drafts)
    items = [(trial, task) for trial in trials for task in trial.tasks()]
    if client:
        client.run(items, work, take)
    else:
        for done, item in enumerate(items, 1):
            take(item, work(item))
            progress(done, len(items))
