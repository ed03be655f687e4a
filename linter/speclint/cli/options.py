"""Flags that several commands share, as decorators."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import click
from click.shell_completion import CompletionItem

from speclint.config.catalog import Catalog
from speclint.config.options import Options

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def stacked(*decorators: Decorator) -> Decorator:
    def decorate(function: Command) -> Command:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def complete_rules(_ctx: click.Context, _param: click.Parameter, typed: str) -> list[str]:
    earlier, comma, last = typed.rpartition(",")
    return [earlier + comma + word for word in Catalog().selectors() if word.startswith(last)]


def _complete_paths(_ctx: click.Context, _p: click.Parameter, typed: str) -> list[CompletionItem]:
    return [CompletionItem(typed, type="file")]


def _split(_ctx: click.Context, _param: click.Parameter, values: Sequence[str]) -> object:
    words = tuple(word.strip() for value in values for word in value.split(",") if word.strip())
    return words if values else None


def _listing(flag: str, metavar: str, help: str) -> Decorator:
    complete = complete_rules if metavar == "RULES" else None
    return click.option(
        flag, multiple=True, metavar=metavar, callback=_split, shell_complete=complete, help=help
    )


def _gathered(function: Command) -> Command:
    """Hands the command one `options` argument in place of the flags that `Options` holds."""

    @wraps(function)
    def gather(*args: Any, **flags: Any) -> Any:
        given = {name: flags.pop(name) for name in _GATHERED if name in flags}
        options = Options(**{name: value for name, value in given.items() if value is not None})
        return function(*args, options=options, **flags)

    return gather


_GATHERED = [
    name for name in Options._fields if name not in ("rules", "every_rule", "every_file", "holds")
]
_CONFIG = stacked(
    click.option(
        "--config",
        multiple=True,
        metavar="FILE|KEY=VALUE",
        shell_complete=_complete_paths,
        help="Use this config file, or override one key with a line of TOML.",
    ),
    click.option("--isolated", is_flag=True, help="Ignore all config files."),
    click.option(
        "--allow-plugins", is_flag=True, help="Run the Python rules that the project names."
    ),
)
_FILES = stacked(
    _listing("--exclude", "PATTERNS", "Leave out these paths, in place of the config's."),
    _listing("--extend-exclude", "PATTERNS", "Leave out these paths as well."),
    click.option(
        "--force-exclude/--no-force-exclude",
        default=None,
        help="Leave out excluded paths even when they are named.",
    ),
    click.option(
        "--respect-gitignore/--no-respect-gitignore",
        default=None,
        help="Leave out what git ignores (the default).",
    ),
    click.option("-n", "--no-cache", is_flag=True, help="Neither read nor write the cache."),
    click.option(
        "--cache-dir", metavar="DIR", help="Keep the cache here [env: SPECLINT_CACHE_DIR]."
    ),
    click.option(
        "-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Use N worker processes."
    ),
)
_SELECTION = stacked(
    _listing("--select", "RULES", "Run only these: slugs, packs or ALL, with commas between."),
    _listing("--extend-select", "RULES", "Run these as well."),
    _listing("--ignore", "RULES", "Do not run these."),
)

# Each of these three passes `options: Options`. Use one of them.
config_options = stacked(_CONFIG, _gathered)
file_options = stacked(_CONFIG, _FILES, _gathered)
engine_options = stacked(_SELECTION, _CONFIG, _FILES, _gathered)

paths_argument = click.argument(
    "paths", nargs=-1, metavar="[PATH]...", shell_complete=_complete_paths
)
quiet_option = click.option("-q", "--quiet", is_flag=True, help="Print no notes or progress.")
exit_zero_option = click.option(
    "-e", "--exit-zero", is_flag=True, help="Exit with 0 even if there are findings."
)
fail_on_option = click.option(
    "--fail-on",
    type=click.Choice(["undecided", "note", "warning", "error"]),
    help="The lowest severity that fails the run. `undecided` is `warning`, and any open question "
    "too.  [default: warning]",
)


def output_options(*formats: str) -> Decorator:
    """`output_format`, whose default is the first of `formats`, and `output_file`."""
    return stacked(
        click.option(
            "--output-format", type=click.Choice(formats), default=formats[0], show_default=True
        ),
        click.option(
            "-o",
            "--output-file",
            metavar="FILE",
            shell_complete=_complete_paths,
            help="Write the report here, not to standard output.",
        ),
    )
