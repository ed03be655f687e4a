"""`speclint hook`."""

import json
import sys

import click

from speclint.cli import output
from speclint.cli.options import engine_options, fail_on_option
from speclint.commands.check import CheckRequest
from speclint.commands.hook.events import parse_event
from speclint.commands.hook.respond import respond
from speclint.config.options import Options
from speclint.model.errors import SpeclintError
from speclint.model.verdicts import FailOn
from speclint.reports.text import visible


class _NeverBlocking(click.Command):
    """To an agent, exit code 2 means "do not stop", and Codex would obey it for ever."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            output.complain(error.format_message())
            ctx.exit(1)


@click.command("hook", cls=_NeverBlocking)
@fail_on_option
@engine_options
def command(fail_on: FailOn | None, options: Options) -> None:
    """Answer an event from Claude Code or Codex, read from standard input."""
    try:
        if sys.stdin.isatty():
            raise SpeclintError("`hook` is for an agent to run, with its event on standard input")
        event = parse_event(sys.stdin.buffer.read())
    except (SpeclintError, OSError) as error:
        output.complain(str(error))
        return
    try:
        reply = respond(event, CheckRequest(options, fail_on=fail_on))
    except Exception as error:  # the agent goes on, and the user learns that the gate is open
        reply = {"systemMessage": visible(f"speclint checked nothing: {output.describe(error)}")}
    if reply:
        output.emit(json.dumps(reply) + "\n")
