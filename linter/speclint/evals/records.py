"""The files that a run leaves behind."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count

from speclint.config.root import is_within
from speclint.evals import phrases
from speclint.evals.checks import one_line
from speclint.evals.history import file_label, run_files
from speclint.evals.pages import result_page, run_report
from speclint.evals.results import SkillRun, Totals
from speclint.evals.sidecar import sidecar
from speclint.evals.subject import Subject
from speclint.evals.targets import shown
from speclint.fs.atomic import write_atomically
from speclint.model.errors import SpeclintError
from speclint.reports.json import dumps
from speclint.reports.text import markdown

LOG_VERSION = 1

_LOG_MARK = re.compile(r"<!-- speclint iteration log, version (\d{1,9}) -->")
_LOG_HEADER = "| Date | Pass-rate | Regressions | Wins | New | Mode | Notes |"
_LOG_RULE = "|---|---:|---:|---:|---:|---|---|"


def output_folder(subject: Subject, chosen: str) -> str:
    return os.path.abspath(chosen) if chosen else subject.view.absolute(".speclint/evals")


def prepare_output(subject: Subject, chosen: str) -> None:
    """Called before anything is paid for, so that no result is left with nowhere to go."""
    folder = output_folder(subject, chosen)
    with _writing(folder):
        if not chosen:
            _stay_inside(subject, folder)
        os.makedirs(folder, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError("Permission denied")
        if not chosen:
            with suppress(FileExistsError):
                _create(os.path.join(folder, ".gitignore"), "*\n")


def write_run(run: SkillRun, folder: str) -> None:
    """The report and its sidecar, under a name that no other run has."""
    label, date = file_label(run.name), f"{run.started:%Y-%m-%d}"
    with _writing(folder):
        taken = [one.number for one in run_files(folder) if (one.skill, one.date) == (label, date)]
        for number in count(max(taken, default=0) + 1):
            stem = f"skill-eval-run-{label}-{date}" + (f"-{number}" if number > 1 else "")
            with suppress(FileExistsError):  # another process was quicker
                _create(os.path.join(folder, f"{stem}.md"), run_report(run))
                break
        run.report = os.path.join(folder, f"{stem}.md")
        write_atomically(os.path.join(folder, f"{stem}.json"), dumps(sidecar(run)).encode())


def write_result_page(run: SkillRun, subject: Subject) -> None:
    path = subject.view.absolute(subject.inside("skill-eval-result.md"))
    with _writing(path):
        write_atomically(path, result_page(run).encode())


def create_eval_file(subject: Subject, name: str, text: str) -> str:
    """A new file in the skill's `evals/`. It never replaces one."""
    path = subject.view.absolute(subject.inside(f"evals/{name}"))
    with _writing(path):
        _stay_inside(subject, path)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        _create(path, text)
    return path


def append_to_log(run: SkillRun, subject: Subject) -> None:
    path = subject.view.absolute(subject.inside("evals/iteration-log.md"))
    with _writing(path):
        _stay_inside(subject, path)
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
    totals, comparison = Totals.of(run.results), run.comparison
    rate = "—" if totals.rate is None else phrases.percent(totals.rate)
    changes = (comparison.regressions, comparison.wins, comparison.new_cases)
    notes = [
        phrases.besides(totals),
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


def _stay_inside(subject: Subject, path: str) -> None:
    if not is_within(os.path.realpath(path), subject.view.root):
        raise OSError("a link leads out of the repository")


@contextmanager
def _writing(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SpeclintError(f"cannot write {shown(path)}: {error.strerror or error}") from None
