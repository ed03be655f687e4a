"""Grades an execution in a second clean context, which never sees the skill."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from speclint.evals.checks import one_line
from speclint.evals.json_request import TEXT, ask, text_of
from speclint.evals.prompts import GRADER, inert, tagged
from speclint.evals.results import Execution, Grade, Graded
from speclint.judge.client import CallError, Client
from speclint.judge.prompt import closed_object
from speclint.model.evals import EvalCase

_GRADES: tuple[Grade, ...] = ("pass", "partial", "fail")
_GRADE = {"type": "string", "enum": list(_GRADES)}
_ONE_GRADE = closed_object({"evidence": TEXT, "reason": TEXT, "grade": _GRADE})
_SHOWN_CHARACTERS = 80_000  # of the output, and again of all files together


class Grading(NamedTuple):
    graded: Sequence[Graded]
    verdict: Grade
    notes: str


def grade(
    client: Client, case: EvalCase, inputs: Mapping[str, bytes], execution: Execution
) -> Grading:
    # A key for each expectation lets the schema itself insist that none is left out.
    keys = {f"e{number}": text for number, text in enumerate(case.expectations, 1)}
    parts = [tagged("task", case.prompt), *_files("input", inputs)]
    parts += [tagged("expected", case.expected_output)] if case.expected_output else []
    parts += [tagged("expectation", text, key) for key, text in keys.items()]
    parts += ["<record>", *_record(execution), "</record>"]
    fields = {**dict.fromkeys(keys, _ONE_GRADE), "notes": TEXT, "verdict": _GRADE}
    answer = ask(client, GRADER, "\n".join(parts), fields, min(3000 + 300 * len(keys), 20_000))
    files = (f"{name}\n{_text(data)}" for name, data in execution.files.items())
    done = _words("\n".join([execution.output, execution.diagnostics, *execution.steps, *files]))
    described = _words("\n".join(execution.simulated))
    graded = [_verified(text, answer.get(key), done, described) for key, text in keys.items()]
    return Grading(graded, _verdict(graded, answer), one_line(text_of(answer, "notes"), 500))


def _record(execution: Execution) -> list[str]:
    asides = {
        "errors": execution.diagnostics,
        "steps": "\n".join(execution.steps),
        "simulated": "\n".join(execution.simulated),
    }
    return [
        *(tagged(tag, _cut(text, _SHOWN_CHARACTERS // 4)) for tag, text in asides.items() if text),
        *_files("file", execution.files),
        tagged("output", _cut(execution.output, _SHOWN_CHARACTERS)),
    ]


def _files(tag: str, files: Mapping[str, bytes], most: int = 100) -> list[str]:
    shown = list(files.items())[:most]
    return [tagged(tag, _cut(_text(data), _SHOWN_CHARACTERS // len(shown)), n) for n, data in shown]


def _text(data: bytes) -> str:
    return "[a binary file]" if b"\0" in data[:8192] else data.decode(errors="replace")


def _cut(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}\n[{len(text) - most} characters left out]\n{text[-most // 2 :]}"


def _words(text: str) -> str:
    """A quote may differ from its source in layout, emphasis and the style of its quote marks."""
    return "".join(re.sub(r"[*_`\"'‘’“”]", "", inert(text)).split()).casefold()


def _verified(text: str, answer: object, done: str, described: str) -> Graded:
    if not isinstance(answer, dict) or answer.get("grade") not in _GRADES:
        raise CallError(f"the grader gave no grade for `{one_line(text, 60)}`")
    given: Grade = answer["grade"]
    quote, reason = text_of(answer, "evidence"), one_line(text_of(answer, "reason"))
    words = _words(quote)
    if not words or not (words in done or words in described):
        if given == "pass":
            return Graded(text, "partial", f"unsupported: no such line in the output. {reason}")
        return Graded(text, given, reason or "the grader gave no evidence")
    evidence = one_line(quote) + ("" if words in done else " (simulated)")
    return Graded(text, given, evidence if given == "pass" else f"{evidence} — {reason}")


def _verdict(graded: Sequence[Graded], answer: Mapping[str, Any]) -> Grade:
    """The grades decide. The grader's own verdict only says whether a miss was a critical one."""
    grades = {one.grade for one in graded}
    if grades == {"fail"} or ("fail" in grades and answer.get("verdict") == "fail"):
        return "fail"
    return "pass" if grades == {"pass"} else "partial"
