"""The `speclint` command. Each module of `commands` is a subcommand, imported only when used."""

import gc
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

import click

from speclint.cli import commands
from speclint.cli.output import complain, describe
from speclint.model.errors import SpeclintError, did_you_mean
from speclint.version import __version__

_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = self.list_commands(ctx)
        if cmd_name in names:
            command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
            return command
        if ctx.resilient_parsing:
            return None
        hint = did_you_mean(cmd_name, names)
        if os.path.exists(cmd_name):
            hint = f" Did you mean `check {cmd_name}`?"
        raise click.UsageError(f"unknown command `{cmd_name}`.{hint}")

    def invoke(self, ctx: click.Context) -> object:
        # Left to click, a closed pipe would exit with 1, which means findings.
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            ctx.exit(_PIPE_CLOSED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, "-V", "--version", message="speclint %(version)s")
def cli() -> None:
    """Find tests that cannot catch a bug, and agent skills that will not work."""


def execute(arguments: Sequence[str] | None = None) -> int:
    """Runs a command and gives its exit code. A command exits with `ctx.exit` or `sys.exit`."""
    try:
        code = cli.main(arguments, "speclint", standalone_mode=False)
    except SystemExit as error:
        code = error.code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        complain(" ".join(error.format_message().split()))
        return 2
    except SpeclintError as error:
        complain(str(error))
        return 2
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except Exception as error:
        if os.environ.get("SPECLINT_DEBUG"):
            raise
        complain(describe(error))
        return 2
    return code if isinstance(code, int) else 0


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    code = execute()
    try:
        sys.stdout.flush()
    except (OSError, AttributeError):
        # Python flushes again on the way out, and would complain.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    gc.freeze()  # spares the collections that Python makes as it exits
    sys.exit(code)
