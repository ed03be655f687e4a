"""`speclint judge calibrate`: how often a model gives the answers that are known to be right."""

import tempfile
from collections import Counter
from typing import Literal, NamedTuple

from speclint.commands.judge.asking import ask
from speclint.commands.judge.gathering import gather
from speclint.commands.judge.judging import stored_answers
from speclint.commands.judge.metering import say
from speclint.config.catalog import Catalog
from speclint.config.options import Job, Options
from speclint.config.project import Project
from speclint.engine import documents
from speclint.engine.file_check import Analyser
from speclint.fs.view import View
from speclint.judge.apply import questions_in
from speclint.judge.gathering import Scope
from speclint.judge.options import JudgeOptions
from speclint.judge.verdict_file import CANNOT_TELL, Answer, Failure
from speclint.model.errors import SpeclintError
from speclint.model.results import Question
from speclint.model.rule import Sample
from speclint.model.settings import Settings
from speclint.workspace import Workspace

Mark = Literal["agreed", "disagreed", "undecided"]


class Trial(NamedTuple):
    question: Question
    expected: str
    given: Answer | Failure

    @property
    def mark(self) -> Mark:
        if isinstance(self.given, Failure) or self.given.verdict == CANNOT_TELL:
            return "undecided"
        return "agreed" if self.given.verdict == self.expected else "disagreed"


class Calibration(NamedTuple):
    model: str
    trials: list[Trial]  # none if the model was never reached
    cost: float
    failed: bool

    def by_rule(self) -> dict[str, Counter[Mark]]:
        counts: dict[str, Counter[Mark]] = {}
        for trial in self.trials:
            counts.setdefault(trial.question.rule, Counter())[trial.mark] += 1
        return counts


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
    failed, cost = ask(questions, None, judge, lambda one, said: given.update({one.key: said}))
    trials = [Trial(*known[key], given[key]) for key in known if key in given]
    reached = any(not isinstance(one, Failure) or one.kind != "error" for one in given.values())
    return Calibration(judge.name, trials if reached else [], cost, failed)


def _question_of(sample: Sample, slug: str, catalog: Catalog) -> Question:
    with tempfile.TemporaryDirectory() as empty:
        view = View(empty, {sample.path: sample.code.encode()})
        workspace = Workspace(view, Settings(select=(slug,)))
        target = documents.claim(sample.path, workspace)
        analyser = Analyser(workspace, catalog, Job(questions=True))
        questions = questions_in([analyser.analyse(target)] if target else [])
    if len(questions) != 1:
        raise SpeclintError(f"a sample of `{slug}` raises {len(questions)} questions, and not one")
    return questions[0]


def _answered_by_others(
    root: str, options: Options, slugs: set[str], model: str
) -> dict[str, tuple[Question, str]]:
    answers = stored_answers(root).answers.values()
    verdicts = {one.key: one.verdict for one in answers if one.rule in slugs and one.by != model}
    if not verdicts:
        return {}
    asked = gather(["check"], Scope(root, [root], options, everything=True)).questions
    return {one.key: (one, verdicts[one.key]) for one in asked if one.key in verdicts}
