"""The checks that are decided in code."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from hashlib import sha256

from speclint.evals.execution import CaseError, Execution
from speclint.model.eval_runs import GradedCheck
from speclint.model.evals import CodedCheck, ToolPattern
from speclint.reports.text import one_line, plural
from speclint.skills.evals.fields import regex_problem

REGEX_TIMEOUT_SECONDS = 3.0

# Nothing stops `re` from another thread, so a pattern gets a process of its own.
_SEARCH = """
import json, re, sys
pattern, flags, texts = json.load(sys.stdin)
compiled = re.compile(pattern, sum(getattr(re, flag.upper()) for flag in flags))
print(json.dumps([[found.start() for found in compiled.finditer(text)] for text in texts]))
"""


def check(coded: CodedCheck, execution: Execution, hide: Callable[[str], str] = str) -> GradedCheck:
    """`hide` masks the secrets in the evidence."""
    holds, evidence = _CHECKS[coded.kind](coded, execution)
    return GradedCheck(
        coded.text, "pass" if holds else "fail", one_line(hide(evidence)), coded=True
    )


def digest(execution: Execution, scratch: str) -> str:
    """What a regression case expects to stay the same: the files made, or else the output.

    The path of the scratch folder is new in each run, so it does not count.
    """
    files = sorted(execution.files.items())
    made = {name: sha256(data.replace(scratch.encode(), b"")).hexdigest() for name, data in files}
    output = execution.output.replace(scratch, "").strip()
    return sha256(json.dumps(made or output).encode()).hexdigest()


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
        return _is_in_range(coded, len(found)), f"created {', '.join(found)}"
    made = ", ".join(execution.files) or "no file"
    return _is_in_range(coded, 0), f"no new file matches `{coded.operand}`; the run created {made}"


def _contains(coded: CodedCheck, execution: Execution) -> tuple[bool, str]:
    start = execution.output.find(coded.operand)
    if start < 0:
        return False, f"the output lacks `{coded.operand}`"
    return True, _line_at(execution.output, start)


def _matches(coded: CodedCheck, execution: Execution) -> tuple[bool, str]:
    text = {"trace": execution.trace, "files": "\n".join(execution.files)}.get(coded.target)
    if coded.within:
        files = {**execution.inputs, **execution.files} if coded.target else execution.files
        if not (names := matching_files(coded.within, files)):
            return False, f"there is no file `{coded.within}`"
        text = "\n".join(files[name].decode(errors="replace") for name in names)
    text = execution.output if text is None else text
    [starts] = _search(coded.operand, coded.flags, [text])
    holds = _is_in_range(coded, len(starts))
    if not starts:
        searched = coded.within or f"the {coded.target or 'output'}"
        return holds, f"{searched} does not match `{coded.operand}`"
    count = "" if coded.most is None else f"matched {plural(len(starts), 'time')}: "
    return holds, count + _line_at(text, starts[0])


def _equals(coded: CodedCheck, execution: Execution) -> tuple[bool, str]:
    output = execution.output.strip()
    if output == coded.operand.strip():
        return True, output or "the output is empty"
    return False, f"expected `{one_line(coded.operand, 80)}`, and the output is `{output}`"


def _expected_error(coded: CodedCheck, execution: Execution) -> tuple[bool, str]:
    """Nothing says whether the string is a code or a pattern, so either reading will do."""
    text = f"{execution.output}\n{execution.diagnostics}"
    start = text.find(coded.operand)
    is_pattern = any(special in coded.operand for special in "\\.^$*+?{[(|")
    if start < 0 and is_pattern and not regex_problem(coded.operand):
        start = min(_search(coded.operand, coded.flags, [text])[0], default=-1)
    if start < 0:
        return False, f"the error `{coded.operand}` was not reported"
    return True, _line_at(text, start)


def _tool_used(coded: CodedCheck, execution: Execution) -> tuple[bool, str]:
    [tool] = coded.tools
    count = len(_calls_of(tool, execution))
    given = tool.input_pattern and f" with `{tool.input_pattern}`"
    return _is_in_range(coded, count), f"{tool.name} was called {plural(count, 'time')}{given}"


def _tool_order(coded: CodedCheck, execution: Execution) -> tuple[bool, str]:
    earlier, later = (_calls_of(tool, execution) for tool in coded.tools)
    called = ", ".join(call.name for call in execution.calls) or "no tool"
    return bool(earlier and later and earlier[0] < later[0]), f"it called {called}"


def _calls_of(tool: ToolPattern, execution: Execution) -> list[int]:
    """The positions of the calls that match."""
    inputs = {n: call.input for n, call in enumerate(execution.calls) if call.name == tool.name}
    if not (inputs and tool.input_pattern):
        return list(inputs)
    starts = _search(tool.input_pattern, "", list(inputs.values()))
    return [position for position, found in zip(inputs, starts, strict=True) if found]


def _is_in_range(coded: CodedCheck, count: int) -> bool:
    return count >= coded.least and (coded.most is None or count <= coded.most)


def _line_at(text: str, start: int) -> str:
    """The line of a match, from the start of a word shortly before it."""
    line_start = text.rfind("\n", 0, start) + 1
    word_start = text.rfind(" ", line_start, max(start - 60, line_start)) + 1
    return text[max(line_start, word_start) :].lstrip("\n").partition("\n")[0]


def _search(pattern: str, flags: str, texts: Sequence[str]) -> list[list[int]]:
    """For each text, where the pattern's matches start."""
    try:
        finished = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _SEARCH],
            input=json.dumps([pattern, flags, texts]).encode(),
            capture_output=True,
            timeout=REGEX_TIMEOUT_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        message = (
            f"the pattern `{one_line(pattern, 60)}` timed out after {REGEX_TIMEOUT_SECONDS:g} s"
        )
        raise CaseError("error", "regex-timeout", message) from None
    starts: list[list[int]] = json.loads(finished.stdout)
    return starts


_CHECKS = {
    "file_created": _file_created,
    "contains": _contains,
    "matches": _matches,
    "equals": _equals,
    "expected_error": _expected_error,
    "tool_used": _tool_used,
    "tool_order": _tool_order,
}
