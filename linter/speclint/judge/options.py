"""How to reach the judge, and how much it may spend."""

import sys
from dataclasses import dataclass
from typing import NamedTuple

from speclint.model.settings import DEFAULT_MAX_COST, JudgeSettings

DEFAULT_MODEL = "claude-sonnet-5-5"
DEFAULT_MAX_REQUESTS = 200  # to a program, whose price is unknown
DEFAULT_CONCURRENCY = 10
DEFAULT_TIMEOUT = 120.0
DEFAULT_DEADLINE = 3600.0
BATCH_DEADLINE = 25 * 3600.0  # a batch expires after 24 hours
_SLOWEST_TOKENS_A_SECOND = 30
API_PROVIDERS = ("anthropic", "bedrock", "vertex")
PROVIDERS = (*API_PROVIDERS, "claude-code", "codex", "local")


@dataclass
class Spending:
    """What one command has used so far. One cap covers all its projects and stages."""

    dollars: float = 0
    requests: int = 0


class JudgeOptions(NamedTuple):
    """The command line's choices. `configured` fills in what it left open."""

    enabled: bool = False
    batch: bool = False
    yes: bool = False
    no_verdicts: bool = False
    ask_again: bool = False
    model: str = ""
    provider: str = "anthropic"  # one of PROVIDERS, or "command"
    command: str = ""
    endpoint: str = ""
    max_cost: float | None = None
    max_requests: int | None = None
    price: tuple[float, float] | None = None  # dollars per million tokens, in and out
    concurrency: int | None = None
    timeout: float | None = None
    deadline: float | None = None
    spent: Spending | None = None

    def configured(self, settings: JudgeSettings) -> "JudgeOptions":
        """A repository may pick the API's model and lower the cap. It has no say over a program."""
        if not self.is_api:
            default = "sonnet" if self.provider == "claude-code" else ""
            return self._replace(model=self.model or default)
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
        return self.timeout or max(DEFAULT_TIMEOUT, max_tokens // _SLOWEST_TOKENS_A_SECOND)

    @property
    def is_api(self) -> bool:
        """Whether requests go to the Messages API, which has tools and known prices."""
        return self.provider in API_PROVIDERS

    @property
    def name(self) -> str:
        """Who answers, as the verdict file records it."""
        return self.model if self.is_api else f"{self.provider} {self.model}".strip()

    @property
    def cap(self) -> float:
        """The dollars that are left."""
        whole = DEFAULT_MAX_COST if self.max_cost is None else self.max_cost
        return max(whole - (self.spent.dollars if self.spent else 0), 0)

    @property
    def request_cap(self) -> int:
        """The requests that are left."""
        default = sys.maxsize if self.is_api or self.provider == "local" else DEFAULT_MAX_REQUESTS
        whole = default if self.max_requests is None else self.max_requests
        return whole - (self.spent.requests if self.spent else 0)

    @property
    def at_once(self) -> int:
        default = DEFAULT_CONCURRENCY if self.is_api else 1 if self.provider == "local" else 4
        return self.concurrency or default

    @property
    def seconds(self) -> float:
        return self.deadline or (BATCH_DEADLINE if self.batch else DEFAULT_DEADLINE)
