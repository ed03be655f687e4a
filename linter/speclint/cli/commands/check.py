"""`speclint check`."""

import os
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import click

from speclint.cli import output
from speclint.cli.judge_options import judge_options
from speclint.cli.options import (
    engine_options,
    exit_zero_option,
    fail_on_option,
    output_options,
    paths_argument,
    quiet_option,
)
from speclint.cli.watch import watch
from speclint.commands.check import CheckRequest, check
from speclint.commands.checked import Checked
from speclint.config.catalog import Catalog
from speclint.fs.symlinks import respelt, through_links
from speclint.model.errors import SpeclintError, did_you_mean
from speclint.model.limits import MAX_FILE_BYTES
from speclint.reports import FORMATS, Context, render
from speclint.reports.diff import patch
from speclint.reports.summary import would_fix
from speclint.reports.text import wants_colour

_FOR_FORGES = ("sarif", "github", "gitlab")  # they know a file only by the path that git tracks
_EXCLUSIVE = {
    "write_baseline": ("no_baseline", "since", "stdin_filename", "fix", "diff", "watch"),
    "no_baseline": ("baseline",),
    "watch": ("stdin_filename", "fix", "diff"),
    "pre_commit": ("write_baseline", "stdin_filename", "watch"),
    "since": ("stdin_filename",),
}


class Display(NamedTuple):
    outputs: Sequence[tuple[str, str | None]]  # each format, with its file
    show_undecided: bool
    statistics: bool
    quiet: bool
    unsafe_fixes: bool

    def context(self, checked: Checked, colour: bool) -> Context:
        overlay = checked.runs[0].view.unsaved
        overlay.update((change.path, change.after) for change in checked.changes)
        return Context(
            root=checked.root,
            cwd=os.getcwd(),
            colour=colour,
            show_undecided=self.show_undecided or checked.undecided_fails,
            undecided_fails=checked.undecided_fails,
            statistics=self.statistics,
            quiet=self.quiet,
            unsafe_fixes=self.unsafe_fixes,
            fixed=sum(change.findings for change in checked.changes),
            overlay=overlay
            | {through_links(p, checked.links): data for p, data in overlay.items()},
            catalog=lambda: Catalog(rule for run in checked.runs for rule in run.catalog.added()),
        )

    def texts(self, checked: Checked) -> list[tuple[str, str | None]]:
        colour = wants_colour(sys.stdout)
        report = as_typed = checked.report
        if checked.links:
            as_typed = respelt(report, lambda path: through_links(path, checked.links))
        texts = []
        for name, file in self.outputs:
            context = self.context(checked, colour and not file)
            texts.append((render(name, report if name in _FOR_FORGES else as_typed, context), file))
        return texts


def _outputs(_ctx: click.Context, _param: click.Parameter, values: Sequence[str]) -> object:
    pairs = [value.partition("=")[::2] for value in values]
    for name, file in pairs:
        if not file:
            raise click.BadParameter("write it as FORMAT=FILE, such as sarif=speclint.sarif")
        if name not in FORMATS:
            raise click.BadParameter(f"unknown format `{name}`.{did_you_mean(name, FORMATS)}")
    return pairs


@click.command("check")
@paths_argument
@output_options(*FORMATS)
@click.option(
    "--extra-output",
    multiple=True,
    metavar="FORMAT=FILE",
    callback=_outputs,
    help="Also write the report in this format to this file. It can be repeated.",
)
@click.option("--show-undecided", is_flag=True, help="List the cases that no rule could decide.")
@click.option("--statistics", is_flag=True, help="Count the findings of each rule.")
@quiet_option
@fail_on_option
@exit_zero_option
@click.option("--fix", is_flag=True, help="Apply the safe fixes.")
@click.option("--unsafe-fixes", is_flag=True, help="Include fixes that can change an outcome.")
@click.option("--diff", is_flag=True, help="Print the fixes as a patch, and change no file.")
@click.option("--since", metavar="REF", help="Report only on what changed since this git ref.")
@click.option(
    "--pre-commit",
    is_flag=True,
    help="The paths are a commit's files: also report what it brings about in others.",
)
@click.option("--baseline", metavar="FILE", help="Use this file, not speclint-baseline.json.")
@click.option("--no-baseline", is_flag=True, help="Show the findings that the baseline hides.")
@click.option("--write-baseline", is_flag=True, help="Accept today's findings into the baseline.")
@click.option("-w", "--watch", is_flag=True, help="Check again whenever a file changes.")
@click.option("--stdin-filename", metavar="FILE", help="Check standard input as if it were FILE.")
@engine_options
@judge_options
def command(paths: tuple[str, ...], **flags: Any) -> None:
    """Lint tests and skills."""
    _refuse_clashes(paths, flags)
    request = CheckRequest(**{name: flags[name] for name in CheckRequest._fields})
    outputs = [(flags["output_format"], flags["output_file"]), *flags["extra_output"]]
    display = Display(outputs, *(flags[name] for name in Display._fields[1:]))
    if request.watch:
        watch(paths, request, display.texts, display.quiet)
    overlay = {}
    if name := flags["stdin_filename"]:
        paths, overlay = (name,), {name: sys.stdin.buffer.read(MAX_FILE_BYTES + 1)}
    with output.progress(display.quiet) as progress:
        checked = check(paths, request, overlay=overlay, progress=progress)
    output.note(checked.warnings if display.quiet else checked.notes)
    failed = _show(checked, request, display)
    sys.exit(2 if checked.incomplete else int(failed and not flags["exit_zero"]))


def _refuse_clashes(paths: Sequence[str], flags: dict[str, Any]) -> None:
    for name, others in _EXCLUSIVE.items():
        for other in others:
            if flags[name] and flags[other]:
                raise SpeclintError(f"--{name} cannot be used with --{other}".replace("_", "-"))
    if flags["watch"] and flags["judge"].enabled:
        raise SpeclintError("--watch cannot be used with --judge: each save would cost money")
    if "-" in paths and not flags["stdin_filename"]:
        raise SpeclintError("to check standard input, say what file it is with --stdin-filename")
    if flags["stdin_filename"] and set(paths) - {"-", flags["stdin_filename"]}:
        raise SpeclintError("--stdin-filename checks standard input alone; give no other path")
    files = [file for _, file in [("", flags["output_file"]), *flags["extra_output"]]]
    if len({os.path.abspath(file or "-") for file in files}) < len(files):
        raise SpeclintError("two outputs go to the same place; give each a file of its own")


def _show(checked: Checked, request: CheckRequest, display: Display) -> bool:
    """Prints the outcome, and says whether it fails the run."""
    if request.diff:
        _show_patch(checked, display)
        return bool(checked.changes)
    piped = checked.runs[0].view.unsaved if request.fix else {}
    for path, data in piped.items():
        if len(data) > MAX_FILE_BYTES:
            data += sys.stdin.buffer.read()
        _write_bytes(
            next((change.after for change in checked.changes if change.path == path), data)
        )
    # Files come first, so that a closed pipe loses none of them.
    for text, file in reversed(display.texts(checked)):
        if piped and not file:
            sys.stderr.write(text)
        else:
            output.emit(text, file)
    return checked.failed


def _show_patch(checked: Checked, display: Display) -> None:
    file = display.outputs[0][1]
    context = display.context(checked, wants_colour(sys.stdout) and not file)
    changes = [change[:3] for change in checked.changes]
    data = patch(changes, context, to_terminal=sys.stdout.isatty() and not file)
    output.save(data, file) if file else _write_bytes(data)
    for path, message in checked.report.problems:
        output.complain(f"{path}: not checked: {message}")
    if not display.quiet:
        print(would_fix(checked.report, checked.baselined_fixes, context), file=sys.stderr)


def _write_bytes(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
