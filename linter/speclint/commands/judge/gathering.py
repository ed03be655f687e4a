"""The questions that commands would ask, for `speclint judge export`, `import` and `prune`."""

from collections.abc import Callable, Iterable

from speclint.commands.audit.questions import questions as of_audit
from speclint.commands.skill.questions import questions as of_skill
from speclint.config.files import shown
from speclint.config.options import Job
from speclint.engine.assemble import problems_in
from speclint.engine.run import Run, run
from speclint.judge.gathering import Gathered, QuestionScope
from speclint.judge.questions import question_to_send
from speclint.reports.summary import passed_over


def _of_check(scope: QuestionScope) -> Gathered:
    options = scope.options._replace(every_rule=scope.everything, every_file=scope.everything)
    done = run(scope.paths, options, Job(question_to_send, extents=bool(scope.changes)))
    problems = done.examined.gaps if scope.everything else problems_in(done.results)
    cases = (case for result in scope.narrow(done, done.results) for case in result.undecided)
    wanted = (case for case in cases if scope.everything or not case.fault.suppressed_by)
    return Gathered([case.question for case in wanted if case.question], problems, (), _notes(done))


def _notes(done: Run) -> list[str]:
    """What `check` would say of files that gave no question because they were not read."""
    unread = [(folder, "it is a repository of its own; name it") for folder in done.inner_projects]
    unread += [(done.view.absolute(r.path), r.gap) for r in done.results if not r.broken_helpers]
    notes = [f"{shown(path)}: not read in full, since {why}" for path, why in unread if why]
    return [*done.notes, *notes, *passed_over(done.passed_over)]


def _of_grade(scope: QuestionScope) -> Gathered:
    if scope.everything:
        return Gathered()  # `check` with every rule asks them all
    return _of_check(scope._replace(options=scope.options._replace(rules=("request",))))


COMMANDS: dict[str, Callable[[QuestionScope], Gathered]] = {
    "check": _of_check,
    "grade": _of_grade,
    "audit": of_audit,
    "skill": of_skill,
}


def gather(commands: Iterable[str], scope: QuestionScope) -> Gathered:
    found = [COMMANDS[command](scope) for command in commands]
    return Gathered(
        [question for part in found for question in part.questions],
        list(dict.fromkeys(problem for part in found for problem in part.problems)),
        [prefix for part in found for prefix in part.key_prefixes],
        list(dict.fromkeys(note for part in found for note in part.notes)),
    )
