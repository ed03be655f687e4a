"""The folder that an executed case runs in: a copy of the skill and of the case's inputs."""

import os
import posixpath
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from speclint.evals.results import CaseError
from speclint.evals.subject import Subject
from speclint.model.evals import EvalCase, EvalInput
from speclint.model.limits import MAX_FILE_BYTES

MAX_COPIED_BYTES = 512 * 1024 * 1024
MAX_KEPT_BYTES = 64 * 1024 * 1024  # of what a run creates; later files are known only by name

_NOT_COPIED = frozenset({".git", ".hg", ".speclint", ".venv", "__pycache__", "node_modules"})
# These hold expected answers, or the answers of earlier runs.
_ANSWERS = (
    "evals.json",
    "suite.yaml",
    "suite.yml",
    "eval_queries.json",
    "skill-eval-result.md",
    "skill-eval-run-",
)


class Scratch:
    def __init__(self, folder: Path, inputs: list[str]) -> None:
        self.folder = folder
        self.inputs = inputs  # where the case's inputs lie in the folder
        self._before = self._states()

    def names(self) -> list[str]:
        return list(self._states())

    def input_contents(self) -> dict[str, bytes]:
        folders = tuple(f"{name}/" for name in self.inputs)
        return self._read(n for n in self._before if n in self.inputs or n.startswith(folders))

    def created(self) -> dict[str, bytes]:
        """The files that are new, or were written again, since the copy was made."""
        states = self._states()
        return self._read(name for name in states if states[name] != self._before.get(name))

    def _read(self, names: Iterable[str]) -> dict[str, bytes]:
        found, room = {}, MAX_KEPT_BYTES
        for name in names:
            with open(self.folder / name, "rb") as file:
                found[name] = file.read(min(MAX_FILE_BYTES, room))
            room -= len(found[name])
        return found

    def _states(self) -> dict[str, tuple[int, int]]:
        states = {}
        for parent, folders, names in os.walk(self.folder):
            folders[:] = [name for name in folders if name not in _NOT_COPIED]
            for path in (Path(parent, name) for name in names):
                status = path.lstat()
                if stat.S_ISREG(status.st_mode):
                    name = path.relative_to(self.folder).as_posix()
                    states[name] = status.st_size, status.st_mtime_ns
        return dict(sorted(states.items()))


@contextmanager
def scratch_for(subject: Subject, case: EvalCase, with_skill: bool) -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="speclint-eval-", ignore_cleanup_errors=True) as top:
        # The skill's own name on the folder would tell the run without it what is missing.
        name = posixpath.basename(subject.folder) if with_skill else ""
        folder = Path(top).resolve() / (name or "work")
        folder.mkdir()
        copier = _Copier(subject)
        try:
            if with_skill:
                copier.skill(folder)
            inputs = [copier.input(given, folder) for given in case.inputs]
        except OSError as error:
            name = os.path.basename(error.filename or "")
            message = f"cannot copy `{name}` to the scratch folder: {error.strerror}"
            raise CaseError("error", "unusable-input", message) from None
        yield Scratch(folder, inputs)


class _Copier:
    """Copies plain files only, so that no link leads out of the scratch folder."""

    def __init__(self, subject: Subject) -> None:
        view = subject.view
        self._root = Path(view.root)
        self._skill = self._root / subject.folder
        self._evals = _real(self._skill / "evals")
        self._eval_files = {_real(self._root / file.path) for file in subject.eval_files}
        self._room = MAX_COPIED_BYTES

    def skill(self, target: Path) -> None:
        self._copy(self._skill, target, is_input=False)

    def input(self, given: EvalInput, folder: Path) -> str:
        parts = posixpath.normpath(given.name.replace("\\", "/")).split("/")
        name = "/".join(part for part in parts if part != "..") or "."
        target = folder / name
        if given.content is not None:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(given.content.encode())
            os.utime(target, (0, 0))
        elif _real(self._root / given.path) in self._eval_files:
            message = f"the input `{given.name}` is an eval file, which the agent may not see"
            raise CaseError("error", "unusable-input", message)
        else:
            self._copy(self._root / given.path, target, is_input=True)
        return name

    def _copy(
        self, source: Path, target: Path, is_input: bool, above: tuple[Path, ...] = ()
    ) -> None:
        real = _real(source)
        if real in above or (above and self._withheld(real, is_input)):
            return
        self._room -= 4096 + (real.stat().st_size if real.is_file() else 0)
        if self._room < 0:  # links can multiply even empty folders
            message = f"the skill and its inputs are over {MAX_COPIED_BYTES >> 20} MiB"
            raise CaseError("error", "unusable-input", message)
        if real.is_dir():
            target.mkdir(parents=True, exist_ok=True)
            for child in sorted(real.iterdir()):
                self._copy(child, target / child.name, is_input, (*above, real))
        elif real.is_file():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(real, target)
            target.chmod(real.stat().st_mode & 0o777 | 0o600)
            os.utime(target, (0, 0))  # so that a write shows, however coarse the clock

    def _withheld(self, real: Path, is_input: bool) -> bool:
        if not real.is_relative_to(self._root) or real in self._eval_files:
            return True
        if real.name in _NOT_COPIED or ".git" in real.relative_to(self._root).parts:
            return True
        if real.name.startswith(_ANSWERS):
            return not is_input or real.parent in (self._evals, self._skill)
        return not is_input and real.is_relative_to(self._evals)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike `resolve`, it bears a loop of links
