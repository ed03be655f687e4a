"""What `speclint audit` would ask, for `speclint judge export`, `import` and `prune`."""

from speclint.commands.audit.batches import read_suite
from speclint.commands.audit.foreign import foreign_files
from speclint.commands.audit.scope import engine_options, every_smell
from speclint.commands.audit.suite import suite_rules, with_suite_faults
from speclint.commands.audit.whole_files import key_prefix, parts_of
from speclint.judge.apply import questions_in
from speclint.judge.gathering import Gathered, Scope
from speclint.model.results import Problem, Question


def questions(scope: Scope) -> Gathered:
    smells = every_smell()
    options = engine_options(scope.options, smells)._replace(select=scope.options.select)
    found: list[Question] = []
    problems: list[Problem] = []
    prefixes: list[str] = []
    for path in scope.paths:
        done, _ = read_suite(path, options, questions=True)
        found += questions_in(with_suite_faults(done, suite_rules(done, smells), questions=True))
        problems += [Problem(one.path, one.problem) for one in done.results if one.problem]
        if scope.whole_files or scope.everything:
            files = foreign_files(done)
            whole = [part.question for part in parts_of(done, files, smells)]
            found += whole
            prefixes += [key_prefix(question.excerpts[0].text) for question in whole]
    return Gathered(found, problems, prefixes)
