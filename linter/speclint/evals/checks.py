"""The checks that are decided in code."""

import json
import subprocess
import sys
from collections.abc import Iterable
from fnmatch import fnmatchcase
from hashlib import sha256

from speclint.evals.results import CaseError, Execution, Graded
from speclint.model.evals import CodedCheck

REGEX_TIMEOUT_SECONDS = 3.0

# Nothing stops `re` from another thread, so a pattern gets a process of its own.
_SEARCH = """
import json, re, sys
pattern, text = json.load(sys.stdin)
try:
    found = re.search(pattern, text, re.MULTILINE)
except Exception as error:
    print(json.dumps({"invalid": str(error)}))
else:
    print(json.dumps({"start": found.start() if found else -1}))
"""


def check(coded: CodedCheck, execution: Execution) -> Graded:
    holds, evidence = _CHECKS[coded.kind](coded, execution)
    return Graded(coded.text, "pass" if holds else "fail", evidence, coded=True)


def digest(execution: Execution) -> str:
    """What a regression case expects to stay the same: the files made, or else the output."""
    made = {name: sha256(data).hexdigest() for name, data in sorted(execution.files.items())}
    return sha256(json.dumps(made or execution.output.strip()).encode()).hexdigest()


def one_line(text: str, width: int = 200) -> str:
    text = " ".join(text[: width * 20].split())
    return text if len(text) <= width else text[: width - 1] + "…"


def matching_files(glob: str, names: Iterable[str]) -> list[str]:
    """A glob without `/` matches at any depth. `*` stays within a folder, and `**` does not."""
    pattern = [part for part in glob.split("/") if part not in ("", ".")]
    if glob.endswith("/"):
        pattern += ["**", "*"]
    elif "/" not in glob:
        pattern.insert(0, "**")
    return [name for name in names if _glob_matches(pattern, name.split("/"))]


def _glob_matches(pattern: list[str], parts: list[str]) -> bool:
    reached = {0}  # how many of the path's parts the pattern so far can account for
    for piece in pattern:
        if piece == "**":
            reached = set(range(min(reached, default=len(parts) + 1), len(parts) + 1))
        else:
            left = (n for n in reached if n < len(parts))
            reached = {n + 1 for n in left if parts[n] == piece or fnmatchcase(parts[n], piece)}
    return len(parts) in reached


def _file_created(coded: CodedCheck, execution: Execution) -> tuple[bool, str]:
    if found := matching_files(coded.operand, execution.files):
        return True, one_line(f"created {', '.join(found)}")
    made = ", ".join(execution.files) or "no file"
    return False, one_line(f"no new file matches `{coded.operand}`; the run created {made}")


def _contains(coded: CodedCheck, execution: Execution) -> tuple[bool, str]:
    start = execution.output.find(coded.operand)
    return _found(execution.output, start, f"the output lacks `{coded.operand}`")


def _matches(coded: CodedCheck, execution: Execution) -> tuple[bool, str]:
    text = execution.output
    if coded.within:
        names = matching_files(coded.within, execution.files)
        text = "\n".join(execution.files[name].decode(errors="replace") for name in names)
    missed = f"{coded.within or 'the output'} does not match `{coded.operand}`"
    return _found(text, _search(coded.operand, text), missed)


def _equals(coded: CodedCheck, execution: Execution) -> tuple[bool, str]:
    output = execution.output.strip()
    if output == coded.operand.strip():
        return True, one_line(output) or "the output is empty"
    return False, f"the output is `{one_line(output, 80)}`, not `{one_line(coded.operand, 80)}`"


def _expected_error(coded: CodedCheck, execution: Execution) -> tuple[bool, str]:
    """Nothing says whether the string is a code or a pattern, so either reading will do."""
    text = f"{execution.output}\n{execution.diagnostics}"
    start = text.find(coded.operand)
    if start < 0 and any(special in coded.operand for special in "\\.^$*+?{[(|"):
        try:
            start = _search(coded.operand, text)
        except CaseError as error:
            if error.reason != "invalid-pattern":
                raise
    return _found(text, start, f"the error `{coded.operand}` was not reported")


def _found(text: str, start: int, otherwise: str) -> tuple[bool, str]:
    if start < 0:
        return False, one_line(otherwise)
    line_start = max(text.rfind("\n", 0, start) + 1, start - 60)
    return True, one_line(text[line_start : start + 200].lstrip("\n").partition("\n")[0])


def _search(pattern: str, text: str) -> int:
    """Where the pattern first matches, or -1."""
    shown = one_line(pattern, 60)
    try:
        finished = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _SEARCH],
            input=json.dumps([pattern, text]).encode(),
            capture_output=True,
            timeout=REGEX_TIMEOUT_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        message = f"the pattern `{shown}` timed out after {REGEX_TIMEOUT_SECONDS:g} s"
        raise CaseError("error", "regex-timeout", message) from None
    reply = json.loads(finished.stdout)
    if "invalid" in reply:
        message = f"`{shown}` is not a valid regular expression: {reply['invalid']}"
        raise CaseError("error", "invalid-pattern", message)
    return int(reply["start"])


_CHECKS = {
    "file_created": _file_created,
    "contains": _contains,
    "matches": _matches,
    "equals": _equals,
    "expected_error": _expected_error,
}
