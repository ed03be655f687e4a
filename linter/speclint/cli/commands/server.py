"""`speclint server`."""

import sys

import click

from speclint.cli.options import engine_options
from speclint.config.options import Options


@click.command("server")
@engine_options
# Some editors add this flag to every server's command.
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
def command(options: Options) -> None:
    """Run the language server, on standard input and output."""
    from speclint.server.app import serve

    sys.exit(serve(options))
