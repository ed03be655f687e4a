"""How to reach the judge, and how much it may spend."""

from typing import NamedTuple

from speclint.model.settings import DEFAULT_MAX_COST, JudgeSettings

DEFAULT_MODEL = "claude-sonnet-5-5"
DEFAULT_CONCURRENCY = 10
DEFAULT_TIMEOUT = 120.0
DEFAULT_DEADLINE = 3600.0
BATCH_DEADLINE = 25 * 3600.0  # a batch expires after 24 hours
_SLOWEST_TOKENS_A_SECOND = 30
PROVIDERS = ("anthropic", "bedrock", "vertex")


class JudgeOptions(NamedTuple):
    """The command line's choices. `configured` fills in what it left open."""

    enabled: bool = False
    batch: bool = False
    yes: bool = False
    no_verdicts: bool = False
    ask_again: bool = False
    model: str = ""
    provider: str = "anthropic"
    max_cost: float | None = None
    price: tuple[float, float] | None = None  # dollars per million tokens, in and out
    concurrency: int | None = None
    timeout: float | None = None
    deadline: float | None = None
    spent: float = 0

    def configured(self, settings: JudgeSettings) -> "JudgeOptions":
        """A repository may pick the model and lower the cap. It can never raise the cap."""
        max_cost = self.max_cost
        if max_cost is None and settings.max_cost is not None:
            max_cost = min(DEFAULT_MAX_COST, settings.max_cost)
        return self._replace(
            model=self.model or settings.model or DEFAULT_MODEL,
            max_cost=max_cost,
            concurrency=self.concurrency or settings.concurrency,
        )

    def timeout_for(self, max_tokens: int) -> float:
        """A long reply that is given up on is paid for all the same."""
        return self.timeout or max(DEFAULT_TIMEOUT, max_tokens / _SLOWEST_TOKENS_A_SECOND)

    def after(self, cost: float) -> "JudgeOptions":
        """The options for the rest of a run that has spent this much: one cap covers it all."""
        return self._replace(spent=self.spent + cost)

    @property
    def cap(self) -> float:
        return max((DEFAULT_MAX_COST if self.max_cost is None else self.max_cost) - self.spent, 0)

    @property
    def at_once(self) -> int:
        return self.concurrency or DEFAULT_CONCURRENCY

    @property
    def seconds(self) -> float:
        return self.deadline or (BATCH_DEADLINE if self.batch else DEFAULT_DEADLINE)
