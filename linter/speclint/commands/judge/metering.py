"""A session with a model as the user sees it: the estimate, consent, progress and the bill."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from speclint.commands.judge.prompts import ask, confirms, has_terminal
from speclint.judge.budget import Estimate, likely_cost, likely_seconds
from speclint.judge.client import Client
from speclint.judge.options import JudgeOptions
from speclint.judge.prices import PRICE_FORMAT, UNPRICED, Price, dollars, parse_price, price_of
from speclint.judge.programs import kill_programs
from speclint.model.errors import SpeclintError
from speclint.reports.text import plural, terminal

_LOG_INTERVAL_SECONDS = 15
_NO_CAP = sys.maxsize // 2


def say(line: str) -> None:
    print(terminal(line), file=sys.stderr, flush=True)


@contextmanager
def metered(
    options: JudgeOptions, what: str, estimates: Sequence[Estimate]
) -> Iterator[Client | None]:
    """A client, or None if the user declines. `what` reads like "3 questions about 2 tests".

    `options` must be `configured`. Raises SpeclintError if there is no price, nobody to ask or no
    key. With no `estimates` nothing new is to be sent, so nobody is asked.
    """
    price = _price(options) if options.is_api else UNPRICED
    price = price.halved() if options.batch else price
    if estimates and not _consents(options, price, what, estimates):
        say("Cancelled. Nothing sent.")
        yield None
        return
    client = Client(options, price)
    try:
        with _progress(client) as client.on_progress:
            yield client
    finally:
        client.stop("the run is over")
        kill_programs()
        if options.spent:
            options.spent.dollars += client.budget.spent + client.budget.unreported
            options.spent.requests += client.budget.requests
        _print_bill(client)


def _price(options: JudgeOptions) -> Price:
    given = options.price
    unknown = f"no price is known for the model `{options.model}`, so the cap cannot be kept"
    if not price_of(options.model, given) and has_terminal() and not options.yes:
        say(f"{unknown[0].upper()}{unknown[1:]}.")
        given = parse_price(ask(f"Its price, in {PRICE_FORMAT}: "))
    if price := price_of(options.model, given):
        return price
    raise SpeclintError(f"{unknown}; pass --price IN,OUT ({PRICE_FORMAT})")


def _consents(options: JudgeOptions, price: Price, what: str, sizes: Sequence[Estimate]) -> bool:
    cost = likely_cost(sizes, price)
    wait = "1 h" if options.batch else _duration(likely_seconds(sizes, options.at_once))
    limits = [f"cost ≈ {dollars(cost)} (cap {dollars(options.cap)})"] if options.is_api else []
    if options.request_cap < _NO_CAP:
        limits.append(f"at most {plural(options.request_cap, 'request')}")
    if options.provider != "local":  # whose speed nobody can guess
        limits.append(f"time ≈ {wait}")
    outlook = f" {', '.join(limits).capitalize()}." if limits else ""
    requests = plural(len(sizes), "request")
    say(f"To send to {options.command or options.name}: {what}, in {requests}.{outlook}")
    if cost > options.cap:
        say("The cap is likely to stop the run early; --max-cost raises it.")
    if len(sizes) > options.request_cap:
        say("The cap will stop the run early; --max-requests raises it.")
    if options.yes:
        return True
    if not has_terminal():
        raise SpeclintError("there is no terminal to ask for consent; pass --yes to send")
    return confirms("Send?")


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


@contextmanager
def _progress(client: Client) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and now and then a line in a log."""
    budget = client.budget

    def spent() -> str:
        return dollars(budget.spent) if client.options.is_api else ""

    if not sys.stderr.isatty():
        logged = time.monotonic()

        def log(done: int, total: int) -> None:
            nonlocal logged
            if time.monotonic() - logged > _LOG_INTERVAL_SECONDS or (
                done == total and budget.replies
            ):
                logged = time.monotonic()
                say(f"Progress: {done}/{total}{spent() and f', {spent()} so far'}.")

        yield log
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), "{task.description}")
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, description=spent())


def _print_bill(client: Client) -> None:
    budget, usage = client.budget, client.budget.usage
    if any(usage):
        cost = f": {dollars(budget.spent)}" if client.options.is_api else ""
        cached = f" ({usage.cache_read:,} from cache)" if usage.cache_read else ""
        say(
            f"Used {usage.prompt:,} input tokens{cached} and {usage.output:,} output tokens"
            f" in {plural(budget.replies, 'request')}{cost}."
        )
    if budget.unreported:
        say(f"Requests that reported no usage may have cost up to {dollars(budget.unreported)}.")
