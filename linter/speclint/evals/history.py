"""Earlier runs, and what has changed since."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from speclint.evals.results import (
    SUITE_INVALID,
    UNFINISHED,
    CaseResult,
    Change,
    Comparison,
    SkillRun,
)
from speclint.fs.decoding import decode
from speclint.model.errors import UnreadableError

SIDECAR_VERSION = 1

_RUN_FILE = re.compile(r"skill-eval-run-(.+)-(\d{4}-\d\d-\d\d)(?:-(\d{1,9}))?\.(json|md)")
_PATH_KEY = re.compile(rb'\n  "path": ("[^\n]*"),')
_MAX_SIDECAR_BYTES = 256 * 1024 * 1024

Json = dict[str, Any]


class Baseline(NamedTuple):
    comparison: Comparison  # with no changes in it yet
    results: Mapping[str, Json]  # by id

    def digest_of(self, case: str) -> str:
        return str(self.results.get(case, {}).get("artefact_digest") or "")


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


class History:
    """The sidecars in one folder, as they were before this run."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def latest(self, run: SkillRun) -> Baseline:
        """The latest whole run of the same skill, by its path, in the same mode."""
        label = file_label(run.name)
        candidates = [
            file
            for file, path in self._skill_paths.items()
            if (file.skill == label if path is None else path == run.path)
        ]
        candidates.sort(key=lambda file: (file.date, file.skill == label, file.number))
        for file in reversed(candidates):
            path = os.path.join(self._folder, file.name)
            try:
                sidecars = _read(path)
            except UnreadableError as error:
                return _incompatible(path, error)
            wanted = {"path": run.path, "mode": run.mode, "whole": True}
            for sidecar in sidecars:
                if all(sidecar.get(key, value) == value for key, value in wanted.items()):
                    return _baseline(path, sidecar)
        return Baseline(Comparison("no baseline"), {})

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


class Chosen:
    """`--compare`: one sidecar, or the JSON output of a run of several skills."""

    def __init__(self, path: str, runs: Sequence[SkillRun]) -> None:
        self._path = path
        self._runs = runs
        self._sidecars: list[Json] | UnreadableError
        try:
            self._sidecars = _read(path)
        except UnreadableError as error:
            self._sidecars = error

    def latest(self, run: SkillRun) -> Baseline:
        if isinstance(self._sidecars, UnreadableError):
            return _incompatible(self._path, self._sidecars)
        same_path = [one for one in self._sidecars if one.get("path") == run.path]
        # CI may check out the baseline elsewhere, and other runners record no path or no name.
        others = {other.path for other in self._runs}
        unnamed = run.name if len(self._runs) == 1 else None
        same_name = [
            one
            for one in self._sidecars
            if one.get("skill", unnamed) == run.name and str(one.get("path")) not in others
        ]
        if not (found := same_path or same_name):
            return Baseline(
                Comparison("no baseline", note="--compare has no run of this skill"), {}
            )
        mode = found[0].get("mode", run.mode)
        note = "" if mode == run.mode else f"the baseline ran in {mode} mode"
        return _baseline(self._path, found[0], note)


def compare(baseline: Baseline, results: Sequence[CaseResult]) -> Comparison:
    if baseline.comparison.status != "compared":
        return baseline.comparison
    regressions, wins, new, unchanged = [], [], [], 0
    for result in results:
        before, now = baseline.results.get(result.id), result.outcome
        if now.reason == SUITE_INVALID:
            continue
        if before is None:
            new.append(result.id)
            continue
        change = Change(result.id, _verdict(before), now.verdict)
        if _is_noise(change.prev, before.get("reason"), before.get("flaky")):
            continue
        if _is_noise(now.verdict, now.reason, result.flaky):
            continue
        if (change.prev == "pass") == (change.current == "pass"):
            unchanged += 1
        elif change.prev == "pass":
            regressions.append(change)
        else:
            wins.append(change)
    return baseline.comparison._replace(
        regressions=regressions, wins=wins, new_cases=new, unchanged=unchanged
    )


def _is_noise(verdict: str, reason: object, flaky: object) -> bool:
    """Whether a result says nothing sure about the skill."""
    return verdict in ("skipped", "skip") or str(reason) in UNFINISHED or flaky is True


def _verdict(result: Json) -> str:
    return str(result.get("verdict") or ("pass" if result.get("pass") else "fail"))


def _baseline(path: str, sidecar: Json, note: str = "") -> Baseline:
    results = {str(result["id"]): result for result in sidecar["results"]}
    return Baseline(Comparison("compared", path, note), results)


def _incompatible(path: str, error: UnreadableError) -> Baseline:
    note = f"{os.path.basename(path)}: {error}"
    return Baseline(Comparison("incompatible-schema", path, note), {})


def _read(path: str) -> list[Json]:
    try:
        with open(path, "rb") as file:
            source = decode(path, file.read(_MAX_SIDECAR_BYTES))
        document = json.loads(source.text)
    except OSError as error:
        raise UnreadableError(error.strerror or "it cannot be read") from None
    except (ValueError, RecursionError):
        raise UnreadableError("it is not valid JSON") from None
    sidecars = document.get("runs", [document]) if isinstance(document, dict) else None
    for one in [document, *(sidecars if isinstance(sidecars, list) else ())]:
        if isinstance(one, dict) and one.get("version", SIDECAR_VERSION) != SIDECAR_VERSION:
            raise UnreadableError(
                f"it has version {str(one['version'])[:20]}, and this speclint reads"
                f" {SIDECAR_VERSION}; upgrade speclint"
            )
    if not isinstance(sidecars, list) or not all(map(_is_sidecar, sidecars)):
        raise UnreadableError("it has no `results` with an id and a verdict each")
    return sidecars


def _is_sidecar(data: object) -> bool:
    results = data.get("results") if isinstance(data, dict) else None
    return isinstance(results, list) and all(
        isinstance(one, dict)
        and "id" in one
        and (isinstance(one.get("verdict"), str) or isinstance(one.get("pass"), bool))
        for one in results
    )
