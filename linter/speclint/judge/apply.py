"""Settles undecided cases with the answers at hand."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from speclint.engine.assemble import identity
from speclint.judge.evidence import places
from speclint.judge.verdict_file import Answer
from speclint.model.results import (
    FileResult,
    Finding,
    Note,
    Outcome,
    Question,
    TestRecord,
    TestRef,
    Undecided,
)
from speclint.model.source import Location

_COMMENT_ONLY = ("", "<!--")


class Settled(NamedTuple):
    results: list[FileResult]
    passed: int  # questions that an answer cleared


def questions_in(results: Iterable[FileResult]) -> list[Question]:
    """Each question once. One that a comment suppresses is not worth paying for."""
    cases = (case for result in results for case in result.undecided)
    asked = (case.question for case in cases if case.question and not case.fault.suppressed_by)
    return merged(asked)


def merged(questions: Iterable[Question]) -> list[Question]:
    """The first question with each key, with the older keys of them all."""
    first: dict[str, Question] = {}
    older: dict[str, list[str]] = {}
    for question in questions:
        first.setdefault(question.key, question)
        older.setdefault(question.key, []).extend(question.older_keys)
    return [question._replace(older_keys=tuple(older[key])) for key, question in first.items()]


def older_answer(question: Question, answers: Mapping[str, Answer]) -> Answer | None:
    """An answer that was stored for one of its tests. A fail outweighs a pass."""
    stored = (answers[key] for key in question.older_keys if key in answers)
    return min(stored, key=lambda answer: answer.verdict != "fail", default=None)


def settle(
    results: Iterable[FileResult], answers: Mapping[str, Answer], reasons: Mapping[str, str]
) -> Settled:
    """A fail becomes a finding and a pass an outcome. The rest stay, each with its reason."""
    passed: set[tuple[str, Location]] = set()
    settled = [
        _settle(result, answers, reasons, passed) if result.undecided else result
        for result in results
    ]
    return Settled(settled, len(passed))


def _settle(
    result: FileResult,
    answers: Mapping[str, Answer],
    reasons: Mapping[str, str],
    passed: set[tuple[str, Location]],
) -> FileResult:
    findings, tests, skill = list(result.findings), list(result.tests), result.skill
    undecided: list[Undecided] = []
    for case in result.undecided:
        question, fault = case.question, case.fault
        answer = (
            (older_answer(question, answers) or answers.get(question.key)) if question else None
        )
        if question and answer and answer.verdict == "fail":
            findings.append(_finding(fault, question, answer, result))
        elif answer and answer.verdict == "pass":
            passed.add((fault.rule, fault.location))
            outcome = Outcome(fault.rule, "pass", f"judge ({answer.by}): {answer.reason}")
            for index in fault.subjects:
                tests[index] = tests[index]._replace(outcomes=(*tests[index].outcomes, outcome))
            skill = skill and skill._replace(outcomes=(*skill.outcomes, outcome))
        elif question and question.key in reasons:
            undecided.append(case._replace(reason=reasons[question.key]))
        else:
            undecided.append(case)
    result = result._replace(
        findings=tuple(findings), undecided=tuple(undecided), tests=tuple(tests), skill=skill
    )
    return _one_smell_each(result) if result.yields else result


def _one_smell_each(result: FileResult) -> FileResult:
    """`Rule.yields_to` once more, now that the judge's findings are among the rules'."""
    failed = {(found.rule, index) for found in result.findings for index in found.subjects}
    subjects: dict[tuple[Location, str, str], set[int]] = {}
    for fault in (*result.findings, *(case.fault for case in result.undecided)):
        subjects.setdefault(identity(fault), set()).update(fault.subjects)
    tests, dropped = list(result.tests), set()
    for key, indexes in subjects.items():
        earlier = [other for slug, other in result.yields if slug == key[1] and indexes]
        if first := next((s for s in earlier if all((s, i) in failed for i in indexes)), None):
            dropped.add(key)
            outcome = Outcome(key[1], "n/a", f"already reported as {first}")
            for index in indexes:
                tests[index] = tests[index]._replace(outcomes=(*tests[index].outcomes, outcome))
    return result._replace(
        findings=tuple(found for found in result.findings if identity(found) not in dropped),
        undecided=tuple(case for case in result.undecided if identity(case.fault) not in dropped),
        tests=tuple(tests),
    )


def _finding(fault: Finding, question: Question, answer: Answer, result: FileResult) -> Finding:
    """The fault, pointing at the evidence. Its fingerprint is the same whatever was quoted."""
    quoted = list(places(question, answer.quote))
    at_fault = [place for place in quoted if _overlap(place, fault.location)]
    # A change of layout keeps the answer, and may respell what it quoted.
    place = (at_fault or quoted or [fault.location])[0]
    note = Note(place, f"judge ({answer.by}): {answer.reason}")
    finding = fault._replace(decided_by="judge", related=(*fault.related, note))
    if place == fault.location or not _is_beside(fault, place, result):
        return finding
    holder = next((test for test in result.tests if _holds(test, place)), None)
    if not _overlap(place, fault.location):
        origin = Note(fault.location, fault.label or "the question arose here")
        finding = finding._replace(label="", related=(origin, *finding.related))
    covering = [comment for comment in question.ignores if _covers(comment, place, question)]
    return finding._replace(
        location=place,
        test=fault.test or (holder and TestRef(holder.path, holder.line, holder.name)),
        suppressed_by=tuple(dict.fromkeys((*fault.suppressed_by, *covering))),
    )


def _is_beside(fault: Finding, place: Location, result: FileResult) -> bool:
    """Whether the finding can move there, and still be about the same test, hook or file."""
    if fault.test:
        return any(_holds(result.tests[index], place) for index in fault.subjects)
    return _overlap(place, fault.location) if fault.subjects else place.path == fault.location.path


def _holds(test: TestRecord, place: Location) -> bool:
    return test.path == place.path and test.line <= place.line <= test.end_line


def _overlap(a: Location, b: Location) -> bool:
    return a.path == b.path and a.line <= b.end_line and b.line <= a.end_line


def _covers(comment: Location, place: Location, question: Question) -> bool:
    """A comment covers its own line, and alone on a line the next. Excerpts show it as a blank."""
    if comment.path != place.path or comment.line > place.line:
        return False
    lines = {
        number: text
        for excerpt in question.excerpts
        if excerpt.path == place.path
        for number, text in enumerate(excerpt.text.split("\n"), excerpt.line)
    }
    above = place.line == comment.line + 1
    return comment.line == place.line or (
        above and lines.get(comment.line, "").strip()[:4] in _COMMENT_ONLY
    )
