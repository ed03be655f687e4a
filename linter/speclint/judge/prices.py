"""What tokens cost."""

import re
from typing import NamedTuple

PRICE_FORMAT = "dollars per million tokens in and out, such as 2,10"
_CACHE_WRITE_FACTOR = 1.25


class Usage(NamedTuple):
    """Tokens, as replies report them. `input` leaves out what was written to or read from cache."""

    input: int = 0
    output: int = 0
    cache_write: int = 0
    cache_read: int = 0

    def plus(self, other: "Usage") -> "Usage":
        return Usage(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))

    @property
    def prompt(self) -> int:
        return self.input + self.cache_write + self.cache_read


class Price(NamedTuple):
    """US dollars per million tokens."""

    input: float
    output: float
    cache_read: float
    long_prompt_factor: float = 1  # past 100,000 tokens

    def of(self, usage: Usage) -> float:
        fresh = usage.input + usage.cache_write * _CACHE_WRITE_FACTOR
        total = fresh * self.input + usage.cache_read * self.cache_read + usage.output * self.output
        return total * (self.long_prompt_factor if usage.prompt > 100_000 else 1) / 1e6

    def halved(self) -> "Price":
        return Price(self.input / 2, self.output / 2, self.cache_read / 2, self.long_prompt_factor)


UNPRICED = Price(0, 0, 0)  # for a program or a local model
_LIST_PRICES = {
    "claude-haiku-5-5": Price(0.10, 0.50, 0.01, long_prompt_factor=5),
    "claude-haiku-4-5": Price(1, 5, 0.10),
    "claude-sonnet-5-6": Price(2, 10, 0.20),
    "claude-sonnet-5-5": Price(2, 10, 0.10),
    "claude-sonnet-5": Price(2, 10, 0.20),
    "claude-sonnet-4-6": Price(3, 15, 0.30),
    "claude-opus-5-6": Price(4, 20, 0.20),
    "claude-opus-5-5": Price(4, 20, 0.20),
    "claude-opus-5": Price(5, 25, 0.50),
    "claude-opus-4-8": Price(5, 25, 0.50),
    "claude-opus-4-7": Price(5, 25, 0.50),
    "claude-opus-4-6": Price(5, 25, 0.50),
    "claude-fable-5-2": Price(8, 40, 0.20),
    "claude-fable-5-1": Price(10, 50, 0.25),
}


def price_of(model: str, given: tuple[float, float] | None) -> Price | None:
    """The given price, else the list price. Dates and the clouds' affixes make no difference."""
    if given is not None:
        return Price(*given, cache_read=given[0] / 10)
    bare = re.sub(r"^(?:[\w-]+\.)?anthropic\.|(?:[-@]\d{8})?(?:-v\d+(?::\d+)?)?$", "", model)
    return _LIST_PRICES.get(bare)


def takes_effort(model: str) -> bool:
    """Whether a request may set the effort. Only older models refuse it."""
    return not re.search(r"claude-(?:3|haiku-4|sonnet-4(?!-6))", model)


def parse_price(text: str) -> tuple[float, float] | None:
    number = r"\s*\$?(\d{1,6}(?:\.\d*)?|\.\d+)\s*"
    match = re.fullmatch(f"{number}[,/ ]{number}", text)
    return (float(match[1]), float(match[2])) if match else None


def dollars(amount: float) -> str:
    """Cents, or as many places as it takes for a small amount not to read as nothing."""
    if amount >= 0.1 or amount == 0 or amount == round(amount, 2):
        return f"${amount:,.2f}"
    return f"${amount:.4f}" if amount >= 0.0001 else f"${amount:.6f}"
