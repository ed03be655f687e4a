"""Says which files may leave the machine, and asks before a host is started."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence

from speclint.commands.judge.metering import say
from speclint.commands.judge.prompts import confirms, has_terminal
from speclint.config.files import shown
from speclint.evals.runner import SkillTrial
from speclint.model.errors import SpeclintError
from speclint.reports.text import plural

_POWERS = {
    "claude-code": "It gets file tools in a temporary folder, and no shell, hook or MCP server.",
    "codex": "It can run commands in a temporary folder, in its sandbox and with no network.",
}


def list_files(trials: Sequence[SkillTrial]) -> None:
    files = sorted({shown(path) for trial in trials for path in trial.files_that_may_go()})
    by_folder = defaultdict(list)
    for path in files:
        by_folder[posixpath.dirname(path) or "."].append(posixpath.basename(path))
    say(f"The cases' prompts may be sent, and {plural(len(files), 'file')}, with secrets masked:")
    for folder, names in by_folder.items():
        say(f"  {folder}/: {', '.join(names)}")
    withheld = {
        trial.skill.view.absolute(path) for trial in trials for path in trial.bundle.withheld
    }
    if withheld:
        listed = ", ".join(sorted(map(shown, withheld)))
        say(f"Withheld, as ignored by git or as credentials: {listed}")


def announce_command() -> None:
    say("The executor command has your rights and environment, so it can read more than these.")


def announce_host(host: str, runs: int) -> None:
    say(f"To start {host} for {plural(runs, 'run')}, on its own login and outside --max-cost.")
    say(_POWERS[host])


def agrees_to_host(has_said_yes: bool) -> bool:
    if not has_said_yes and not has_terminal():
        raise SpeclintError("there is no terminal to ask for consent; pass --yes to send")
    if has_said_yes or confirms("Start?"):
        return True
    say("Cancelled. Nothing sent.")
    return False
