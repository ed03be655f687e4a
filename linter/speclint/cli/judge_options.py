"""The flags of every command that can call a model. They reach it as one argument, `judge`."""

from collections.abc import Sequence
from functools import wraps
from typing import Any

import click
from click.core import ParameterSource

from speclint.cli.options import Command, Decorator, stacked
from speclint.judge import options as defaults
from speclint.judge.options import JudgeOptions, Spending
from speclint.judge.prices import PRICE_FORMAT, parse_price
from speclint.model.settings import DEFAULT_MAX_COST


def _amount(_context: click.Context, _option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 <= value < float("inf"):
        raise click.BadParameter("it must be a number of dollars, 0 or more")
    return value


def _seconds(_context: click.Context, _option: click.Parameter, value: float | None) -> Any:
    if value is not None and not 0 < value <= 1e6:
        raise click.BadParameter("it must be a number of seconds, above 0 and up to a million")
    return value


def _price(_context: click.Context, _option: click.Parameter, value: str | None) -> Any:
    if value is None:
        return None
    if (price := parse_price(value)) is None:
        raise click.BadParameter(f"it must be {PRICE_FORMAT}")
    return price


_VERDICT_FLAGS = (
    click.option(
        "--judge", "enabled", is_flag=True, help="Put the undecided cases to a model, at a cost."
    ),
    click.option(
        "--judge-batch",
        "batch",
        is_flag=True,
        help="As --judge, through the Message Batches API: half the price, and slower.",
    ),
    click.option(
        "--ask-again", is_flag=True, help='Also send questions that were answered "cannot tell".'
    ),
    click.option("--no-verdicts", is_flag=True, help="Ignore the answers in the verdict file."),
)
_MODEL_FLAGS = (
    click.option("--yes", "-y", is_flag=True, help="Send to the model without asking first."),
    click.option("--model", default="", metavar="ID", help=f"Default: {defaults.DEFAULT_MODEL}."),
    click.option(
        "--provider",
        type=click.Choice(defaults.PROVIDERS),
        default="anthropic",
        envvar="SPECLINT_PROVIDER",
        help="Who serves the model. Default: anthropic.",
    ),
    click.option(
        "--judge-command",
        "command",
        default="",
        envvar="SPECLINT_JUDGE_COMMAND",
        metavar="COMMAND",
        help="Send each request to this program's standard input, and read JSON from its output.",
    ),
    click.option(
        "--endpoint",
        default="",
        envvar="SPECLINT_ENDPOINT",
        metavar="URL",
        help="The server's address, for --provider local.",
    ),
    click.option(
        "--max-requests",
        type=click.IntRange(0),
        metavar="N",
        help=f"Never send more. Default: {defaults.DEFAULT_MAX_REQUESTS} to a program.",
    ),
    click.option(
        "--max-cost",
        type=float,
        callback=_amount,
        metavar="DOLLARS",
        help=f"Never spend more than this. Default: {DEFAULT_MAX_COST:g}.",
    ),
    click.option(
        "--price",
        callback=_price,
        metavar="IN,OUT",
        help="The model's price, in dollars per million tokens.",
    ),
    click.option(
        "--concurrency",
        type=click.IntRange(1, 200),
        metavar="N",
        help=f"Requests at once. Default: {defaults.DEFAULT_CONCURRENCY}.",
    ),
    click.option(
        "--request-timeout",
        "timeout",
        type=float,
        callback=_seconds,
        metavar="SECONDS",
        help=f"The wait for one reply. Default: {defaults.DEFAULT_TIMEOUT:g} or more.",
    ),
    click.option(
        "--deadline",
        type=float,
        callback=_seconds,
        metavar="SECONDS",
        help="The longest wait for all replies. Default: an hour, or a day for a batch.",
    ),
)


def judge_options(command: Command) -> Command:
    """For a command that reads the verdict file, and calls a model only with `--judge`."""
    return _with_flags(command, (*_VERDICT_FLAGS, *_MODEL_FLAGS))


def model_options(command: Command) -> Command:
    """For a command whose job is to call a model, and that stores no answers."""
    return _with_flags(command, _MODEL_FLAGS)


def _with_provider(options: JudgeOptions) -> JudgeOptions:
    """Settles who is asked. A flag wins over a variable, and only a flag turns the judge on."""
    source = click.get_current_context().get_parameter_source
    typed = {name for name in JudgeOptions._fields if source(name) is ParameterSource.COMMANDLINE}
    if {"command", "provider"} <= typed:
        raise click.UsageError("give --judge-command or --provider, not both")
    if options.command and "provider" not in typed:
        options = options._replace(provider="command")
    else:
        options = options._replace(command="")
    if options.provider == "local" and not options.endpoint.startswith(("http://", "https://")):
        raise click.UsageError("--provider local needs --endpoint, such as http://127.0.0.1:8080")
    if options.provider != "local" and "endpoint" in typed:
        raise click.UsageError("--endpoint is for --provider local")
    if options.batch and options.provider != "anthropic":
        raise click.UsageError(f"--judge-batch is not offered by {options.provider}")
    if "max_cost" in typed and not options.is_api:
        raise click.UsageError("this judge has no known price, so cap it with --max-requests")
    return options._replace(enabled=options.enabled or options.batch or "command" in typed)


def _with_flags(command: Command, flags: Sequence[Decorator]) -> Command:
    @wraps(command)
    def gathered(*arguments: Any, **values: Any) -> Any:
        given = {name: values.pop(name) for name in JudgeOptions._fields if name in values}
        options = _with_provider(JudgeOptions(**given, spent=Spending()))
        return command(*arguments, judge=options, **values)

    return stacked(*flags)(gathered)
