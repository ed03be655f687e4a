"""The temporary folder that a case runs in: copies of the skill, its plugin and the inputs."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from speclint.evals.bundle import NEVER_COPIED, SkillBundle, input_name, unusable
from speclint.evals.masks import Masks
from speclint.fs.decoding import decode
from speclint.model.errors import UnreadableError
from speclint.model.eval_runs import HOSTS
from speclint.model.evals import EvalCase
from speclint.model.limits import MAX_FILE_BYTES

MAX_KEPT_BYTES = 64 * 1024 * 1024  # of what a run creates; later files are known only by name


class Scratch:
    def __init__(self, top: Path, skill_folders: list[str], in_host: bool) -> None:
        self.top = top
        self.plugin = top / "plugin"
        self.skills = [self.plugin / folder for folder in skill_folders]  # its own comes first
        # A host starts in a project, apart from its skills. Other agents start in the skill.
        self.folder = self.skills[0] if self.skills and not in_host else top / "work"
        self.inputs: list[str] = []  # where the case's inputs lie in the working folder
        self._before: dict[str, tuple[int, int]] = {}

    def names(self) -> list[str]:
        """Every file, by its path from the working folder."""
        return list(self._states())

    def mark_start(self) -> None:
        self._before = self._states()

    def input_contents(self) -> dict[str, bytes]:
        folders = tuple(f"{name}/" for name in self.inputs)
        return self._read(n for n in self._before if n in self.inputs or n.startswith(folders))

    def created(self) -> dict[str, bytes]:
        """The files that are new, or were written again, since `mark_start`."""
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
        for parent, folders, names in os.walk(self.top):
            folders[:] = [name for name in folders if name not in NEVER_COPIED]
            for path in (Path(parent, name) for name in names):
                status = path.lstat()
                if stat.S_ISREG(status.st_mode):
                    name = os.path.relpath(path, self.folder).replace(os.sep, "/")
                    states[name] = status.st_size, status.st_mtime_ns
        return dict(sorted(states.items()))


@contextmanager
def scratch_for(
    bundle: SkillBundle, case: EvalCase, with_skill: bool, executor: str, masks: Masks
) -> Iterator[Scratch]:
    """A program reads files by itself, so it gets masked copies. A model's tools mask each read."""
    copy_masks = None if executor == "model" else masks
    with tempfile.TemporaryDirectory(prefix="speclint-eval-", ignore_cleanup_errors=True) as top:
        skill_folders = bundle.skill_folders if with_skill else []
        scratch = Scratch(Path(top).resolve(), skill_folders, in_host=executor in HOSTS)
        try:
            scratch.folder.mkdir(parents=True)
            _copy(bundle.files if with_skill else {}, scratch.plugin, copy_masks)
            for given in case.inputs:
                scratch.inputs.append(input_name(given))
                _copy(bundle.input_files(given), scratch.folder, copy_masks)
                if given.content is not None:
                    target = scratch.folder / input_name(given)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.write_bytes(given.content.encode())
                    _finish(target, copy_masks)
        except OSError as error:
            name = os.path.basename(error.filename or "")
            raise unusable(
                f"cannot copy `{name}` to the scratch folder: {error.strerror}"
            ) from None
        scratch.mark_start()
        yield scratch


def _copy(files: Mapping[str, Path], folder: Path, masks: Masks | None) -> None:
    for name, real in files.items():
        target = folder / name
        (target if real.is_dir() else target.parent).mkdir(parents=True, exist_ok=True)
        if not real.is_dir():
            shutil.copyfile(real, target)
            target.chmod(real.stat().st_mode & 0o777 | 0o600)
            _finish(target, masks)


def _finish(copy: Path, masks: Masks | None) -> None:
    if masks:
        data = copy.read_bytes()
        text = data.decode(errors="replace") if b"\0" not in data else ""
        with suppress(UnreadableError):
            text = text or decode(copy.name, data).text  # UTF-16, or else a binary file
        if (hidden := masks.hide(text)) != text:
            copy.write_bytes(hidden.encode())
    os.utime(copy, (0, 0))  # so that a write shows, however coarse the clock
