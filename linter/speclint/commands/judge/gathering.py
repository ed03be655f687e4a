"""The questions that commands would ask, for `speclint judge export`, `import` and `prune`."""

from collections.abc import Iterable
from importlib import import_module

from speclint.config.options import Job
from speclint.engine.assemble import problems_in
from speclint.engine.run import run
from speclint.judge.apply import questions_in
from speclint.judge.gathering import Gathered, Scope

# Each names a function from a Scope to what is Gathered.
COMMANDS = {
    "check": f"{__name__}:_of_check",
    "grade": f"{__name__}:_of_grade",
    "audit": "speclint.commands.audit.questions:questions",
    "skill": "speclint.commands.skill.questions:questions",
}


def gather(commands: Iterable[str], scope: Scope) -> Gathered:
    found: list[Gathered] = []
    for command in commands:
        module, _, function = COMMANDS[command].partition(":")
        found.append(getattr(import_module(module), function)(scope))
    questions = {question.key: question for one in found for question in one.questions}
    return Gathered(
        list(questions.values()),
        list(dict.fromkeys(problem for one in found for problem in one.problems)),
        [prefix for one in found for prefix in one.key_prefixes],
    )


def _of_check(scope: Scope) -> Gathered:
    options = scope.options._replace(every_rule=scope.everything, every_file=scope.everything)
    done = run(scope.paths, options, Job(questions=True))
    results = done.results
    problems = done.examined.gaps if scope.everything else problems_in(results)
    if not scope.everything:
        return Gathered(questions_in(results), problems)
    cases = (case for result in results for case in result.undecided)
    return Gathered([case.question for case in cases if case.question], problems)


def _of_grade(scope: Scope) -> Gathered:
    if scope.everything:
        return Gathered()  # `check` with every rule asks them all
    return _of_check(scope._replace(options=scope.options._replace(rules=("request",))))
