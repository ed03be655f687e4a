"""How soon `speclint hook` answers an edit, as a multiple of a cold `check` of that file.

\b
    python benchmarks/hook.py PROJECT FILE [--runs N]

FILE is a test file in PROJECT; it is not changed. Each event says that the file's middle line was
just added. Every run starts with an empty cache, and each figure is the best of N runs, with the
processes that it starts. The exit code is 1 if the hook's CPU time is over the budget.
"""

import json
import sys
import tempfile
from pathlib import Path

import click
from usage import SPECLINT, Usage, best, compile_bytecode, measure

BUDGET = 1.5


def events(project: Path, file: str) -> dict[str, dict[str, object]]:
    lines = (project / file).read_text(encoding="utf-8").splitlines()
    middle = len(lines) // 2
    above, below = lines[:middle], lines[middle + 1 :]
    chunk = [*(f" {line}" for line in above), f"+{lines[middle]}"]
    patch = ["*** Begin Patch", f"*** Update File: {file}", "@@", *chunk, "*** End Patch"]
    return {
        "hook, Claude Code": {
            "tool_name": "Edit",
            "tool_input": {"file_path": str(project / file)},
            "tool_response": {"originalFile": "\n".join([*above, *below, ""])},
        },
        "hook, Codex": {"tool_name": "apply_patch", "tool_input": {"command": "\n".join(patch)}},
    }


def cold(project: Path, arguments: list[str], stdin: bytes = b"") -> Usage:
    with tempfile.TemporaryDirectory() as cache:
        usage = measure([*SPECLINT, *arguments, f"--cache-dir={cache}"], project, stdin)
        # The hook exits with 0 even when it fails, or passes over the file.
        if not any(Path(cache).iterdir()):
            raise click.ClickException(f"`speclint {arguments[0]}` did not check the file")
    return usage


@click.command(help=__doc__)
@click.argument("project", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.argument("file")
@click.option("--runs", type=click.IntRange(min=1), default=7)
def main(project: Path, file: str, runs: int) -> None:
    if not (project / file).is_file():
        raise click.UsageError(f"{project} has no file {file}")
    compile_bytecode()
    work = {"check": (["check", file], b"")}
    for name, event in events(project, file).items():
        event |= {"hook_event_name": "PostToolUse", "cwd": str(project)}
        work[name] = (["hook"], json.dumps(event).encode())
    rounds = [{name: cold(project, *job) for name, job in work.items()} for _ in range(runs)]
    costs = {name: best(timed[name] for timed in rounds) for name in work}
    print("| Work | CPU s | Wall s | × check, CPU |\n|---|--:|--:|--:|")
    for name, cost in costs.items():
        print(
            f"| {name} | {cost.cpu:.2f} | {cost.wall:.2f} | {cost.cpu / costs['check'].cpu:.2f} |"
        )
    sys.exit(any(cost.cpu > BUDGET * costs["check"].cpu for cost in costs.values()))


if __name__ == "__main__":
    main()
