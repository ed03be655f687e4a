"""The one place where a rule may read the English of a title, a docstring or a comment.

The answer may choose between asking and staying silent, or turn a claim of absence ("asserts
nothing") into a question. It never makes a finding, and never silences a proof.
"""

import re
from typing import Literal

from speclint import Group, Test, TestFile
from speclint_rules.smell._shared.words import words

Intent = Literal[
    "no-error",  # it claims no more than that the code runs
    "outcome",  # it promises a result that only an assertion can show
    "order",  # it is about the order of items
    "type",  # it is about a type, an interface or mere existence
    "import",  # it claims only that a name can be imported
    "no-change",  # it claims that something stays as it was
    "same-result",  # it is about getting one answer twice
    "call-count",  # it is about how often something is called
    "call-order",  # it is about the order in which things are called
    "exact-text",  # the text itself is the product
    "work-item",  # its name cites a ticket, a sprint or the like
]

# Each is matched against whole lower-case words, with single spaces between: "doesn t raise".
_PHRASES: dict[Intent, str] = {
    "no-error": r"""(not|t|cannot|doesnt|never|no|without)(\ \w+){0,2}
        \ (rais|error|exception|crash|fail|throw|blow|explod|break|hang|complain|warn)\w*
        |smoke|gracefully""",
    "order": r"ordered|sorted|sorts|orders?\ by|in(\ \w+){0,2}(?<!\ any)\ order",
    "type": r"""types?|instances?|class|subclass|interface|protocol|exists?|defined|importable
        |imports?|responds?\ to|callable""",
    "import": r"import\w*|export\w*|exists?|defined|available|smoke",
    "no-change": r"""not|t|no|never|nothing|noop|without|already|still|same|idempotent|unchanged
        |(keep|preserv|retain|leav|remain|stay|ignor|skip|maintain)\w*""",
    "same-result": r"""idempotent|deterministic|stable|consistent|same|cache[ds]?|memoi[sz]\w+
        |singleton|reflexive|itself""",
    "call-count": r"""retr\w+|attempts?|cach\w+|memoi\w+|once|twice|times|each|every|all|both|per
        |batch\w*|chunk\w*|pag\w+|multiple|several|count|again|two|three|four|five|\d""",
    "call-order": r"order\w*|sequen\w+|before|after|then|first|last",
    "exact-text": r"snapshots?|golden|format\w*|pretty|dumps?|seriali[sz]\w+|escap\w+|exact\w*",
    "work-item": r"""(issue|bug|ticket|gh|pr|jira|regression|sprint|phase|milestone|story)\ \d+
        |acceptance\ criteri\w+|(after|before|post|pre)\ (the\ )?refactor\w*""",
}


def states_intent(subject: Test | Group | TestFile, intent: Intent) -> bool:
    """Returns whether a name, or a test's docstring or comments, state the intent."""
    texts = [subject.path.rpartition("/")[2] if isinstance(subject, TestFile) else subject.title]
    if isinstance(subject, Test):
        if intent == "outcome":
            return not subject.file.vocabulary["outcome-verbs"].isdisjoint(words(subject.title))
        if intent != "work-item":  # a comment is the right place to cite one
            texts += [subject.docstring, *(comment.text for comment in subject.comments)]
    pattern = re.compile(rf"\b(?:{_PHRASES[intent]})\b", re.VERBOSE)
    return any(pattern.search(" ".join(words(text))) for text in texts)
