"""The one place where a rule may read the English of a title, a docstring or a comment.

The answer may choose between asking and staying silent, or turn a claim of absence ("asserts
nothing") into a question. It never makes a finding, and never silences a proof.
"""

import re
from typing import Literal

from speclint import Test
from speclint_rules.smell._shared.words import words

Intent = Literal[
    "no-error",  # it claims no more than that the code runs
    "outcome",  # it promises a result that only an assertion can show
    "type",  # it is about a type, an interface or mere existence
    "no-change",  # it claims that something stays as it was
    "same-result",  # it is about getting one answer twice
]

# Each is matched against whole lower-case words, with single spaces between: "doesn t raise".
_PHRASES: dict[Intent, str] = {
    "no-error": r"""(not|t|cannot|doesnt|never|no|without)(\ \w+){0,2}
        \ (rais|error|exception|crash|fail|throw|blow|explod|break|hang|complain|warn)\w*
        |smoke|gracefully""",
    "type": r"""types?|instances?|class|subclass|interface|protocol|exists?|defined|importable
        |imports?|responds?\ to|callable""",
    "no-change": r"""not|t|no|never|nothing|noop|without|already|still|same|idempotent|unchanged
        |(keep|preserv|retain|leav|remain|stay|ignor|skip|maintain)\w*""",
    "same-result": r"""idempotent|deterministic|stable|consistent|same|cache[ds]?|memoi[sz]\w+
        |singleton|reflexive|itself""",
}


def states_intent(test: Test, intent: Intent) -> bool:
    """Returns whether the test's title, docstring or comments state the intent."""
    if intent == "outcome":
        return not test.file.vocabulary["outcome-verbs"].isdisjoint(words(test.title))
    texts = (test.title, test.docstring, *(comment.text for comment in test.comments))
    pattern = re.compile(rf"\b(?:{_PHRASES[intent]})\b", re.VERBOSE)
    return any(pattern.search(" ".join(words(text))) for text in texts)
