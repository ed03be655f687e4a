"""Requests to a model: several at once, retried, and within the caps and the deadline."""

import random
import threading
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

from speclint.judge.backends.base import NOT_JSON, Backend, BackendError, Prompt, Reply
from speclint.judge.backends.local_server import LocalServer
from speclint.judge.backends.programs import ClaudeCode, Codex, JudgeCommand
from speclint.judge.budget import Budget, CallError, worst_cost
from speclint.judge.options import JudgeOptions
from speclint.judge.prices import Price
from speclint.judge.threads import run_in_threads
from speclint.model.errors import SpeclintError

if TYPE_CHECKING:
    from speclint.judge.backends.messages_api import MessagesApi

__all__ = ["CallError", "Client", "OutOfTimeError"]
T = TypeVar("T")
R = TypeVar("R")
_ATTEMPTS = {"busy": 7, "unreachable": 3, "timeout": 2}
_FAILURES_IN_A_ROW = 10  # after which the service is taken to be down
_BACKENDS: dict[str, Callable[[JudgeOptions], Backend]] = {
    "command": JudgeCommand,
    "claude-code": ClaudeCode,
    "codex": Codex,
    "local": LocalServer,
}


class OutOfTimeError(CallError):
    """The time that the caller allowed for one request ran out."""


class Client:
    """One run's use of a model. Any thread may send; each request raises CallError if it fails."""

    def __init__(self, options: JudgeOptions, price: Price) -> None:
        self.options = options
        self.price = price
        self.budget = Budget(options.cap, options.request_cap)
        self.stopped = ""  # why nothing more will be sent
        self.on_progress: Callable[[int, int], None] = lambda done, total: None
        self._backend = _connect(options)
        self._ends = time.monotonic() + options.seconds
        self._stop = threading.Event()
        self._first_request = threading.Lock()
        self._failures = 0
        self._prose_replies = 0

    @property
    def api(self) -> "MessagesApi":
        """Only if `options.is_api`."""
        return cast("MessagesApi", self._backend)

    def ask(self, prompt: Prompt) -> Reply:
        """The reply of any provider. One that keeps answering in prose is not asked again."""
        worst = worst_cost(prompt, prompt.max_tokens, self.price)
        timeout = self.options.timeout_for(prompt.max_tokens)
        reply = self._request(lambda: self._backend.ask(prompt, timeout), worst)
        is_prose = reply.stop_reason == "end_turn" and reply.json() is None
        self._prose_replies = self._prose_replies + 1 if is_prose else 0
        if self._prose_replies >= _FAILURES_IN_A_ROW:
            self.stop(NOT_JSON)
        return reply

    def ask_json(
        self, system: str, prompt: str, schema: dict[str, Any], answer_tokens: int
    ) -> dict[str, Any]:
        """The object that the model gives. Check its fields: a backend may ignore the schema."""
        text = prompt.encode(errors="replace").decode()
        reply = self.ask(Prompt(system, text, schema, answer_tokens))
        if reply.stop_reason != "end_turn":
            raise CallError(f"the model stopped early ({reply.stop_reason})")
        if (answer := reply.json()) is None:
            raise CallError(NOT_JSON)
        return answer

    def send(self, *, within: float | None = None, **params: Any) -> Reply:
        """The reply to `messages.create`, from the API alone.

        `within` is a limit in seconds, after which the request is not tried again.
        """
        params = {"model": self.options.model, **params}
        timeout = self.options.timeout_for(params["max_tokens"])
        limit = max(within, 0.001) if within is not None and within <= timeout else None

        def attempt() -> Reply:
            try:
                return self.api.send(params, limit or timeout)
            except BackendError as error:
                if limit and error.cause == "timeout":
                    raise OutOfTimeError(f"no reply within {limit:.3g} s") from None
                raise

        return self._request(attempt, worst_cost(params, params["max_tokens"], self.price))

    def run(
        self,
        tasks: Sequence[T],
        work: Callable[[T], R],
        on_done: Callable[[T, R | CallError], None],
    ) -> None:
        """Does `work`, which sends, in threads. `on_done` gets each task, in this thread."""
        left = set(range(len(tasks)))

        def attempt(index: int) -> R | CallError:
            try:
                return work(tasks[index])
            except CallError as error:
                return error

        def finish(index: int, result: R | CallError) -> None:
            left.discard(index)
            on_done(tasks[index], result)
            self.on_progress(len(tasks) - len(left), len(tasks))

        self.on_progress(0, len(tasks))
        run_in_threads(len(tasks), attempt, finish, self.options.at_once, self._ends, self.stop)
        for index in sorted(left):
            on_done(tasks[index], self._overdue())

    def retried(self, call: Callable[[], R], repeatable: bool = True) -> R:
        """The result of a call, which is made again while that may help."""
        attempt, replies = 0, self.budget.replies
        while True:
            attempt += 1
            self.pause(0)
            try:
                result = call()
            except BackendError as raised:
                error = raised
            else:
                self._failures = 0
                return result
            if error.status in (429, 529) and self.budget.replies > replies:
                # Others are getting through, so this one only has to wait its turn.
                attempt, replies = 1, self.budget.replies
            if attempt >= _ATTEMPTS.get(error.cause, 1) or (error.billed and not repeatable):
                self._count_failure(error)
                raise CallError(str(error), error.status)
            delay = error.retry_after
            if delay is None:
                delay = min(2**attempt / 4, 8) * random.uniform(0.75, 1)
            if time.monotonic() + delay >= self._ends:
                raise self.stop(f"{error}, and a retry would pass the deadline")
            self.pause(delay)

    def pause(self, seconds: float) -> None:
        """Raises CallError as soon as the run is stopped or out of time."""
        if self._stop.wait(max(min(seconds, self._ends - time.monotonic()), 0)):
            raise CallError(self.stopped)
        if time.monotonic() >= self._ends:
            raise self._overdue()

    def stop(self, reason: str) -> CallError:
        self.stopped = self.stopped or reason
        self._stop.set()
        return CallError(self.stopped)

    def _overdue(self) -> CallError:
        return self.stop(f"the deadline of {self.options.seconds:g} s has passed (--deadline)")

    def _count_failure(self, error: BackendError) -> None:
        """Stops the run if the failure points to the set-up, and not to one request."""
        self._failures += error.cause != "too-large"
        never_worked = not self.budget.replies and error.cause in ("busy", "unreachable", "hung")
        limit = _FAILURES_IN_A_ROW if self.budget.replies and error.cause != "hung" else 2
        if error.cause == "fatal" or never_worked or self._failures >= limit:
            self.stop(str(error))

    def _request(self, attempt: Callable[[], Reply], worst: float) -> Reply:
        # The first request goes alone: it fills the prompt cache, and finds out a bad key.
        with self._first_request:
            if not self.budget.replies:
                return self.retried(lambda: self._metered(attempt, worst))
        return self.retried(lambda: self._metered(attempt, worst))

    def _metered(self, attempt: Callable[[], Reply], worst: float) -> Reply:
        held, lost = self.budget.hold(worst), False
        try:
            self.pause(0)
            started = time.monotonic()
            reply = attempt()
            cost = self.price.of(reply.usage)
            self.budget.charge(reply.usage, cost, held)
            lost = not any(reply.usage)
            return reply._replace(cost=cost, seconds=time.monotonic() - started)
        except (BackendError, OutOfTimeError) as error:
            lost = isinstance(error, OutOfTimeError) or error.billed
            raise
        finally:
            self.budget.release(held, lost)


def _connect(options: JudgeOptions) -> Backend:
    try:
        if not options.is_api:
            return _BACKENDS[options.provider](options)
        from speclint.judge.backends.messages_api import MessagesApi

        return MessagesApi(options)
    except BackendError as error:
        raise SpeclintError(str(error)) from None
