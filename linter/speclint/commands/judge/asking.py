"""Sends open questions to a model, and stores each answer as it arrives."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from speclint.commands.judge.metering import metered, say
from speclint.judge import verdict_file
from speclint.judge.answers import answers_in
from speclint.judge.backends.base import Reply
from speclint.judge.batch import Batches, pending_for
from speclint.judge.client import CallError
from speclint.judge.options import JudgeOptions
from speclint.judge.prompt import Packer, QuestionRequest, grouped, requests_for
from speclint.judge.verdict_file import Answer, Failure, Listener
from speclint.model.errors import SpeclintError
from speclint.model.results import Question
from speclint.reports.text import plural


class AskResult(NamedTuple):
    failed: bool  # declining to send is no failure
    cost: float


class _Inbox:
    """Stores answers and passes them on, and counts what went wrong."""

    def __init__(self, root: str | None, questions: Sequence[Question], listener: Listener):
        self.waiting = {question.key: question for question in questions}
        # A recorded batch may have asked about shared code under its tests' keys.
        self.keys = {key: q.key for q in questions for key in (q.key, *q.older_keys)}
        self.faults = Counter[str]()
        self.cost = 0.0
        self._root = root
        self._listener = listener
        self._unsaved: list[Answer] = []
        self._next_save = 0.0

    def take(self, questions: Sequence[Question], reply: Reply | CallError, by: str) -> None:
        results: Sequence[Answer | Failure]
        if isinstance(reply, CallError):
            results = [Failure("error", str(reply))] * len(questions)
        else:
            self.cost += reply.cost
            results = answers_in(reply, questions, by)
        self._unsaved += [result for result in results if isinstance(result, Answer)]
        if time.monotonic() >= self._next_save:
            self.save()
        for question, result in zip(questions, results, strict=True):
            if asked := self.waiting.pop(self.keys.get(question.key, ""), None):
                if isinstance(result, Failure):
                    self.faults[result.reason] += 1
                self._listener(asked, result)

    def save(self) -> None:
        """Each save rewrites the file, so a large one is saved less often."""
        started = time.monotonic()
        if self._root is not None:
            verdict_file.store(self._root, self._unsaved)
        self._unsaved = []
        took = time.monotonic() - started
        self._next_save = started + took * 5 if took > 0.1 else 0


def ask(
    questions: Sequence[Question],
    root: str | None,
    options: JudgeOptions,
    listener: Listener,
    noun: str = "test",
    pack: Packer | None = None,
) -> AskResult:
    """With no `root`, nothing is stored."""
    inbox = _Inbox(root, questions, listener)
    try:
        if root is not None:
            verdict_file.check_writable(root)
        try:
            if root is not None and options.provider == "anthropic":
                _resume(inbox, root, options)
            if inbox.waiting:
                _send(inbox, root, options, noun, pack or grouped)
        finally:
            inbox.save()
    except SpeclintError as error:
        say(f"error: {error}")
        for question in inbox.waiting.values():
            listener(question, Failure("error", str(error)))
        return AskResult(True, inbox.cost)
    for reason, count in inbox.faults.most_common():
        say(f"error: {plural(count, 'question')} left undecided: {reason}")
    return AskResult(bool(inbox.faults), inbox.cost)


def _resume(inbox: _Inbox, root: str, options: JudgeOptions) -> None:
    """Collects what an earlier run paid for. That sends no code, so it needs no consent."""
    batches = pending_for(root, inbox.keys)
    if not batches:
        return
    with metered(options._replace(batch=True), "", []) as client:
        assert client is not None
        for pending in batches:
            say(f"Resuming a batch of {plural(len(pending.requests), 'request')}.")
            try:
                Batches(client, root, inbox.take, inbox.save, say).collect(pending)
            except CallError as error:
                raise SpeclintError(str(error)) from None


def _send(inbox: _Inbox, root: str | None, options: JudgeOptions, noun: str, pack: Packer) -> None:
    questions = list(inbox.waiting.values())
    requests = requests_for(pack(questions))
    subjects = len({(question.about, question.excerpts) for question in questions})
    what = f"{plural(len(questions), 'question')} about {plural(subjects, noun)}"
    if count := sum(question.has_production_code for question in questions):
        what += f" ({count:,} with production code)"

    def take(request: QuestionRequest, reply: Reply | CallError) -> None:
        inbox.take(request.questions, reply, options.name)

    with metered(options, what, [request.estimate for request in requests]) as client:
        if client and options.batch and root is not None:
            Batches(client, root, inbox.take, inbox.save, say).send(requests)
        elif client:
            client.run(requests, lambda request: client.ask(request.prompt), take)
