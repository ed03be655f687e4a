"""Grades an execution in a second clean context. It sees the skill only for a drafted case."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from speclint.evals.execution import Execution
from speclint.evals.masks import Masks
from speclint.evals.prompts import CLEAR_INSTRUCTIONS, GRADER, TEXT, inert, tagged, text_of
from speclint.judge.client import CallError, Client
from speclint.judge.prompt import closed_object
from speclint.model.eval_runs import GradedCheck, Mark
from speclint.model.evals import EvalCase
from speclint.reports.text import one_line

_GRADES: tuple[Mark, ...] = ("pass", "partial", "fail")
_GRADE = {"type": "string", "enum": list(_GRADES)}
_ONE_GRADE = closed_object({"evidence": TEXT, "reason": TEXT, "grade": _GRADE})
_SHOWN_CHARACTERS = 80_000  # of the output, and again of all files together
_SHOWN_FILES = 100


class Grading(NamedTuple):
    graded: Sequence[GradedCheck]
    verdict: Mark
    notes: str


def grade(
    client: Client, case: EvalCase, execution: Execution, masks: Masks, skill: str | None = None
) -> Grading:
    """Given the skill's text, it also grades whether that was clear and complete."""
    expectations = [*case.expectations, *[CLEAR_INSTRUCTIONS] * (skill is not None)]
    # A key for each expectation lets the schema itself insist that none is left out.
    keys = {f"e{number}": text for number, text in enumerate(expectations, 1)}
    inputs = {name: _text(data) for name, data in execution.inputs.items()}
    files = {name: _text(data) for name, data in execution.files.items()}
    steps, simulated = "\n".join(execution.steps), "\n".join(execution.simulated)
    asides = {"errors": execution.diagnostics, "steps": steps, "simulated": simulated}
    masks.learn(case.prompt, execution.output, *inputs.values(), *files.values(), *asides.values())

    def part(tag: str, text: str, label: str = "", most: int = _SHOWN_CHARACTERS) -> str:
        return tagged(tag, _cut(masks.hide(text), most), label)

    def file_parts(tag: str, texts: Mapping[str, str]) -> list[str]:
        shown = list(texts.items())[:_SHOWN_FILES]
        return [part(tag, text, name, _SHOWN_CHARACTERS // len(shown)) for name, text in shown]

    parts = [part("task", case.prompt), *file_parts("input", inputs)]
    parts += [part("skill", skill)] if skill else []
    parts += [part("expected", case.expected_output)] if case.expected_output else []
    parts += [*(part("expectation", text, key) for key, text in keys.items()), "<record>"]
    parts += [part(tag, text, "", _SHOWN_CHARACTERS // 4) for tag, text in asides.items() if text]
    parts += [*file_parts("file", files), part("output", execution.output), "</record>"]
    schema = closed_object({**dict.fromkeys(keys, _ONE_GRADE), "notes": TEXT, "verdict": _GRADE})
    answer = client.ask_json(GRADER, "\n".join(parts), schema, min(500 + 300 * len(keys), 12_000))
    record = [execution.output, execution.diagnostics, steps, *files, *files.values()]
    done, described = _words("\n".join(map(masks.hide, record))), _words(masks.hide(simulated))
    graded = [_verified(text, answer.get(key), done, described) for key, text in keys.items()]
    return Grading(graded, _verdict(graded, answer), one_line(text_of(answer, "notes"), 500))


def _text(data: bytes) -> str:
    return "[a binary file]" if b"\0" in data[:8192] else data.decode(errors="replace")


def _cut(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}\n[{len(text) - most} characters left out]\n{text[-most // 2 :]}"


def _words(text: str) -> str:
    """A quote may differ from its source in layout, emphasis and the style of its quote marks."""
    return "".join(re.sub(r"[*_`\"'‘’“”]", "", inert(text)).split()).casefold()


def _verified(text: str, answer: object, done: str, described: str) -> GradedCheck:
    if not isinstance(answer, dict) or answer.get("grade") not in _GRADES:
        raise CallError(f"the grader gave no grade for `{one_line(text, 60)}`")
    given: Mark = answer["grade"]
    quote, reason = text_of(answer, "evidence"), one_line(text_of(answer, "reason"))
    words = _words(quote)
    if not words or not (words in done or words in described):
        if given == "pass":
            return GradedCheck(
                text, "partial", f"unsupported: no such line in the output. {reason}"
            )
        return GradedCheck(text, given, reason or "the grader gave no evidence")
    evidence = one_line(quote) + ("" if words in done else " (simulated)")
    return GradedCheck(text, given, evidence if given == "pass" else f"{evidence} — {reason}")


def _verdict(graded: Sequence[GradedCheck], answer: Mapping[str, Any]) -> Mark:
    """The grades decide. The grader's own verdict only says whether a miss was a critical one."""
    grades = {criterion.grade for criterion in graded}
    if grades == {"fail"} or ("fail" in grades and answer.get("verdict") == "fail"):
        return "fail"
    return "pass" if grades == {"pass"} else "partial"
