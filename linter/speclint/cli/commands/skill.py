"""`speclint skill`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from speclint.cli import output
from speclint.cli.judge_options import judge_options
from speclint.cli.options import file_options, output_options, quiet_option, stacked
from speclint.model.errors import SpeclintError, did_you_mean

if TYPE_CHECKING:
    from speclint.commands.skill.commands import SkillOutput

_USAGE = "speclint skill static [NAME|PATH|all] | spec NAME | category [NAME|all] | audit"


class _Modes(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_bare = not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names)
        if is_bare and not ctx.resilient_parsing:
            args = ["audit", *args]
        return super().parse_args(ctx, args)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in self.commands and not ctx.resilient_parsing:
            near = did_you_mean(args[0], self.commands)
            raise SpeclintError(f"unknown mode `{args[0]}`.{near} Usage: {_USAGE}")
        return super().resolve_command(ctx, args)


_common = stacked(
    click.option("--framework", metavar="DIR", help="The folder that holds catalog.yaml."),
    output_options("text", "json"),
    quiet_option,
    file_options,
)
_evidence_option = click.option(
    "--write-evidence/--no-write-evidence",
    default=None,
    help="Keep the report under production/qa/skill-tests/. Default: ask, on a terminal.",
)


@click.group("skill", cls=_Modes)
def command() -> None:
    """Test skills against a studio's checks, specs and rubric.

    With no mode, it runs `audit`.
    """


@command.command("static")
@click.argument("target", default="all", metavar="[NAME|PATH|all]")
@_common
@judge_options
def static(output_format: str, output_file: str | None, quiet: bool, **request: Any) -> None:
    """Run the seven static checks."""
    from speclint.commands.skill.commands import SkillRequest, run_static

    with output.progress(quiet) as progress:
        done = run_static(SkillRequest("static", **request), progress)
    _finish(done, output_format, output_file, quiet)


@command.command("spec")
@click.argument("target", metavar="NAME")
@click.option("--spec", metavar="FILE", help="Use this test spec, and not the catalog's.")
@_evidence_option
@_common
@judge_options
def spec(
    output_format: str,
    output_file: str | None,
    quiet: bool,
    write_evidence: bool | None,
    **request: Any,
) -> None:
    """Judge a skill against its test spec."""
    from speclint.commands.skill.commands import SkillRequest, run_spec

    _finish(
        run_spec(SkillRequest("spec", **request)), output_format, output_file, quiet, write_evidence
    )


@command.command("category")
@click.argument("target", default="all", metavar="[NAME|all]")
@_evidence_option
@_common
@judge_options
def category(
    output_format: str,
    output_file: str | None,
    quiet: bool,
    write_evidence: bool | None,
    **request: Any,
) -> None:
    """Judge skills against the rubric of their category."""
    from speclint.commands.skill.commands import SkillRequest, run_category

    done = run_category(SkillRequest("category", **request))
    _finish(done, output_format, output_file, quiet, write_evidence)


@command.command("audit")
@_common
def audit(output_format: str, output_file: str | None, quiet: bool, **request: Any) -> None:
    """Show what has a spec, and when it was last tested."""
    from speclint.commands.skill.commands import SkillRequest, run_audit

    _finish(run_audit(SkillRequest("audit", "all", **request)), output_format, output_file, quiet)


def _finish(
    done: "SkillOutput",
    form: str,
    file: str | None,
    quiet: bool,
    write_evidence: bool | None = False,
) -> None:
    from speclint.commands.judge.prompts import confirms, has_terminal
    from speclint.commands.skill import evidence
    from speclint.config.files import shown

    output.note(() if quiet else done.notes)
    output.emit(done.as_json() if form == "json" else done.as_text(), file)
    if write_evidence and done.exit_code == 2:
        output.note(["no evidence was written, since the judge could not finish"])
    may_ask = write_evidence is None and form == "text" and not quiet and has_terminal()
    drafts = done.drafts() if write_evidence or may_ask else []
    if drafts and may_ask:
        for draft in drafts:
            output.note([f"{shown(draft.path)} would hold:"])
            click.echo(draft.text, err=True)
        drafts = drafts if confirms("Write it?" if len(drafts) == 1 else "Write them?") else []
    for draft in drafts:
        evidence.write(draft)
        output.note(() if quiet else [f"wrote {shown(draft.path)}"])
    sys.exit(done.exit_code)
