"""One `speclint eval` command, from its skills to their recorded runs."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from speclint.commands.judge.metering import metered, say
from speclint.commands.judge.prompts import confirms, has_terminal
from speclint.engine.run import Progress
from speclint.evals import fallback, planning, records
from speclint.evals.checks import one_line
from speclint.evals.history import Chosen, History
from speclint.evals.planning import RunOptions
from speclint.evals.results import SUITE_INVALID, UNFINISHED, SkillRun
from speclint.evals.runner import Trial, run_trials
from speclint.evals.subject import Subject
from speclint.evals.targets import runnable_evals, shown
from speclint.fs.view import View
from speclint.judge.options import JudgeOptions
from speclint.model.errors import SpeclintError, did_you_mean
from speclint.reports.text import plural
from speclint.skills.evals.finder import read_evals


class Session:
    def __init__(self, options: RunOptions, judge: JudgeOptions, progress: Progress) -> None:
        self.runs: list[SkillRun] = []
        self.interrupted = False
        self._options = options
        self._judge = judge
        self._progress = progress
        self._faulted = False
        self._spent = 0.0

    @property
    def exit_code(self) -> int:
        outcomes = [one.outcome for run in self.runs for one in run.results or run.everything]
        alone = [a for run in self.runs for one in run.everything for a in one.without_skill]
        if self._faulted or any(one.reason in UNFINISHED for one in [*outcomes, *alone]):
            return 2
        failed = any(outcome.verdict in ("fail", "error") for outcome in outcomes)
        return int(failed or any(run.empty_files for run in self.runs))

    def evaluate(self, subjects: Sequence[Subject]) -> None:
        trials = self._trials(subjects)
        for trial in trials:
            records.prepare_output(trial.subject, self._options.output_dir)
        self._find_baselines(trials)
        if not self._run(trials, ask_consent=True):
            return
        for trial in trials:
            if trial.drafts and not self.interrupted:
                try:
                    with self._tolerating_failure():
                        trial = self._adopted(trial)
                except KeyboardInterrupt:
                    self.interrupted = True
            self._record(trial)

    def _trials(self, subjects: Sequence[Subject]) -> list[Trial]:
        options = self._options
        for subject in subjects:
            if options.mode == "fast" and not subject.eval_files:
                raise SpeclintError(_no_suite(subject))
        trials = [Trial(subject, options, self._judge.model) for subject in subjects]
        if not options.cases:
            return trials
        everything = options._replace(cases=())
        cases = [step.planned for one in subjects for step in planning.plan(one, everything)]
        known = {name for planned in cases for name in (planned.id, planned.case.id)}
        for name in options.cases:
            if name not in known and SUITE_INVALID not in known:
                raise SpeclintError(
                    f"--case: no case has the id `{name}`.{did_you_mean(name, known)}"
                )
        return [trial for trial in trials if trial.steps]

    def _find_baselines(self, trials: Sequence[Trial]) -> None:
        compare = self._options.compare
        is_file = compare and not os.path.isdir(compare)
        chosen = Chosen(compare, [trial.run for trial in trials]) if is_file else None
        histories: dict[str, History] = {}
        for trial in trials:
            folder = compare or records.output_folder(trial.subject, self._options.output_dir)
            source = chosen or histories.setdefault(folder, History(folder))
            trial.baseline = source.latest(trial.run)

    def _run(self, trials: Sequence[Trial], ask_consent: bool) -> bool:
        """False if the user declines to send anything."""
        is_full = self._options.mode == "full"
        estimates = [one for trial in trials for one in trial.estimates()] if is_full else []
        try:
            if not estimates:
                run_trials(trials, None, self._progress)
            else:
                what = f"the evals of {plural(len(trials), 'skill')}"
                judge = self._judge._replace(max_cost=max(self._judge.cap - self._spent, 0))
                with metered(judge, what, estimates if ask_consent else ()) as client:
                    if client is None:
                        return False
                    run_trials(trials, client, self._progress)
                    self._spent += client.budget.spent + client.budget.lost
        except KeyboardInterrupt:
            self.interrupted = True
        for trial in trials:
            trial.finish()
        return True

    def _adopted(self, trial: Trial) -> Trial:
        """Offers to write the drafted scenarios. On a yes, the trial of the file that they make."""
        subject, options = trial.subject, self._options
        cases = [step.planned.case for step in trial.steps if not step.settled]
        target = shown(subject.view.absolute(subject.inside("evals/evals.json")))
        if not cases or options.no_write or not (options.write_evals or _agrees(trial, target)):
            return trial
        records.create_eval_file(subject, "evals.json", fallback.evals_json(subject, cases))
        say(f"Wrote {target}.")
        files = runnable_evals(subject.folder, View(subject.view.root))
        adopted = Trial(subject._replace(eval_files=files), options, self._judge.model)
        adopted.run.fallback = trial.run.fallback
        self._run([adopted], ask_consent=False)
        return adopted if adopted.has_begun else trial

    def _record(self, trial: Trial) -> None:
        run, subject = trial.run, trial.subject
        if run.interrupted and not trial.has_begun:
            return  # its last report says more than a page of skipped cases would
        self.runs.append(run)
        with self._tolerating_failure():
            records.write_run(run, records.output_folder(subject, self._options.output_dir))
        if self._options.no_write:
            return
        if trial.has_result_page:
            with self._tolerating_failure():
                records.write_result_page(run, subject)
        if not trial.drafts:
            with self._tolerating_failure():
                records.append_to_log(run, subject)

    @contextmanager
    def _tolerating_failure(self) -> Iterator[None]:
        """Results that were paid for are not lost because one file cannot be written."""
        try:
            yield
        except SpeclintError as error:
            self._faulted = True
            say(f"error: {error}")


def initialise(subject: Subject) -> str:
    """Writes a starter suite, and gives its path."""
    for file in subject.eval_files:
        if file.dialect == "suite.yaml":
            path = shown(subject.view.absolute(file.path))
            raise SpeclintError(f"{path} already exists, and --init replaces nothing")
    return shown(records.create_eval_file(subject, "suite.yaml", fallback.starter_suite(subject)))


def _no_suite(subject: Subject) -> str:
    folder = shown(subject.view.absolute(subject.folder))
    others = read_evals(subject.folder, subject.view)
    aside = " (its cases for `claude plugin eval` need that runner)" if others else ""
    return (
        f"no-suite: `{subject.name}` has no evals/evals.json or evals/suite.yaml{aside};"
        f" `speclint eval {folder} --init` writes a starter suite"
    )


def _agrees(trial: Trial, target: str) -> bool:
    if not has_terminal():
        say(f"Pass --write-evals to keep drafted scenarios as {target}.")
        return False
    for result in trial.run.fallback or ():
        case = result.planned.case
        say(f"{case.id} ({result.verdict}): {one_line(case.prompt)}")
        for expectation in case.expectations:
            say(f"  - {expectation}")
    return confirms(f"Write these as {target}, and run them?")
