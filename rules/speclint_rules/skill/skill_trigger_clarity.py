import re
from functools import lru_cache

from speclint import Criteria, Fail, NotApplicable, Related, Rule, Sample, Skill, Unsure, Verdicts
from speclint_rules.skill._loading import if_loaded

_OCCASION = re.compile(
    r"\b(?:when(?:ever)?|trigger\w*|if (?:the user|you|asked)"
    r"|(?:use[ds]?|invoked?|run|apply|activates?)(?: this| it)?(?: skill)?"
    r"(?: proactively| only)? (?:for|to|after|before|during|on|while|at|if|any ?time))\b",
    re.IGNORECASE,
)
_FILLER = frozenset(
    {"when", "this", "that", "with", "user", "asks", "wants", "skill", "from", "also"}
)
_RIVAL_SHARE = 0.5  # of the words in two descriptions, those that both hold


class SkillTriggerClarity(Rule):
    """A description from which an agent cannot tell when to use the skill.

    ## What it does

    Asks the judge about a description that names no occasion, with words such as "use when", and
    about one that shares half of its words with that of another skill in the same collection. It
    never fails a skill by itself.

    A skill with `disable-model-invocation: true` is passed over, since no agent chooses it.

    ## Why it matters

    An agent chooses among skills by their descriptions alone. One that says only what the skill is
    gets overlooked, and of two that claim the same requests the wrong one runs half the time.

    ## Example

    ```markdown
    ---
    name: example
    description: Mail helpers.
    ---
    ```

    ## Better

    ```markdown
    ---
    name: example
    description: Sorts the inbox by sender. Use when the user asks to tidy their mail.
    ---
    ```
    """

    slug = "skill-trigger-clarity"
    criteria = Criteria(
        version=1,
        text=(
            "An agent sees only each skill's name and description when it chooses one. Answer pass "
            "if these are enough to tell which requests this skill is for: a concrete task is as "
            "good as a 'use when' clause. Answer fail if the description is too vague for that, or "
            "if a second skill is shown and a typical request would fit both equally. Do not judge "
            "the body, the style or the length."
        ),
        samples=(
            Sample(
                "fail", "tools/SKILL.md", "---\nname: tools\ndescription: Handy utilities.\n---\n"
            ),
            Sample(
                "pass",
                "heic-to-jpeg/SKILL.md",
                "---\nname: heic-to-jpeg\ndescription: Converts HEIC photos to JPEG.\n---\n",
            ),
        ),
    )

    @if_loaded
    def check_skill(self, skill: Skill) -> Verdicts:
        front_matter = skill.front_matter
        is_manual = front_matter.text("disable-model-invocation").lower() in (
            "true",
            "yes",
            "on",
            "1",
        )
        if is_manual or not skill.description:
            yield NotApplicable("no agent chooses it by a description")
            return
        span = front_matter.fields["description"].span.first_line()
        if not front_matter.text("when_to_use") and not _OCCASION.search(skill.description):
            fault = Fail(
                span,
                "The description does not say when to use the skill",
                'Add the requests that call for it: "Use when …"',
            )
            yield Unsure(
                "Can an agent tell from the description when to use this skill?", fault, "occasion"
            )
        shares = [
            (_shared(skill.description, sibling.front_matter.text("description")), sibling)
            for sibling in skill.siblings
            if sibling.name != skill.name
        ]
        share, rival = max(shares, key=lambda pair: pair[0], default=(0, None))
        if rival and share >= _RIVAL_SHARE:
            theirs = [Related(rival.front_matter.fields["description"].span, f"`{rival.name}`")]
            fault = Fail(
                span,
                f"The description competes with that of `{rival.name}`",
                "Say in each description which requests belong to the other skill",
                related=theirs,
            )
            question = f"Can an agent tell when to use this skill and when `{rival.name}`?"
            yield Unsure(question, fault, "rival", theirs)


def _shared(one: str, other: str) -> float:
    return len(_words(one) & _words(other)) / (len(_words(one) | _words(other)) or 1)


@lru_cache(maxsize=4096)
def _words(description: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w{4,}", description.lower())) - _FILLER
