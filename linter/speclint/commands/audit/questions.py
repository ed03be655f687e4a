"""What `speclint audit` would ask, for `speclint judge export`, `import` and `prune`."""

from speclint.commands.audit.batches import read_suite
from speclint.commands.audit.foreign import foreign_files
from speclint.commands.audit.scope import engine_options, every_smell
from speclint.commands.audit.suite import suite_rules, with_suite_faults
from speclint.commands.audit.whole_files import key_prefix, parts_of
from speclint.judge.apply import questions_in
from speclint.judge.gathering import Gathered, QuestionScope
from speclint.judge.questions import question_to_send
from speclint.model.results import Problem, Question


def questions(scope: QuestionScope) -> Gathered:
    smells = every_smell()
    options = engine_options(scope.options, smells)._replace(select=scope.options.select)
    found: list[Question] = []
    problems: list[Problem] = []
    prefixes: list[str] = []
    for path in scope.paths:
        done, _ = read_suite(path, options, question_to_send, extents=bool(scope.changes))
        results = with_suite_faults(done, suite_rules(done, smells), questions=True)
        found += questions_in(scope.narrow(done, results))
        problems += [Problem(result.path, result.problem) for result in results if result.problem]
        if scope.whole_files or scope.everything:
            files = [file for file in foreign_files(done) if scope.has_changed(file.path)]
            whole = [part.question for part in parts_of(done, files, smells)]
            found += whole
            prefixes += [key_prefix(done.view.source(question.about).text) for question in whole]
    return Gathered(found, problems, prefixes)
