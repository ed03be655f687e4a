"""`speclint judge calibrate`: how often a model gives the answers that are known to be right."""

import tempfile

from speclint.commands.judge.asking import ask
from speclint.commands.judge.gathering import gather
from speclint.commands.judge.judging import stored_answers
from speclint.commands.judge.metering import say
from speclint.config.catalog import Catalog
from speclint.config.options import Job, Options
from speclint.config.project import Project
from speclint.engine import documents
from speclint.engine.file_check import FileChecker
from speclint.fs.view import View
from speclint.judge.apply import questions_in
from speclint.judge.gathering import QuestionScope
from speclint.judge.options import JudgeOptions
from speclint.judge.questions import question_to_send
from speclint.judge.verdict_file import CANNOT_TELL, Answer, Failure
from speclint.model.calibration import Agreement, Calibration, JudgedSample
from speclint.model.errors import SpeclintError
from speclint.model.results import Question
from speclint.model.rule import Sample
from speclint.model.settings import Settings
from speclint.workspace import Workspace


def calibrate(root: str, options: Options, judge: JudgeOptions) -> Calibration:
    """Puts each rule's samples to the model. Nothing is stored.

    A rule with no samples, as any house rule is, is tried on the answers that others gave.
    """
    scope = Project(root, options).scope_in("")
    judge, catalog = judge.configured(scope.settings.judge), scope.catalog
    slugs = catalog.expand(options.select or ["ALL"]) | catalog.expand(options.extend_select)
    known: dict[str, tuple[Question, str]] = {}
    unsampled = set()
    for slug in sorted(slugs - catalog.expand(options.ignore)):
        criteria = catalog.load(slug).criteria
        if criteria and not criteria.samples:
            unsampled.add(slug)
        for sample in criteria.samples if criteria else ():
            question = _question_of(sample, slug, catalog)
            known[question.key] = question, sample.answer
    known |= _answered_by_others(root, options, unsampled, judge.name)
    if missing := unsampled - {question.rule for question, _ in known.values()}:
        names = ", ".join(sorted(missing))
        say(f"No known answers for {names}; give some with `speclint judge export` and `import`.")
    if not known:
        raise SpeclintError("none of these rules has examples with known answers")
    given: dict[str, Answer | Failure] = {}
    questions = [question for question, _ in known.values()]
    failed, cost = ask(questions, None, judge, lambda asked, said: given.update({asked.key: said}))
    samples = [_marked(*known[key], given[key]) for key in known if key in given]
    reached = any(isinstance(said, Answer) or said.kind != "error" for said in given.values())
    return Calibration(
        judge.name, samples if reached else [], cost if judge.is_api else None, failed
    )


def _marked(question: Question, expected: str, given: Answer | Failure) -> JudgedSample:
    verdict = given.verdict if isinstance(given, Answer) else None
    agreement: Agreement = "agreed" if verdict == expected else "disagreed"
    if verdict in (None, CANNOT_TELL):
        agreement = "undecided"
    return JudgedSample(question.rule, question.about, expected, verdict, given.reason, agreement)


def _question_of(sample: Sample, slug: str, catalog: Catalog) -> Question:
    with tempfile.TemporaryDirectory() as empty:
        view = View(empty, {sample.path: sample.code.encode()})
        workspace = Workspace(view, Settings(select=(slug,)))
        target = documents.claim(sample.path, workspace)
        checker = FileChecker(workspace, catalog, Job(question_to_send))
        questions = questions_in([checker.check(target)] if target else [])
    if len(questions) != 1:
        raise SpeclintError(f"a sample of `{slug}` raises {len(questions)} questions, and not one")
    return questions[0]


def _answered_by_others(
    root: str, options: Options, slugs: set[str], model: str
) -> dict[str, tuple[Question, str]]:
    answers = stored_answers(root).answers.values()
    verdicts = {
        given.key: given.verdict for given in answers if given.rule in slugs and given.by != model
    }
    if not verdicts:
        return {}
    asked = gather(["check"], QuestionScope(root, [root], options, everything=True)).questions
    return {q.key: (q, verdicts[q.key]) for q in asked if q.key in verdicts}
