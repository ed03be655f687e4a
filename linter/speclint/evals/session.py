"""One `speclint eval` command, from its skills to their recorded runs."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from speclint.commands.judge.metering import metered, say
from speclint.commands.judge.prompts import confirms, has_terminal
from speclint.config.files import shown
from speclint.engine.run import Progress
from speclint.evals import consent, drafts, planning, records
from speclint.evals.history import SidecarFile, SidecarFolder
from speclint.evals.planning import RunOptions
from speclint.evals.runner import SkillTrial, run_trials
from speclint.evals.subject import SkillUnderTest
from speclint.fs.view import View
from speclint.judge.options import JudgeOptions, Spending
from speclint.model.errors import SpeclintError, did_you_mean
from speclint.model.eval_runs import HOSTS, SUITE_INVALID, UNFINISHED, SkillRun
from speclint.reports.text import one_line, plural
from speclint.skills.evals.finder import read_evals


class EvalSession:
    def __init__(self, options: RunOptions, judge: JudgeOptions, progress: Progress) -> None:
        self.runs: list[SkillRun] = []
        self.interrupted = False
        self._options = options
        self._judge = judge._replace(spent=Spending())
        self._progress = progress
        self._faulted = False

    @property
    def exit_code(self) -> int:
        outcomes = [case.outcome for run in self.runs for case in run.results or run.everything]
        alone = [
            tried for run in self.runs for case in run.everything for tried in case.without_skill
        ]
        if self._faulted or any(tried.reason in UNFINISHED for tried in [*outcomes, *alone]):
            return 2
        failed = any(outcome.verdict in ("fail", "error") for outcome in outcomes)
        return int(failed or any(run.empty_files or run.verdict == "fail" for run in self.runs))

    def evaluate(self, skills: Sequence[SkillUnderTest]) -> None:
        trials = self._trials(skills)
        self._find_baselines(trials)
        for trial in trials:
            records.prepare_output(trial.skill, self._options.output_dir)
        if not self._run(trials, ask_consent=True):
            return
        for trial in trials:
            if trial.needs_drafts and not self.interrupted:
                try:
                    with self._tolerating_failure():
                        trial = self._adopted(trial)
                except KeyboardInterrupt:
                    self.interrupted = True
            self._record(trial)

    def _trials(self, skills: Sequence[SkillUnderTest]) -> list[SkillTrial]:
        options = self._options
        for skill in skills:
            if not skill.eval_files:
                if options.mode == "fast":
                    raise SpeclintError(_no_suite(skill))
                say(f"{_no_suite(skill)}. Until then, a model drafts scenarios.")
        trials = [SkillTrial(skill, options, self._judge.name) for skill in skills]
        if not options.cases:
            return trials
        everything = options._replace(cases=())
        cases = [step.planned for skill in skills for step in planning.plan(skill, everything)]
        known = {name for planned in cases for name in (planned.id, planned.case.id)}
        for name in options.cases:
            if name not in known and SUITE_INVALID not in known:
                raise SpeclintError(
                    f"--case: no case has the id `{name}`.{did_you_mean(name, known)}"
                )
        return [trial for trial in trials if trial.steps]

    def _find_baselines(self, trials: Sequence[SkillTrial]) -> None:
        compare, folders = self._options.compare, cache(SidecarFolder)
        given: SidecarFolder | SidecarFile | None = None
        if os.path.isdir(compare):
            given = SidecarFolder(compare, is_given=True)
        elif compare:
            given = SidecarFile(compare, [trial.run for trial in trials])
        for trial in trials:
            folder = records.output_folder(trial.skill, self._options.output_dir)
            trial.stored = folders(folder).baseline(trial.run)
            trial.baseline = given.baseline(trial.run) if given else trial.stored

    def _run(self, trials: Sequence[SkillTrial], ask_consent: bool) -> bool:
        """False if the user declines to send anything."""
        options = self._options
        sizes = [size for trial in trials if options.mode == "full" for size in trial.estimates()]
        runs = sum(len([*trial.tasks()]) + drafts.MOST * trial.needs_drafts for trial in trials)
        starts_host = bool(runs) and options.executor in HOSTS
        if ask_consent and (sizes or starts_host):
            consent.list_files(trials)
            if starts_host:
                consent.announce_host(options.executor, runs)
            elif options.executor_command:
                consent.announce_command()
            if not sizes and not consent.agrees_to_host(self._judge.yes):
                return False
        try:
            if not sizes:
                run_trials(trials, None, self._progress)
            else:
                what = f"the evals of {plural(len(trials), 'skill')}"
                with metered(self._judge, what, sizes if ask_consent else ()) as client:
                    if client is None:
                        return False
                    run_trials(trials, client, self._progress)
        except KeyboardInterrupt:
            self.interrupted = True
        for trial in trials:
            trial.finish()
        return True

    def _adopted(self, trial: SkillTrial) -> SkillTrial:
        """Offers to write the drafted scenarios. On a yes, the trial of the file that they make."""
        skill, options = trial.skill, self._options
        cases = [step.planned.case for step in trial.steps if not step.settled]
        target = shown(skill.view.absolute(skill.inside("evals/evals.json")))
        if not cases or options.no_write or not (options.write_evals or _agrees(trial, target)):
            return trial
        records.create_eval_file(skill, "evals.json", drafts.evals_json(skill, cases))
        say(f"Wrote {target}.")
        files = read_evals(skill.folder, View(skill.view.root))
        adopted = SkillTrial(skill._replace(eval_files=files), options, self._judge.name)
        adopted.run.fallback = trial.run.fallback
        self._run([adopted], ask_consent=False)
        return adopted if adopted.has_begun else trial

    def _record(self, trial: SkillTrial) -> None:
        run, skill = trial.run, trial.skill
        if run.interrupted and not trial.has_begun:
            return  # its last report says more than a page of skipped cases would
        self.runs.append(run)
        with self._tolerating_failure():
            records.write_run(run, records.output_folder(skill, self._options.output_dir))
        if self._options.no_write:
            return
        if trial.has_result_page:
            with self._tolerating_failure():
                records.write_result_page(run, skill)
        if not trial.needs_drafts:
            with self._tolerating_failure():
                records.append_to_log(run, skill)

    @contextmanager
    def _tolerating_failure(self) -> Iterator[None]:
        """Results that were paid for are not lost because one file cannot be written."""
        try:
            yield
        except SpeclintError as error:
            self._faulted = True
            say(f"error: {error}")


def initialise(skill: SkillUnderTest) -> str:
    """Writes a starter suite, and gives its path."""
    for file in skill.eval_files:
        if file.dialect == "suite.yaml":
            path = shown(skill.view.absolute(file.path))
            raise SpeclintError(f"{path} already exists, and --init replaces nothing")
    return shown(records.create_eval_file(skill, "suite.yaml", drafts.starter_suite(skill)))


def _no_suite(skill: SkillUnderTest) -> str:
    folder = shown(skill.view.absolute(skill.folder))
    return (
        f"no-suite: `{skill.name}` has no evals/evals.json or evals/suite.yaml;"
        f" `speclint eval {folder} --init` writes a starter suite"
    )


def _agrees(trial: SkillTrial, target: str) -> bool:
    if not has_terminal():
        say(f"Pass --write-evals to keep drafted scenarios as {target}.")
        return False
    for result in trial.run.fallback or ():
        case = result.planned.case
        say(f"{case.id} ({result.verdict}): {one_line(case.prompt)}")
        for expectation in case.expectations:
            say(f"  - {expectation}")
    return confirms(f"Write these as {target}, and run them?")
