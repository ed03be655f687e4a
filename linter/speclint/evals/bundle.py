"""Which of a project's files an agent may be given. The consent and the copy share this list."""

import os
import posixpath
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from speclint.evals.execution import CaseError
from speclint.evals.subject import SkillUnderTest
from speclint.fs.ignores import ignored_by_git
from speclint.model.evals import EvalInput

MAX_COPIED_BYTES = 512 * 1024 * 1024
NEVER_COPIED = frozenset({".git", ".hg", ".speclint", ".venv", "__pycache__", "node_modules"})

# These hold expected answers, or the answers of earlier runs.
_ANSWERS = re.compile(
    r"evals\.json|suite\.ya?ml|eval_queries\.json|skill-eval-(?:result\.md|run-)|iteration-log\.md"
)
_CREDENTIAL_STORE = re.compile(
    r"""(?:^|/)\.(?:ssh|aws|azure|gnupg|kube|docker|secrets?)(?:/|$)
    | (?:^|/)(?:
        \.env(?:[._-][^/]*)?(?<!example)(?<!sample)(?<!template) | \.envrc | \.dev\.vars
      | [._]netrc | \.(?:npmrc|pypirc|pgpass|my\.cnf|s3cfg|htpasswd|git-credentials|vault-token)
      | id_(?:rsa|dsa|ecdsa|ed25519)(?:_\w+)? | kubeconfig | settings\.local\.json
      | \.?(?:credentials?|creds|secrets?|token|auth|cookies|api[_-]?keys?)
        (?:\.\w+)??\.(?:json|ya?ml|toml|ini|txt|cfg|conf|properties|pickle)
      | \.?credentials | (?:service[_-]?account|client[_-]secret)[^/]*\.json
      | [^/]+\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)
    )$""",
    re.VERBOSE | re.IGNORECASE,
)


class _CopyEntry(NamedTuple):
    name: str  # in the copy
    path: Path
    above: tuple[Path, ...] = ()  # the real folders that led to it


class SkillBundle:
    """Each mapping is from a path in the copy to the real file or folder behind it."""

    def __init__(self, skill: SkillUnderTest, with_siblings: bool) -> None:
        self.withheld: set[str] = set()  # paths from the project root
        self._skill = skill
        self._with_siblings = with_siblings
        self._root = Path(skill.view.root)
        self._eval_files = {_real(self._root / file.path) for file in skill.eval_files}

    @cached_property
    def skill_folders(self) -> list[str]:
        """In the copy: the skill's own, then its siblings'. A lone skill gets a plugin's layout."""
        plugin, siblings = self._skill.facts.plugin, self._skill.facts.siblings
        folders = [self._skill.folder, *(sibling.folder for sibling in siblings)]
        if plugin is None:
            names = [posixpath.basename(folder) or self._root.name for folder in folders]
            return [f"skills/{name}" for name in names]
        return [posixpath.relpath(f"/{folder}", f"/{plugin}") for folder in folders]

    @cached_property
    def files(self) -> dict[str, Path]:
        """The skill's plugin, or else its folder. Raises CaseError."""
        facts, (own, *others) = self._skill.facts, self.skill_folders
        files: dict[str, Path] = {}
        if facts.plugin is not None:
            files = self._listing(facts.plugin, ".", is_input=False)
        else:
            for sibling, folder in zip(facts.siblings, others, strict=True):
                if self._with_siblings and folder != own:
                    files[f"{folder}/SKILL.md"] = _real(self._root / sibling.folder / "SKILL.md")
            files |= self._listing(self._skill.folder, own, is_input=False)
        # The user named this file, so it goes even if git ignores it.
        self.withheld.discard(self._skill.path)
        return files | {posixpath.normpath(f"{own}/SKILL.md"): _real(self._root / self._skill.path)}

    def input_files(self, given: EvalInput) -> dict[str, Path]:
        """Raises CaseError."""
        path = self._root / given.path
        if given.content is not None:
            return {}
        if _real(path) in self._eval_files:
            raise unusable(f"the input `{given.name}` is an eval file, which the agent may not see")
        if reason := self._private([path]).get(path):
            advice = "give made-up text as `{path, content}` instead"
            raise unusable(f"the input `{given.name}` {reason}, so it is not copied; {advice}")
        return self._listing(given.path, input_name(given), is_input=True)

    def _listing(self, source: str, target: str, is_input: bool) -> dict[str, Path]:
        """Plain files and folders only, so that no link leads out of the copy."""
        found, room = {}, MAX_COPIED_BYTES
        level = [_CopyEntry(target, self._root / source)]
        while level:  # a level at a time, so that git is asked once for each
            below: list[_CopyEntry] = []
            for name, path, above in level:
                real = found[posixpath.normpath(name)] = _real(path)
                try:
                    room -= 4096 + real.stat().st_size  # links can multiply even empty folders
                    children = sorted(real.iterdir()) if real.is_dir() else []
                except OSError as error:
                    raise unusable(f"cannot read `{name}`: {error.strerror}") from None
                if room < 0:
                    raise unusable(f"`{source or '.'}` is over {MAX_COPIED_BYTES >> 20} MiB")
                below += [
                    _CopyEntry(f"{name}/{child.name}", child, (*above, real))
                    for child in children
                    if _real(child) not in (*above, real)
                    and not self._is_off_limits(_real(child), is_input)
                ]
            private = self._private([entry.path for entry in below])
            level = [entry for entry in below if entry.path not in private]
        return found

    def _is_off_limits(self, real: Path, is_input: bool) -> bool:
        if not real.is_relative_to(self._root) or real in self._eval_files:
            return True
        if not (real.is_file() or real.is_dir()):
            return True
        if real.name in NEVER_COPIED or ".git" in real.relative_to(self._root).parts:
            return True
        if (
            real.name in ("graders", "prompt.md", "case.yaml")
            and (real.parent / "graders").is_dir()
        ):
            return is_input or self._is_among_evals(real)
        if _ANSWERS.match(real.name):
            return not is_input or self._owns_evals(real.parent) or real.parent.name == "evals"
        return not is_input and self._is_among_evals(real)

    def _is_among_evals(self, real: Path) -> bool:
        skill = _real(self._root / self._skill.folder)
        folders = (folder for folder in (real, *real.parents) if not skill.is_relative_to(folder))
        return real.is_relative_to(_real(skill / "evals")) or any(
            folder.name == "evals" and self._owns_evals(folder.parent) for folder in folders
        )

    def _owns_evals(self, folder: Path) -> bool:
        return any((folder / name).exists() for name in ("SKILL.md", "skills", ".claude-plugin"))

    def _private(self, paths: Sequence[Path]) -> dict[Path, str]:
        """Those that may not leave the project, each with the reason. A link's target counts."""
        names = {
            path: [place.relative_to(self._root).as_posix() for place in (path, _real(path))]
            for path in paths
        }
        ignored = ignored_by_git(
            str(self._root), {name for both in names.values() for name in both}
        )
        reasons = {}
        for path, both in names.items():
            may_be_store = path.name.startswith(".") or not path.is_dir()
            if may_be_store and any(map(_CREDENTIAL_STORE.search, both)):
                reasons[path] = "looks like a credential store"
            elif ignored.intersection(both):
                reasons[path] = "is ignored by git"
        self.withheld.update(names[path][0] for path in reasons)
        return reasons


def input_name(given: EvalInput) -> str:
    """Where an input lies in the agent's working folder."""
    parts = posixpath.normpath(given.name.replace("\\", "/")).split("/")
    return "/".join(part for part in parts if part != "..") or "."


def unusable(message: str) -> CaseError:
    return CaseError("error", "unusable-input", message)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike `resolve`, it bears a loop of links
