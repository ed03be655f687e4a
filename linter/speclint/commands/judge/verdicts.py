"""`speclint judge export`, `import` and `prune`: the verdict file, without a model."""

import os
from collections.abc import Sequence

from speclint.commands.judge.gathering import COMMANDS, gather
from speclint.commands.judge.judging import stored_answers
from speclint.commands.judge.metering import say
from speclint.engine.run import discover
from speclint.judge import exchange, verdict_file
from speclint.judge.apply import merged, older_answer
from speclint.judge.gathering import Gathered, QuestionScope
from speclint.judge.verdict_file import CANNOT_TELL, NAME, Answer
from speclint.model.errors import SpeclintError
from speclint.model.results import Question
from speclint.reports.text import plural, terminal

_LARGE = 100_000  # characters of an export


def export(commands: Sequence[str], scope: QuestionScope, no_verdicts: bool, packed: bool) -> bool:
    """Prints the open questions. Returns whether every file could be read."""
    answers = {} if no_verdicts else stored_answers(scope.root).answers
    gathered = gather(commands, scope)
    asked = merged(gathered.questions)
    unanswered = [q for q in asked if q.key not in answers and not older_answer(q, answers)]
    size = 0
    for line in (exchange.exported_packed if packed else exchange.exported)(unanswered):
        size += len(line)
        print(line)
    for note in gathered.notes:
        say(f"note: {note}")
    _say_problems(gathered, scope)
    count = sum(question.has_production_code for question in unanswered)
    production = f" ({count:,} with production code)" if count else ""
    hint = " With --packed, shared text is written once." if size > _LARGE and not packed else ""
    say(f"Exported {plural(len(unanswered), 'open question')}{production}.{hint}")
    return not gathered.problems


def import_answers(data: bytes, name: str, scope: QuestionScope, by: str) -> bool:
    """Stores the valid answers. Returns whether all were valid."""
    lines = exchange.parsed(data)
    questions = _questions_with({str(fields.get("key")) for _, fields in lines if fields}, scope)
    answers, rejected, blank = exchange.imported(lines, questions, by)
    before = stored_answers(scope.root).answers
    # "Cannot tell" must not undo an answer.
    answers = [new for new in answers if new.verdict != CANNOT_TELL or new.key not in before]
    verdict_file.store(scope.root, answers)
    for number, reason in rejected:
        say(f"error: {name}:{number}: answer rejected: {reason}")
    changed = sum(new.key in before and before[new.key].verdict != new.verdict for new in answers)
    counts = {"changed a stored verdict": changed, "rejected": len(rejected), "left blank": blank}
    extras = "".join(f"; {count} {what}" for what, count in counts.items() if count)
    say(f"Imported {plural(len(answers), 'answer')} into {NAME}{extras}.")
    return not rejected


def _questions_with(keys: set[str], scope: QuestionScope) -> dict[str, Question]:
    """The questions that have these keys. The search widens only while one is missing."""
    everything = scope._replace(everything=True, whole_files=True)
    found: dict[str, Question] = {}
    for command, within in [("check", scope), *((command, everything) for command in COMMANDS)]:
        if not keys - found.keys():
            break
        for question in gather([command], within).questions:
            for key in keys.intersection((question.key, *question.older_keys)):
                first = found.setdefault(key, question._replace(key=key))
                # Each file shows shared code with its own tests, and any of them may be quoted.
                if more := [
                    e for e in question.excerpts if e not in first.excerpts + first.evidence
                ]:
                    secrets = (*first.secrets, *question.secrets)
                    found[key] = first._replace(evidence=(*first.evidence, *more), secrets=secrets)
    return found


def prune(scope: QuestionScope, dry_run: bool) -> None:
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


def _stale(answers: Sequence[Answer], scope: QuestionScope) -> list[Answer]:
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
    if any(folder.withheld for folder in project.scopes):
        known = {slug for folder in project.scopes for slug in folder.catalog.packs}
        say("Answers of rules that were not loaded are kept; --allow-plugins loads them.")
        stale = [answer for answer in stale if answer.rule in known]
    return stale


def _unasked(answers: Sequence[Answer], gathered: Gathered) -> list[Answer]:
    keys = {key for asked in gathered.questions for key in (asked.key, *asked.older_keys)}
    prefixes = tuple(gathered.key_prefixes)
    return [old for old in answers if old.key not in keys and not old.key.startswith(prefixes)]


def _say_problems(gathered: Gathered, scope: QuestionScope) -> None:
    for path, message in gathered.problems:
        say(f"error: {os.path.relpath(os.path.join(scope.root, path))}: {message}")
