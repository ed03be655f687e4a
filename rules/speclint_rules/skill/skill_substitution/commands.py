"""A `!` command that is only shown, and runs all the same."""

from collections.abc import Iterator

from speclint import Fail, Instructions, Related, Unsure, fenced_samples


def run_from_samples(document: Instructions) -> Iterator[Fail | Unsure]:
    """One verdict for the file. People also fence a command to set its output off."""
    commands = [found for found in document.placeholders if found.kind == "command"]
    samples = list(fenced_samples(document.body.span)) if commands else []
    shown, fenced = [], []
    for command in commands:
        source, start, _ = command.span
        sample = next((s for s in samples if s.span.contains(command.span)), None)
        if sample and sample.language in ("markdown", "md", "yaml"):
            shown.append(command)
        elif sample and sample.language[:1] != "!":
            fenced.append(command)
        elif not sample and source.data.endswith(b"`` ", 0, start):
            shown.append(command)
    if not shown and not fenced:
        return
    first, *others = shown or fenced
    fault = Fail(
        first.span.first_line(),
        f"Claude Code runs this command when the {document.role} loads, though it is a sample",
        "Move the sample into a page of its own, where nothing is run",
        related=[Related(other.span.first_line(), "also runs") for other in others[:5]],
        kind="command-in-sample",
    )
    question = f"Is `{first.name[:100]}` meant to run each time the {document.role} loads?"
    yield fault if shown else Unsure(question, fault, "command")
