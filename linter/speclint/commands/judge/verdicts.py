"""`speclint judge export`, `import` and `prune`: the verdict file, without a model."""

import os
from collections.abc import Sequence

from speclint.commands.judge.gathering import COMMANDS, gather
from speclint.commands.judge.judging import stored_answers
from speclint.commands.judge.metering import say
from speclint.engine.run import discover
from speclint.judge import exchange, verdict_file
from speclint.judge.gathering import Gathered, Scope
from speclint.judge.verdict_file import CANNOT_TELL, NAME, Answer, Stored
from speclint.model.errors import SpeclintError
from speclint.model.results import Question
from speclint.reports.text import plural, terminal


def export(commands: Sequence[str], scope: Scope, no_verdicts: bool) -> bool:
    """Prints the open questions. Each function here says whether it did all of its job."""
    stored = Stored() if no_verdicts else stored_answers(scope.root)
    gathered = gather(commands, scope)
    unanswered = [one for one in gathered.questions if one.key not in stored.answers]
    for question in unanswered:
        print(exchange.exported(question))
    _say_problems(gathered, scope)
    say(f"Exported {plural(len(unanswered), 'open question')}.")
    return not gathered.problems


def import_answers(data: bytes, name: str, scope: Scope, by: str) -> bool:
    lines = exchange.parsed(data)
    keys = {str(fields.get("key")) for _, fields in lines if fields}
    questions: dict[str, Question] = {}
    for command in COMMANDS:
        if keys - questions.keys():
            questions |= {one.key: one for one in gather([command], scope).questions}
    answers, rejected, blank = exchange.imported(lines, questions, by)
    before = stored_answers(scope.root).answers
    # "Cannot tell" must not undo an answer.
    answers = [one for one in answers if one.verdict != CANNOT_TELL or one.key not in before]
    verdict_file.store(scope.root, answers)
    for number, reason in rejected:
        say(f"error: {name}:{number}: answer rejected: {reason}")
    changed = sum(one.key in before and before[one.key].verdict != one.verdict for one in answers)
    counts = {"changed a stored verdict": changed, "rejected": len(rejected), "left blank": blank}
    extras = "".join(f"; {count} {what}" for what, count in counts.items() if count)
    say(f"Imported {plural(len(answers), 'answer')} into {NAME}{extras}.")
    return not rejected


def prune(scope: Scope, dry_run: bool) -> None:
    """Drops the answers that nothing would ask for."""
    stored_answers(scope.root)
    # Read first, so that what another process adds meanwhile is never dropped.
    answers = verdict_file.every_answer(scope.root)
    stale = _stale(answers, scope) if answers else []
    for answer in stale:
        print(terminal(f"{answer.key} {answer.rule} {answer.verdict}: {answer.reason}"))
    if stale and not dry_run:
        verdict_file.drop(scope.root, frozenset(answer.key for answer in stale))
    did, kept = "Would drop" if dry_run else "Dropped", len(answers) - len(stale)
    say(f"{did} {plural(len(stale), 'answer')}; {kept:,} kept.")


def _stale(answers: Sequence[Answer], scope: Scope) -> list[Answer]:
    gathered = gather(COMMANDS, scope)
    stale = _unasked(answers, gathered)
    if not stale:
        return []
    if gathered.problems:
        _say_problems(gathered, scope)
        raise SpeclintError("nothing was dropped, since those files may still ask for answers")
    _, project, _ = discover(scope.paths, scope.options)
    # A file that is excluded, or that git ignores, is still checked when it is named.
    wider = scope.options._replace(exclude=(), extend_exclude=(), respect_gitignore=False)
    stale = _unasked(stale, gather(COMMANDS, scope._replace(options=wider)))
    if any(one.withheld for one in project.scopes):
        known = {slug for one in project.scopes for slug in one.catalog.packs}
        say("Answers of rules that were not loaded are kept; --allow-plugins loads them.")
        stale = [answer for answer in stale if answer.rule in known]
    return stale


def _unasked(answers: Sequence[Answer], gathered: Gathered) -> list[Answer]:
    keys, prefixes = {one.key for one in gathered.questions}, tuple(gathered.key_prefixes)
    return [one for one in answers if one.key not in keys and not one.key.startswith(prefixes)]


def _say_problems(gathered: Gathered, scope: Scope) -> None:
    for path, message in gathered.problems:
        say(f"error: {os.path.relpath(os.path.join(scope.root, path))}: {message}")
