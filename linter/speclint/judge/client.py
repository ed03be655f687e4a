"""Requests to a model: several at once, retried, and within the cap and the deadline."""

import queue
import random
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from speclint.judge.budget import Budget, Params, worst_cost
from speclint.judge.options import JudgeOptions
from speclint.judge.prices import Price, Usage, dollars

if TYPE_CHECKING:
    from speclint.judge.sdk import Trouble

T = TypeVar("T")
R = TypeVar("R")
_ATTEMPTS = {"busy": 7, "unreachable": 3, "timeout": 2}
_FAILURES_IN_A_ROW = 10  # after which the service is taken to be down
_GRACE_SECONDS = 5.0  # after Ctrl-C, for the replies that are already being paid for


class CallError(Exception):
    """A request got no reply. The message is one line that says why."""

    status = 0  # of the last response, if there was one


class OutOfTimeError(CallError):
    """The time that the caller allowed for one request ran out."""


class Reply(NamedTuple):
    text: str  # its text blocks, joined
    stop_reason: str
    content: list[dict[str, Any]]  # every block, fit to be sent back as the assistant's turn
    usage: Usage
    cost: float
    seconds: float = 0


def read_reply(message: Any, price: Price, seconds: float = 0) -> Reply:
    """The SDK checks nothing in a reply, so any field may be missing or of another type."""
    fields = message.to_dict(warnings=False) if hasattr(message, "to_dict") else {}
    content, counts = fields.get("content"), fields.get("usage")
    blocks = [one for one in content if isinstance(one, dict)] if isinstance(content, list) else []
    names = ("input", "output", "cache_creation_input", "cache_read_input")
    given = [counts.get(f"{name}_tokens") for name in names] if isinstance(counts, dict) else []
    usage = Usage(*(max(count, 0) if isinstance(count, int) else 0 for count in given))
    text = "".join(str(block.get("text") or "") for block in blocks if block.get("type") == "text")
    return Reply(text, str(fields.get("stop_reason")), blocks, usage, price.of(usage), seconds)


class Client:
    """One run's use of a model."""

    def __init__(self, options: JudgeOptions, price: Price) -> None:
        from speclint.judge import sdk

        self.options = options
        self.price = price
        self.budget = Budget(options.cap)
        self.api = sdk.connect(options)
        self.stopped = ""  # why nothing more will be sent
        self.on_progress: Callable[[int, int], None] = lambda done, total: None
        self._diagnose = sdk.diagnose
        self._ends = time.monotonic() + options.seconds
        self._stop = threading.Event()
        self._opener = threading.Lock()
        self._failures = 0

    def send(self, *, within: float | None = None, **params: Any) -> Reply:
        """`messages.create`, for any thread; `model` defaults to the run's. Raises CallError.

        `within` is a limit in seconds, after which the request is not tried again.
        """
        params = {"model": self.options.model, **params}
        # The first request goes alone: it fills the prompt cache, and finds out a bad key.
        with self._opener:
            if not self.budget.replies:
                return self.retried(lambda: self._metered(params, within))
        return self.retried(lambda: self._metered(params, within))

    def run(
        self,
        tasks: Sequence[T],
        work: Callable[[T], R],
        on_done: Callable[[T, R | CallError], None],
    ) -> None:
        """Does `work`, which calls `send`, in threads. `on_done` gets each task, in this thread."""
        waiting = queue.SimpleQueue[int]()
        finished = queue.SimpleQueue[tuple[int, Any]]()
        pending = set(range(len(tasks)))
        for index in range(len(tasks)):
            waiting.put(index)

        def worker() -> None:
            with suppress(queue.Empty):
                while True:
                    index = waiting.get_nowait()
                    try:
                        finished.put((index, work(tasks[index])))
                    except Exception as error:
                        finished.put((index, error))

        def collect(until: float) -> None:
            with suppress(queue.Empty):
                while pending:
                    index, result = finished.get(timeout=max(until - time.monotonic(), 0))
                    pending.discard(index)
                    if isinstance(result, Exception) and not isinstance(result, CallError):
                        raise result
                    on_done(tasks[index], result)
                    self.on_progress(len(tasks) - len(pending), len(tasks))

        self.on_progress(0, len(tasks))
        try:
            for _ in range(min(self.options.at_once, len(tasks))):
                threading.Thread(target=worker, daemon=True).start()
            collect(self._ends)
        except KeyboardInterrupt:
            self.stop("interrupted")
            collect(time.monotonic() + _GRACE_SECONDS)
            raise
        except BaseException:
            self.stop("the run failed")
            raise
        for index in sorted(pending):
            on_done(tasks[index], self._overdue())

    def retried(self, call: Callable[[], R], repeatable: bool = True) -> R:
        """Makes an API call, again while that may help. Raises CallError."""
        attempt, replies = 0, self.budget.replies
        while True:
            attempt += 1
            self.pause(0)
            try:
                result = call()
            except CallError:
                raise
            except Exception as error:
                trouble = self._diagnose(error, self.options)
            else:
                self._failures = 0
                return result
            if trouble.status in (429, 529) and self.budget.replies > replies:
                # Others are getting through, so this one only has to wait its turn.
                attempt, replies = 1, self.budget.replies
            if attempt >= _ATTEMPTS.get(trouble.kind, 1) or (trouble.billed and not repeatable):
                failure = self._given_up(trouble)
                failure.status = trouble.status
                raise failure
            delay = trouble.retry_after
            if delay is None:
                delay = min(2**attempt / 4, 8) * random.uniform(0.75, 1)
            if time.monotonic() + delay >= self._ends:
                raise self.stop(f"{trouble.message}, and a retry would pass the deadline")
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

    def over_cap(self) -> CallError:
        return CallError(f"it could pass the cap of {dollars(self.budget.cap)} (--max-cost)")

    def _overdue(self) -> CallError:
        return self.stop(f"the deadline of {self.options.seconds:g} s has passed (--deadline)")

    def _given_up(self, trouble: "Trouble") -> CallError:
        self._failures += trouble.kind != "too-large"
        never_worked = not self.budget.replies and trouble.kind in ("busy", "unreachable")
        # Two failures before any reply point to the set-up, and not to one request.
        limit = _FAILURES_IN_A_ROW if self.budget.replies else 2
        if trouble.kind == "fatal" or never_worked or self._failures >= limit:
            return self.stop(trouble.message)
        return CallError(trouble.message)

    def _metered(self, params: Params, within: float | None) -> Reply:
        timeout = self.options.timeout_for(params["max_tokens"])
        limit = max(within, 0.001) if within is not None and within <= timeout else None
        held = self.budget.hold(worst_cost(params, self.price))
        if held is None:
            raise self.over_cap()
        lost = False
        try:
            self.pause(0)
            started = time.monotonic()
            message = self.api.messages.create(**params, timeout=limit or timeout)
            reply = read_reply(message, self.price, time.monotonic() - started)
            self.budget.charge(reply.usage, reply.cost, held)
            lost = not any(reply.usage)
            return reply
        except Exception as error:
            trouble = self._diagnose(error, self.options)
            lost = trouble.billed
            if limit and trouble.kind == "timeout":
                raise OutOfTimeError(f"no reply within {limit:.3g} s") from None
            raise
        finally:
            self.budget.release(held, lost)
