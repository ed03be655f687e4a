"""The files that a run leaves behind."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count

from speclint.config.files import shown
from speclint.config.root import is_within
from speclint.evals.history import file_label, run_files
from speclint.evals.subject import SkillUnderTest
from speclint.fs.atomic import write_atomically
from speclint.fs.ignores import make_ignored_folder
from speclint.model.errors import SpeclintError
from speclint.model.eval_runs import SUITE_INVALID, UNFINISHED, CaseTotals, SkillRun
from speclint.reports.evals import phrases
from speclint.reports.evals.pages import result_page, run_report
from speclint.reports.evals.sidecar import sidecar
from speclint.reports.json import dumps
from speclint.reports.text import markdown, one_line

LOG_VERSION = 1

_LOG_MARK = re.compile(r"<!-- speclint iteration log, version (\d{1,9}) -->")
_LOG_HEADER = "| Date | Pass-rate | Regressions | Wins | New | Mode | Notes |"
_LOG_RULE = "|---|---:|---:|---:|---:|---|---|"


def output_folder(skill: SkillUnderTest, chosen: str) -> str:
    return os.path.abspath(chosen) if chosen else skill.view.absolute(".speclint/evals")


def prepare_output(skill: SkillUnderTest, chosen: str) -> None:
    """Called before anything is paid for, so that no result is left with nowhere to go."""
    folder = output_folder(skill, chosen)
    with _writing(folder):
        if not chosen:
            _stay_inside(skill, folder)
            make_ignored_folder(folder)
        os.makedirs(folder, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError("Permission denied")


def write_run(run: SkillRun, folder: str) -> None:
    """The report and its sidecar, under a name that no other run has."""
    label, date = file_label(run.name), f"{run.started:%Y-%m-%d}"
    with _writing(folder):
        taken = [old.number for old in run_files(folder) if (old.skill, old.date) == (label, date)]
        for number in count(max(taken, default=0) + 1):
            stem = f"skill-eval-run-{label}-{date}" + (f"-{number}" if number > 1 else "")
            with suppress(FileExistsError):  # another process was quicker
                _create(os.path.join(folder, f"{stem}.md"), run_report(run))
                break
        run.report = os.path.join(folder, f"{stem}.md")
        write_atomically(os.path.join(folder, f"{stem}.json"), dumps(sidecar(run)).encode())


def write_result_page(run: SkillRun, skill: SkillUnderTest) -> None:
    """An earlier page is replaced only by a run that has a result for every case that it can."""
    path = skill.view.absolute(skill.inside("skill-eval-result.md"))
    gaps = {*UNFINISHED, SUITE_INVALID, "needs-executor", "needs-grader", "interrupted"}
    is_partial = run.chosen or any(result.outcome.reason in gaps for result in run.everything)
    if (run.is_idle or is_partial or not run.everything) and os.path.lexists(path):
        return
    with _writing(path):
        write_atomically(path, result_page(run).encode())


def create_eval_file(skill: SkillUnderTest, name: str, text: str) -> str:
    """A new file in the skill's `evals/`. It never replaces one."""
    path = skill.view.absolute(skill.inside(f"evals/{name}"))
    with _writing(path):
        _stay_inside(skill, path)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        _create(path, text)
    return path


def append_to_log(run: SkillRun, skill: SkillUnderTest) -> None:
    path = skill.view.absolute(skill.inside("evals/iteration-log.md"))
    with _writing(path):
        _stay_inside(skill, path)
        if os.path.islink(path) or (os.path.exists(path) and not os.path.isfile(path)):
            raise OSError("it is not a plain file")
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "a+b") as log:
            log.seek(0)
            old = log.read()
            if b"\0" in old:
                raise OSError("it is not UTF-8; save it as UTF-8")
            lines = [*_log_opening(old.decode(errors="replace"), run), _log_row(run), ""]
            log.write(("\r\n" if b"\r\n" in old else "\n").join(lines).encode())


def _log_opening(old: str, run: SkillRun) -> list[str]:
    """What must come before a row, for it to be the last of our table."""
    mark = _LOG_MARK.search(old)
    if mark and int(mark[1]) > LOG_VERSION:
        raise OSError(f"it has version {mark[1]}, and this speclint writes {LOG_VERSION}")
    table = [f"<!-- speclint iteration log, version {LOG_VERSION} -->", "", _LOG_HEADER, _LOG_RULE]
    if not old.strip():
        return [f"# Iteration log: {markdown(run.name)}", "", *table]
    old = old.replace("\r\n", "\n")
    unended = [] if old.endswith("\n") else [""]
    rows = old.removesuffix("\n").split("\n")
    while rows and rows[-1].lstrip().startswith("|"):
        if rows.pop().replace(" ", "") == _LOG_HEADER.replace(" ", ""):
            return unended
    return [*unended, "", *table]


def _log_row(run: SkillRun) -> str:
    totals, comparison = CaseTotals.of(run.results), run.comparison
    rate = "—" if totals.rate is None else phrases.percent(totals.rate)
    changes = (comparison.regressions, comparison.wins, comparison.new_cases)
    notes = [
        f"{totals.skipped} skipped" if totals.skipped else "",
        phrases.besides(totals),
        "accepted" if run.accepted else "",
        "" if comparison.status == "compared" else comparison.status,
        f"only {one_line(', '.join(run.chosen), 80)}" if run.chosen else "",
        "interrupted" if run.interrupted else "",
    ]
    cells = [f"{run.started:%Y-%m-%d %H:%M}", f"{rate} ({totals.passed}/{totals.ran})"]
    cells += [*(str(len(some)) for some in changes), run.mode]
    return f"| {' | '.join(cells)} | {markdown('; '.join(filter(None, notes)))} |"


def _create(path: str, text: str) -> None:
    with open(path, "xb") as file:
        file.write(text.encode())


def _stay_inside(skill: SkillUnderTest, path: str) -> None:
    if not is_within(os.path.realpath(path), skill.view.root):
        raise OSError("a link leads out of the repository")


@contextmanager
def _writing(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SpeclintError(f"cannot write {shown(path)}: {error.strerror or error}") from None
