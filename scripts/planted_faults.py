"""Plant faults in copies of real test suites, and count how many speclint catches.

\b
    python scripts/planted_faults.py PROJECT... [--seed N] [--size N] [--kind KIND]...

Harmless edits are made too, and must change no test's findings or open questions under any smell
or request rule. The exit code is 1 if one does, or if under 90% of faults are caught outright.
A copied test counts as caught when it is asked about.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import click
from measuring.runs import FOLDER, copy_of
from measuring.trials import Suite, Trial, edits_for

TARGET = 0.9
# Each fault, and the rule that has to report it.
FAULTS = {
    "drop-check": "rotten-green",
    "stub-subject": "tautology-theatre",
    "move-into-rescue": "conditional-logic",
    "swallow-failure": "rotten-green",
    "copy-test": "semantic-redundancy",
    "drop-reload": "reload-assertions",
}
QUESTIONS = ("copy-test",)  # only the titles can tell whether a copy hides a case
HARMLESS = ("rename-locals", "reformat", "extract-helper", "swap-blocks")
KINDS = (*FAULTS, *HARMLESS)

Tally = dict[tuple[str, str], Counter[str]]


def plant(suite: Suite, kind: str, size: int, random: Random) -> Iterator[tuple[str, Trial]]:
    """Edits `size` tests that none of the rules for these faults speaks of as they are."""
    sound = (
        case
        for case in suite.shuffled(random)
        if not any(rule in FAULTS.values() for _, rule in suite.verdicts[case.path, case.line])
    )
    edited = ((case, edits) for case in sound if (edits := edits_for(kind, case)))
    for trial in suite.trials(islice(edited, size)):
        is_rightly_asked = kind in QUESTIONS and ("unsure", FAULTS[kind]) in trial.after
        if is_rightly_asked or ("fail", FAULTS[kind]) in trial.after:
            yield "caught", trial
        else:
            yield "asked" if ("unsure", FAULTS[kind]) in trial.after else "missed", trial


def disturb(suite: Suite, kind: str, size: int, random: Random) -> Iterator[tuple[str, Trial]]:
    """Edits every test that it can in `size` files."""
    paths = list(dict.fromkeys(case.path for case in suite.shuffled(random)))[:size]
    cases = (case for case in suite.cases if case.path in paths)
    for trial in suite.trials((case, edits) for case in cases if (edits := edits_for(kind, case))):
        yield "same" if trial.before == trial.after else "changed", trial


@click.command(help=__doc__)
@click.argument("projects", nargs=-1, required=True, type=FOLDER)
@click.option("--seed", default=1, show_default=True)
@click.option("--size", default=30, help="Faults, or files, of each kind in each project.")
@click.option("--kind", "kinds", multiple=True, default=KINDS, type=click.Choice(KINDS))
@click.option("--show-code", is_flag=True, help="Print each test that went wrong, as edited.")
def main(projects: list[Path], seed: int, size: int, kinds: list[str], show_code: bool) -> None:
    faults: Tally = defaultdict(Counter)
    harmless: Tally = defaultdict(Counter)
    for project in projects:
        with copy_of(project) as copy:
            suite = Suite(copy)
            for kind in kinds:
                edit, tally = (plant, faults) if kind in FAULTS else (disturb, harmless)
                for outcome, trial in edit(suite, kind, size, Random(f"{seed} {kind}")):
                    tally[kind, trial.case.framework][outcome] += 1
                    if outcome not in ("caught", "same"):
                        click.echo(f"{outcome} {kind} {_describe(project, trial, show_code)}")
    if not faults and not harmless:
        raise click.ClickException("no test could be edited")
    found = _print_table("Fault", faults, ("caught", "asked", "missed"))
    kept = _print_table("Harmless edit", harmless, ("same", "changed"))
    raise SystemExit(found["caught"] < TARGET * found.total() or kept["changed"] > 0)


def _describe(project: Path, trial: Trial, show_code: bool) -> str:
    changes = [f"-{status}:{rule}" for status, rule in sorted(trial.before - trial.after)]
    changes += [f"+{status}:{rule}" for status, rule in sorted(trial.after - trial.before)]
    place = f"{project / trial.case.path}:{trial.case.line}"
    return " ".join([place, *changes]) + (f"\n{trial.code}\n" if show_code else "")


def _print_table(title: str, tally: Tally, outcomes: tuple[str, ...]) -> Counter[str]:
    total = sum(tally.values(), Counter[str]())
    if total:
        click.echo(f"\n| {title} | Framework | Tests | {' | '.join(outcomes).title()} | Share |")
        click.echo("|---|---|" + "--:|" * (len(outcomes) + 2))
        for names, counts in [*sorted(tally.items()), (("all", "all"), total)]:
            share = f"{1000 * counts[outcomes[0]] // counts.total() / 10}%"
            cells = (*names, counts.total(), *(counts[outcome] for outcome in outcomes), share)
            click.echo(f"| {' | '.join(map(str, cells))} |")
    return total


if __name__ == "__main__":
    main()
