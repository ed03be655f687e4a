"""A report as text. Each format is one module with a `render`, imported only when it is used."""

from collections.abc import Callable, Mapping
from importlib import import_module
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from speclint.model.results import Report

if TYPE_CHECKING:
    from speclint.config.catalog import Catalog

FORMATS = ("full", "concise", "json", "sarif", "markdown", "github", "gitlab", "junit")


class Context(NamedTuple):
    """What a format needs to know about the run, beside its report."""

    root: str  # absolute, like `cwd`
    cwd: str
    colour: bool = False
    show_undecided: bool = False
    undecided_fails: bool = False  # under `--fail-on undecided`
    statistics: bool = False
    quiet: bool = False
    unsafe_fixes: bool = False
    fixed: int = 0  # findings that this run mended
    overlay: Mapping[str, bytes] = MappingProxyType({})  # text that stood in for files on disk
    catalog: "Callable[[], Catalog] | None" = None  # if the project adds rules of its own


def render(name: str, report: Report, context: Context) -> str:
    """The whole output, with its final newline."""
    text: str = import_module(f"speclint.reports.{name}").render(report, context)
    return text
