"""What has changed since a commit, as git tells it."""

import codecs
import os
import re
import subprocess
from collections.abc import Sequence
from typing import NamedTuple

from speclint.model.errors import SpeclintError

# A repository's own settings must not run a program, or change the shape of the output.
_GIT = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=true")
_DIFF = (
    *("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules"),
    *("--find-renames", "--relative"),
)
_PATCH = (
    *("--unified=0", "--inter-hunk-context=0", "--src-prefix=a/", "--dst-prefix=b/"),
    *("--ignore-cr-at-eol", "--diff-algorithm=histogram", "--indent-heuristic"),
)
_HUNK = re.compile(rb"@@ -\S+ \+(\d+)(?:,(\d+))? @@")
_RESHAPES = re.compile(r"GIT_(DIFF_OPTS|\w+_PATHSPECS)")  # variables that change what git prints
_DEEPEN = "run `git fetch --unshallow`, or check out with `fetch-depth: 0`"


class Hunk(NamedTuple):
    """New or changed lines. With none, lines were removed after `line`."""

    line: int
    count_of_lines: int
    removed: bytes = b""  # the first removed line that is not blank


class Changes(NamedTuple):
    paths: frozenset[str]  # every file that was added, changed, moved or removed
    hunks: dict[str, list[Hunk]]
    whole: frozenset[str]  # files that are new, or that git cannot compare by line


def changes_since(ref: str, root: str) -> Changes:
    """From the merge base of `ref` and HEAD to the working tree, untracked files included."""
    base = _merge_base(ref, root)
    untracked = _names(_output(root, "ls-files", "-z", "--others", "--exclude-standard"))
    paths, whole = set(untracked), set(untracked)
    fields = iter(_names(_output(root, *_DIFF, "--numstat", "-z", base, "--")))
    for field in fields:
        added, _, path = field.split("\t", 2)
        if not path:  # a move
            paths.add(next(fields))
            path = next(fields)
        paths.add(path)
        if added == "-":
            whole.add(path)
    patch = _output(root, *_DIFF, *_PATCH, base, "--")
    return Changes(frozenset(paths), _hunks(patch), frozenset(whole))


def tracked_files(root: str) -> list[str]:
    """Those at or below a folder. There are none without git, or outside a repository."""
    return _names(_optional_output(root, "ls-files", "-z"))


def ignored(root: str, paths: Sequence[str]) -> set[str]:
    listed = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
    found = _names(_optional_output(root, "check-ignore", "-z", "--stdin", stdin=listed))
    return {path.removeprefix("./") for path in found}


def _optional_output(root: str, *arguments: str, stdin: bytes = b"") -> bytes:
    try:
        return _git(root, *arguments, stdin=stdin).stdout
    except SpeclintError:
        return b""


def _merge_base(ref: str, root: str) -> str:
    probe = _git(root, "rev-parse", "--is-shallow-repository")
    if probe.returncode:
        raise SpeclintError(f"--since needs a git repository; run it in one ({_said(probe)})")
    is_shallow = probe.stdout.strip() == b"true"
    commit = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if commit.returncode:
        if is_shallow:
            raise SpeclintError(f"--since: `{ref}` is not in this shallow clone; {_DEEPEN}")
        raise SpeclintError(
            f"--since: unknown ref `{ref}`; name a branch, tag or commit, or `git fetch` it first"
        )
    base = _git(root, "merge-base", commit.stdout.decode().strip(), "HEAD")
    if base.returncode:
        cause = f"this clone is shallow; {_DEEPEN}" if is_shallow else "name a ref that it does"
        raise SpeclintError(f"--since: HEAD shares no history with `{ref}`: {cause}")
    return base.stdout.decode().strip()


def _hunks(patch: bytes) -> dict[str, list[Hunk]]:
    hunks: dict[str, list[Hunk]] = {}
    for section in re.split(rb"(?m)^diff --git ", patch)[1:]:
        header, *parts = re.split(rb"(?m)^(?=@@ -)", section)
        if name := re.search(rb'(?m)^\+\+\+ "?b/(.*?)"?\t?$', header):
            path = os.fsdecode(codecs.escape_decode(name[1])[0])
            hunks[path] = [hunk for part in parts if (hunk := _hunk(part))]
    return hunks


def _hunk(text: bytes) -> Hunk | None:
    numbers, removed = _HUNK.match(text), re.search(rb"(?m)^-([ \t]*\S.*)", text)
    if not numbers:
        return None
    return Hunk(int(numbers[1]), int(numbers[2] or 1), removed[1] if removed else b"")


def _names(output: bytes) -> list[str]:
    return [os.fsdecode(name) for name in output.split(b"\0") if name]


def _output(root: str, *arguments: str) -> bytes:
    done = _git(root, *arguments)
    if done.returncode:
        raise SpeclintError(f"--since: `git {arguments[0]}` failed: {_said(done)}")
    return done.stdout


def _git(root: str, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    environment = {key: value for key, value in os.environ.items() if not _RESHAPES.match(key)}
    try:
        return subprocess.run(
            [*_GIT, *arguments],
            cwd=root,
            env=environment,
            input=stdin,
            capture_output=True,
        )
    except OSError as error:
        raise SpeclintError(f"--since needs git on the PATH ({error.strerror})") from None


def _said(done: subprocess.CompletedProcess[bytes]) -> str:
    return done.stderr.decode(errors="replace").strip().partition("\n")[0]
