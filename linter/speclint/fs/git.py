"""What git knows: the files that it tracks, and what has changed since a commit."""

import codecs
import io
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from speclint.model.errors import SpeclintError
from speclint.model.limits import MAX_FILE_BYTES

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
_TWO_FILES = ("--no-index", "--no-relative", "--text")
_HUNK = re.compile(rb"@@ -\S+ \+(\d+)(?:,(\d+))? @@")
_RESHAPES_OUTPUT = re.compile(r"GIT_(DIFF_OPTS|\w+_PATHSPECS)")
# A hook has these set for its own repository, which may not be the one that is checked.
_NAMES_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
_DEEPEN = "run `git fetch --unshallow`, or check out with `fetch-depth: 0`"


class Hunk(NamedTuple):
    """New or changed lines. With none, lines were removed after `line`."""

    line: int
    count_of_lines: int
    removed: bytes = b""  # the first removed line that is not blank


class GitChanges(NamedTuple):
    paths: frozenset[str]  # every file that was added, changed, moved or removed
    hunks: dict[str, list[Hunk]]
    whole: frozenset[str]  # files that are untracked, or that git cannot compare by line
    moved: dict[str, str]  # each new path, with its old one
    blobs: dict[str, str]  # what each path that the base has held there
    has_base: bool = True  # they are from a commit, whose files can be read


def changes_since(ref: str, root: str) -> GitChanges:
    """From the merge base of `ref` and HEAD to the working tree, untracked files included."""
    base = _merge_base(ref, root)
    untracked = _names(_output(root, "ls-files", "-z", "--others", "--exclude-standard"))
    paths, moved, blobs = set(untracked), {}, {}
    fields = iter(_names(_output(root, *_DIFF, "--raw", "--no-abbrev", "-z", base, "--")))
    for field in fields:
        old_mode, _, blob, _, status = field.split()
        path = next(fields)
        paths.add(path)
        if old_mode != ":000000":
            blobs[path] = blob
        if status.startswith("R"):
            moved[next(fields)] = path
    patch = _output(root, *_DIFF, *_PATCH, base, "--")
    binary = map(_unquoted, re.findall(rb'(?m)^Binary files .* and "?b/(.*?)"? differ$', patch))
    whole = frozenset({*untracked, *binary})
    return GitChanges(frozenset({*paths, *moved}), _hunks(patch), whole, moved, blobs)


def changes_between(before: Mapping[str, bytes], after: Mapping[str, bytes]) -> GitChanges:
    """Returns the changes that gave the files in `after`. Those that `before` lacks are new."""
    hunks = {path: _compared(before[path], after[path]) for path in after if path in before}
    new = frozenset(after.keys() - before)
    return GitChanges(frozenset(after), hunks, new, moved={}, blobs={}, has_base=False)


def committed(path: str, root: str) -> bytes | None:
    """Returns the file as HEAD has it, or None if there is no such file, commit or repository."""
    return _optional_output(root, "cat-file", "blob", f"HEAD:./{path}") or None


def files_at_base(changes: GitChanges, root: str) -> dict[str, bytes | None]:
    """Each changed file as the base has it, or None if it has none. One past the limit is empty."""
    asked = "".join(f"{blob}\n" for blob in set(changes.blobs.values())).encode()
    sizes = re.findall(
        rb"(\w+) blob (\d+)", _output(root, "cat-file", "--batch-check", stdin=asked)
    )
    small = {blob: int(size) for blob, size in sizes if int(size) <= MAX_FILE_BYTES}
    stream = io.BytesIO(_output(root, "cat-file", "--batch", stdin=b"\n".join(small)))
    contents = {}
    for blob, size in small.items():
        stream.readline()
        contents[blob.decode()] = stream.read(size + 1)[:-1]
    old = {path: contents.get(blob, b"") for path, blob in changes.blobs.items()}
    return {path: old.get(path) for path in changes.paths}


def outside_sparse_checkout(root: str) -> list[str]:
    """The tracked files that a sparse checkout leaves out."""
    store = os.path.join(root, ".git")  # a file, in a worktree or a submodule
    if not os.path.isfile(store) and not os.path.exists(f"{store}/info/sparse-checkout"):
        return []
    tagged = _names(_optional_output(root, "ls-files", "-z", "-t"))
    return [line[2:] for line in tagged if line.startswith("S ")]


def tracked_files(root: str) -> list[str]:
    """Those at or below a folder. There are none without git, or outside a repository."""
    return _names(_optional_output(root, "ls-files", "-z"))


def ignored(root: str, paths: Sequence[str]) -> set[str]:
    listed = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
    found = _names(_optional_output(root, "check-ignore", "-z", "--stdin", stdin=listed))
    return {path.removeprefix("./") for path in found}


def dates_of_change(root: str, paths: Sequence[str]) -> dict[str, str]:
    """The day of each file's last edit, committed or not. A file that was only added has none."""
    flags = ("--name-only", "--relative", "--no-renames", "--diff-filter=M", "--no-textconv", "-z")
    log = ("log", "--no-show-signature", "--format=/%as", *flags, "--", *paths)
    dates: dict[str, str] = {}
    day = ""
    for name in _names(_optional_output(root, *log)) if paths else ():
        if name.startswith("/"):
            day = name[1:]
        else:
            dates.setdefault(name.lstrip("\n"), day)
    for path in set(paths) & set(_names(_optional_output(root, "diff", *flags, "HEAD", "--"))):
        dates[path] = date.fromtimestamp(os.path.getmtime(os.path.join(root, path))).isoformat()
    return dates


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
    if commit.returncode and ref == "HEAD":  # before the first commit, all is new
        return _output(root, "hash-object", "-t", "tree", "--stdin").decode().strip()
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


def _compared(before: bytes, after: bytes) -> list[Hunk]:
    with TemporaryDirectory(prefix="speclint-") as folder:
        Path(folder, "before").write_bytes(before)
        Path(folder, "after").write_bytes(after)
        done = _git(folder, *_DIFF, *_PATCH, *_TWO_FILES, "before", "after")
    if done.returncode > 1:
        raise SpeclintError(f"`git diff` failed: {_said(done)}")
    return _hunks(done.stdout).get("after", [])


def _hunks(patch: bytes) -> dict[str, list[Hunk]]:
    hunks: dict[str, list[Hunk]] = {}
    for section in re.split(rb"(?m)^diff --git ", patch)[1:]:
        header, *parts = re.split(rb"(?m)^(?=@@ -)", section)
        if name := re.search(rb'(?m)^\+\+\+ "?b/(.*?)"?\t?$', header):
            hunks[_unquoted(name[1])] = [hunk for part in parts if (hunk := _hunk(part))]
    return hunks


def _hunk(text: bytes) -> Hunk | None:
    numbers, removed = _HUNK.match(text), re.search(rb"(?m)^-([ \t]*\S.*)", text)
    if not numbers:
        return None
    return Hunk(int(numbers[1]), int(numbers[2] or 1), removed[1] if removed else b"")


def _unquoted(name: bytes) -> str:
    return os.fsdecode(codecs.escape_decode(name)[0])


def _names(output: bytes) -> list[str]:
    return [os.fsdecode(name) for name in output.split(b"\0") if name]


def _output(root: str, *arguments: str, stdin: bytes = b"") -> bytes:
    done = _git(root, *arguments, stdin=stdin)
    if done.returncode:
        raise SpeclintError(f"--since: `git {arguments[0]}` failed: {_said(done)}")
    return done.stdout


def _git(root: str, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    unset = _NAMES_REPOSITORY if os.path.lexists(os.path.join(root, ".git")) else ()
    kept = (key for key in os.environ if key not in unset and not _RESHAPES_OUTPUT.match(key))
    environment = {key: os.environ[key] for key in kept}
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
