"""Questions to answers: from the verdict file, and with `--judge` from a model.

Cheap to import: all that talks to a model is loaded only when there is something to send.
"""

import sys
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from speclint.judge import verdict_file
from speclint.judge.apply import Settled, merged, older_answer, questions_in, settle
from speclint.judge.options import JudgeOptions
from speclint.judge.prompt import Packer
from speclint.judge.questions import question_to_look_up, question_to_send
from speclint.judge.verdict_file import CANNOT_TELL, Answer, Failure, Listener, StoredAnswers
from speclint.model.collector import QuestionBuilder
from speclint.model.results import FileResult, Question
from speclint.model.settings import JudgeSettings


class Judged(NamedTuple):
    """Each question's key is in `answers` or in `failures`."""

    answers: dict[str, Answer]
    failures: dict[str, Failure]
    failed: bool = False  # the judge was asked for and could not do it all: exit with 2

    def settle(self, results: Iterable[FileResult]) -> Settled:
        reasons = {key: failure.reason for key, failure in self.failures.items()}
        return settle(results, self.answers, reasons)


def question_builder(root: str, options: JudgeOptions) -> QuestionBuilder | None:
    """The value for `Job.questions`. With no judge and no stored answer, none is built."""
    if options.enabled:
        return question_to_send
    return question_to_look_up if not options.no_verdicts and verdict_file.exists(root) else None


def judge_results(
    results: Sequence[FileResult], root: str, options: JudgeOptions, settings: JudgeSettings
) -> tuple[Settled, bool]:
    """The results with their undecided cases settled, and whether the judge failed."""
    judged = answer(questions_in(results), root, options, settings)
    return judged.settle(results), judged.failed


def answer(
    questions: Iterable[Question],
    root: str,
    options: JudgeOptions,
    settings: JudgeSettings,
    on_result: Listener | None = None,
    noun: Literal["test", "file", "case", "skill"] = "test",
    pack: Packer | None = None,
) -> Judged:
    """Looks up each question, and sends the open ones if the judge is on.

    Whatever goes wrong is said on standard error and sets `failed`, so that the caller can still
    report. `on_result` hears of each key once, in this thread: stored answers first, then replies
    as they arrive. `noun` is what a question is about. `pack` sorts the open questions into
    requests; by default those with equal `about` and `excerpts` share one.
    """
    unique = {question.key: question for question in merged(questions)}
    stored = StoredAnswers() if options.no_verdicts else stored_answers(root)
    judged = Judged({}, {})

    def record(question: Question, result: Answer | Failure) -> None:
        if isinstance(result, Answer) and result.verdict == CANNOT_TELL:
            result = Failure("declined", verdict_file.declined_reason(result))
        if isinstance(result, Answer):
            judged.answers[question.key] = result
        else:
            judged.failures[question.key] = result
        if on_result:
            on_result(question, result)

    unanswered = []
    for key, question in unique.items():
        if (found := stored.answers.get(key)) and found.verdict in question.choices:
            record(question, found)
        elif not found and (older := older_answer(question, stored.answers)):
            record(question, older)
            # A test that has an answer of its own keeps it.
            own = stored.answers.keys() & question.older_keys
            judged.answers.update({name: stored.answers[name] for name in own})
        elif key in stored.declined and not (options.enabled and options.ask_again):
            record(question, Failure("declined", stored.undecided[key]))
        else:
            unanswered.append(question)
    failed = False
    if options.enabled and unanswered:
        from speclint.commands.judge.asking import ask

        failed, _ = ask(unanswered, root, options.configured(settings), record, noun, pack)
    for question in unanswered:
        if question.key not in judged.answers and question.key not in judged.failures:
            reason = stored.undecided.get(question.key, "no judge")
            if found := stored.answers.get(question.key):
                reason = (
                    f"the stored verdict `{found.verdict}` is not one of the question's choices"
                )
                print(
                    f"warning: {verdict_file.NAME}: {question.key} has no valid verdict",
                    file=sys.stderr,
                )
            record(question, Failure("open", reason))
    return judged._replace(failed=failed)


def stored_answers(root: str) -> StoredAnswers:
    """The verdict file's answers. Its damaged lines are named on standard error."""
    stored = verdict_file.load(root)
    for warning in stored.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    return stored
