"""A question in the config, as a rule. Only the judge can answer it."""

import re
from hashlib import sha256

from speclint.fs.globs import matches
from speclint.model.rule import Criteria, Rule
from speclint.model.settings import HouseRule
from speclint.model.skills import Skill
from speclint.model.source import Span
from speclint.model.tests import Test, TestFile
from speclint.model.verdicts import Fail, NotApplicable, Unsure, Verdict, Verdicts

_CRITERIA = (
    "This is a project's own convention, put as a question about one {subject}. "
    'Answer "pass" if the answer to the question is yes, or if the question does not apply to the '
    '{subject}. Answer "fail" only if the text shows that the answer is no.'
)
_SUBJECTS = {"test": "test", "file": "test file", "skill": "skill"}


def rule_from(house: HouseRule) -> type[Rule]:
    question = " ".join(house.question.split())
    subject = _SUBJECTS[house.applies_to]

    def ask(path: str, text: str, span: Span) -> Verdict:
        if house.paths and not matches(house.paths, path):
            return NotApplicable("its path is not among the rule's `paths`")
        if not re.search(house.matches, text, re.MULTILINE):
            return NotApplicable("its text does not hold the rule's `matches`")
        fault = Fail(
            span,
            house.message or f"This {subject} breaks a house rule: {question}",
            house.help or f"Change the {subject} so that the answer is yes.",
        )
        # A reworded question is another question, so stored answers must not carry over.
        return Unsure(question, fault, subject=sha256(question.encode()).hexdigest()[:16])

    def check_test(self: Rule, test: Test) -> Verdicts:
        text = f"{test.name}\n{test.span.text}" if house.matches else ""
        return [ask(test.file.path, text, test.header.first_line())]

    def check_whole(self: Rule, document: TestFile | Skill) -> Verdicts:
        parts = (document.groups or document.tests) if isinstance(document, TestFile) else ()
        span = parts[0].header.first_line() if parts else document.source.line_span(1)
        return [ask(document.path, document.source.text, span)]

    members = {
        "__doc__": (
            f"{question}\n\n## What it does\n\nA house rule from the project's config. The judge "
            f"answers this question for each {subject} that it covers, and a no is a finding."
        ),
        "slug": house.slug,
        "default": True,
        "severity": house.severity,
        "criteria": Criteria(house.version, _CRITERIA.format(subject=subject)),
        f"check_{house.applies_to}": check_test if house.applies_to == "test" else check_whole,
    }
    return type("HouseRule", (Rule,), members)
