"""Reads baselines from the sidecars of earlier runs."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from speclint.config.files import shown
from speclint.evals.baseline import EvalBaseline, advanced, conclusive
from speclint.fs.decoding import decode
from speclint.model.errors import SpeclintError, UnreadableError
from speclint.model.eval_runs import HOSTS, CaseScore, RunComparison, SkillRun
from speclint.reports.evals.sidecar import SIDECAR_VERSION, Json

_RUN_FILE = re.compile(r"skill-eval-run-(.+)-(\d{4}-\d\d-\d\d)(?:-(\d{1,9}))?\.(json|md)")
_PATH_KEY = re.compile(rb'\n  "path": ("[^\n]*"),')
_MAX_SIDECAR_BYTES = 256 * 1024 * 1024


class RunFile(NamedTuple):
    name: str
    skill: str
    date: str
    number: int


def file_label(name: str) -> str:
    """A skill's name, fit for a file's."""
    label = re.sub(r"[^\w.-]+", "-", name).encode()[:100].decode(errors="ignore")
    return label.strip("-.") or "skill"


def run_files(folder: str) -> list[RunFile]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    matches = filter(None, map(_RUN_FILE.fullmatch, names))
    return [RunFile(found[0], found[1], found[2], int(found[3] or 1)) for found in matches]


class SidecarFolder:
    """The sidecars in one folder, as they were before this run."""

    def __init__(self, folder: str, is_given: bool = False) -> None:
        self._folder = folder
        self._is_given = is_given  # by `--compare`, so an unreadable sidecar is an error

    def baseline(self, run: SkillRun) -> EvalBaseline:
        """From the runs of the same skill, by its path, in the same mode and host."""
        label = file_label(run.name)
        files = [
            file
            for file, path in self._skill_paths.items()
            if (file.skill == label if path is None else path == run.path)
        ]
        files.sort(key=lambda file: (file.date, file.skill == label, file.number), reverse=True)
        newest_first: list[Json] = []
        latest = note = ""
        for path in (os.path.join(self._folder, file.name) for file in files):
            try:
                alike = [sidecar for sidecar in _read(path) if _is_alike(sidecar, run)]
            except UnreadableError as error:
                if self._is_given:
                    raise _cannot_compare(path, error) from None
                note = note or f"passed over {os.path.basename(path)}: {error}"
                continue
            newest_first += alike
            latest = latest or (path if alike else "")
            if any("baseline" in sidecar for sidecar in alike):
                break  # it sums up the runs before it
        if newest_first:
            return _baseline(newest_first, latest, note)
        return EvalBaseline(
            RunComparison("incompatible-schema" if note else "no baseline", "", note)
        )

    @cached_property
    def _skill_paths(self) -> dict[RunFile, str | None]:
        """From the top of each sidecar, so that a long history is not parsed in full."""
        paths: dict[RunFile, str | None] = {}
        for file in run_files(self._folder):
            path = os.path.join(self._folder, file.name)
            if file.name.endswith(".json") and os.path.isfile(path):
                paths[file] = None
                with suppress(OSError, ValueError), open(path, "rb") as opened:
                    if found := _PATH_KEY.search(opened.read(4096)):
                        paths[file] = json.loads(found[1])
        return paths


class SidecarFile:
    """`--compare FILE`: one sidecar, or the JSON output of a run of several skills."""

    def __init__(self, path: str, runs: Sequence[SkillRun]) -> None:
        self._path = path
        self._runs = runs
        try:
            self._sidecars = _read(path)
        except UnreadableError as error:
            raise _cannot_compare(path, error) from None

    def baseline(self, run: SkillRun) -> EvalBaseline:
        same_path = [sidecar for sidecar in self._sidecars if sidecar.get("path") == run.path]
        # CI may check out the baseline elsewhere, and other runners record no path or no name.
        others = {other.path for other in self._runs}
        unnamed = run.name if len(self._runs) == 1 else None
        same_name = [
            sidecar
            for sidecar in self._sidecars
            if sidecar.get("skill", unnamed) == run.name and str(sidecar.get("path")) not in others
        ]
        if not (found := same_path or same_name):
            note = "--compare has no run of this skill"
            return EvalBaseline(RunComparison("no baseline", note=note))
        mode = found[0].get("mode", run.mode)
        note = "" if mode == run.mode else f"the baseline ran in {mode} mode"
        return _baseline(found[:1], self._path, note)


def _cannot_compare(path: str, error: UnreadableError) -> SpeclintError:
    return SpeclintError(f"--compare: cannot read {shown(path)}: {error}")


def _is_alike(sidecar: Json, run: SkillRun) -> bool:
    executors = (sidecar.get("executor"), run.executor)
    same_host = executors[0] == executors[1] or not any(name in HOSTS for name in executors)
    same_skill = sidecar.get("path", run.path) == run.path
    return same_skill and same_host and sidecar.get("mode", run.mode) == run.mode


def _baseline(newest_first: Sequence[Json], path: str, note: str) -> EvalBaseline:
    scores: dict[str, CaseScore] = {}
    for sidecar in reversed(newest_first):
        if "baseline" in sidecar:
            scores = _scores(sidecar["baseline"])
        else:
            scores = advanced(scores, _scores(sidecar["results"]))
    listed = {str(result["id"]) for result in newest_first[0]["results"]}
    return EvalBaseline(RunComparison("compared", path, note), scores, listed)


def _scores(results: Sequence[Json]) -> dict[str, CaseScore]:
    scores = {}
    for result in results:
        listed = result.get("expectations")
        graded = (
            [row for row in listed if isinstance(row, dict)] if isinstance(listed, list) else []
        )
        score = CaseScore(
            verdict=str(result.get("verdict") or ("pass" if result.get("pass") else "fail")),
            met=[str(row.get("text")) for row in graded if row.get("passed")],
            missed=[str(row.get("text")) for row in graded if not row.get("passed")],
            digest=str(result.get("artefact_digest") or ""),
        )
        if kept := conclusive(score, str(result.get("reason")), result.get("flaky") is True):
            scores[str(result["id"])] = kept
    return scores


def _read(path: str) -> list[Json]:
    """The sidecars in a file. Raises UnreadableError."""
    try:
        with open(path, "rb") as file:  # it may be a pipe
            document = json.loads(decode(path, file.read(_MAX_SIDECAR_BYTES)).text)
    except OSError as error:
        raise UnreadableError(error.strerror or "it cannot be read") from None
    except (ValueError, RecursionError):
        raise UnreadableError("it is not valid JSON") from None
    sidecars = document.get("runs", [document]) if isinstance(document, dict) else None
    for part in [document, *(sidecars if isinstance(sidecars, list) else ())]:
        if isinstance(part, dict) and part.get("version", SIDECAR_VERSION) != SIDECAR_VERSION:
            raise UnreadableError(
                f"it has version {str(part['version'])[:20]}, and this speclint reads"
                f" {SIDECAR_VERSION}; upgrade speclint"
            )
    if not isinstance(sidecars, list) or not all(map(_is_sidecar, sidecars)):
        raise UnreadableError("it has no `results` with an id and a verdict each")
    return sidecars


def _is_sidecar(data: Any) -> bool:
    if not isinstance(data, dict):
        return False
    return _are_results(data.get("results")) and _are_results(data.get("baseline", []))


def _are_results(results: object) -> bool:
    return isinstance(results, list) and all(
        isinstance(result, dict)
        and "id" in result
        and (isinstance(result.get("verdict"), str) or isinstance(result.get("pass"), bool))
        for result in results
    )
