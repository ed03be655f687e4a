"""What `speclint skill` would ask, for `speclint judge export`, `import` and `prune`."""

import posixpath
from collections.abc import Iterator

from speclint.commands.skill import asking, category, spec, static
from speclint.commands.skill.framework import find_framework
from speclint.commands.skill.studio import Studio, subjects
from speclint.engine.run import discover
from speclint.judge.apply import questions_in
from speclint.judge.gathering import Gathered, QuestionScope
from speclint.model.errors import SpeclintError
from speclint.model.results import Problem, Question
from speclint.model.skill_tests import StaticReport, questions_of


def questions(scope: QuestionScope) -> Gathered:
    studio = Studio(scope.paths[0] if scope.paths else scope.root, scope.options)
    discovery, _, view = discover(scope.paths, studio.options)
    readable = [target.path for target in discovery.targets if view.optional_source(target.path)]
    readable = [path for path in readable if scope.has_changed(posixpath.dirname(path))]
    skills = subjects(studio, readable)
    results = static.analyse(studio, skills)
    found, problems = questions_in(results), []
    for report in static.reports(skills, results):
        try:
            found += _about(report, studio, scope.spec)
        except SpeclintError as error:
            problems.append(Problem(report.skill.path, str(error)))
    prefixes = [asking.key_prefix(view.source(path)) for path in readable]
    return Gathered(found, problems, prefixes)


def _about(report: StaticReport, studio: Studio, named_spec: str) -> Iterator[Question]:
    skill = report.skill
    text = studio.source(skill.path)
    framework = find_framework(studio, None, skill.path)
    entry = framework.entry(skill) if framework else None
    test_spec = None
    if named_spec:
        test_spec = spec.named_spec(named_spec, skill, studio, framework)
    elif framework and entry and framework.view.kind(framework.spec_path(entry)) == "file":
        test_spec = spec.listed_spec(skill, framework)
    if test_spec:
        yield from questions_of(spec.plan(report, text, test_spec).checks)
    has_rubric = framework and framework.view.kind(framework.rubric_path) == "file"
    if framework and has_rubric and entry and entry.category.lower() in framework.rubric.skills:
        yield from questions_of(category.plan(skill, text, framework).checks)
