"""The spending cap, and estimates of what requests will cost."""

import json
import threading
from collections.abc import Sequence
from typing import NamedTuple

from speclint.judge.prices import Price, Usage, dollars

_BYTES_PER_TOKEN = 3  # typical of code
_HIDDEN_PROMPT_TOKENS = 800  # what the API adds to explain a schema or tools


class CallError(Exception):
    """A request got no reply. The message is one line that says why."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status  # of the last response, if there was one


class Estimate(NamedTuple):
    """A guess at the size of one request."""

    input_tokens: int
    output_tokens: int
    cached_tokens: int = 0  # besides `input_tokens`, in a prefix that it shares with the others


def tokens_in(text: str) -> int:
    """A guess: only the API can count them, and asking it would send the text."""
    return len(text.encode(errors="replace")) // _BYTES_PER_TOKEN + 1


def likely_cost(estimates: Sequence[Estimate], price: Price) -> float:
    first, *rest = estimates or [Estimate(0, 0)]
    usages = [Usage(first.input_tokens, first.output_tokens, cache_write=first.cached_tokens)]
    usages += [Usage(*later[:2], cache_read=later.cached_tokens) for later in rest]
    return sum(map(price.of, usages))


def likely_seconds(estimates: Sequence[Estimate], at_once: int) -> float:
    first, *rest = [2 + estimate.output_tokens / 60 for estimate in estimates] or [0]
    return first + max([sum(rest) / at_once, *rest])


def worst_cost(request: object, max_tokens: int, price: Price) -> float:
    """No token is shorter than a byte, and no reply is longer than `max_tokens`."""
    size = len(json.dumps(request, ensure_ascii=False, default=str).encode(errors="replace"))
    return price.of(Usage(output=max_tokens, cache_write=size + _HIDDEN_PROMPT_TOKENS))


class Budget:
    """A request holds its worst cost while it is in flight, so the total never passes the cap."""

    def __init__(self, cap: float, request_cap: int) -> None:
        self.cap = cap
        self.request_cap = request_cap
        self.requests = 0  # that were started
        self.usage = Usage()
        self.replies = 0
        self.spent = 0.0  # by the replies' own account
        self.lost = 0.0  # the worst cost of requests that went out, and reported nothing
        self._held: list[float] = []
        self._overrun = 0.0  # the costliest reply that cost more than was held for it
        self._changed = threading.Condition()

    @property
    def unreported(self) -> float:
        return self.lost + sum(self._held)

    @property
    def left(self) -> float:
        return self.cap - self.spent - self.unreported

    def over_cap(self) -> CallError:
        if self.requests >= self.request_cap:
            return CallError("the cap on requests is reached (--max-requests)")
        return CallError(f"it could pass the cap of {dollars(self.cap)} (--max-cost)")

    def hold(self, worst: float) -> float:
        """The amount held, once there is room for it. Raises CallError if there never will be."""
        with self._changed:
            while (amount := max(worst, self._overrun)) > self.left and self._held:
                self._changed.wait()
            if amount > self.left or self.requests >= self.request_cap:
                raise self.over_cap()
            self.requests += 1
            self._held.append(amount)
            return amount

    def release(self, held: float, lost: bool = False) -> None:
        with self._changed:
            self._held.remove(held)
            self.lost += held if lost else 0
            self._changed.notify_all()

    def charge(self, usage: Usage, cost: float, held: float | None = None) -> None:
        with self._changed:
            self.usage = self.usage.plus(usage)
            self.replies += 1
            self.spent += cost
            if held is not None and cost > held:
                self._overrun = max(self._overrun, cost)
