import re
from functools import lru_cache

from speclint import (
    Criteria,
    Fail,
    Kind,
    NotApplicable,
    Related,
    Rule,
    Sample,
    Skill,
    Unsure,
    Verdicts,
)
from speclint_rules.skill._shared.loading import if_loaded

_FILLER = frozenset(
    {"when", "this", "that", "with", "user", "asks", "wants", "skill", "from", "also"}
)
_RIVAL_SHARE = 0.5  # of the words in two descriptions, those that both hold


class SkillTriggerClarity(Rule):
    """A description from which an agent cannot tell when to use the skill.

    ## What it does

    Asks the judge whether the description says when to use the skill, unless `when_to_use` does.
    It also asks about a description that shares half of its words with that of another skill in
    the same collection. It never fails a skill by itself.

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
    description: Sorts the inbox by sender.
    when_to_use: The user asks to tidy their mail.
    ---
    ```
    """

    slug = "skill-trigger-clarity"
    kinds = (
        Kind("no-occasion", "The description does not say when to use the skill.", "reading"),
        Kind("rival", "A sibling's description claims the same requests.", "question"),
    )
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
        if skill.why_not_chosen("claude-code") or not skill.description:
            yield NotApplicable("no agent chooses it by a description")
            return
        span = front_matter.fields["description"].span.first_line()
        if not front_matter.text("when_to_use"):
            fault = Fail(
                span,
                "The description does not say when to use the skill",
                'Add the requests that call for it: "Use when …"',
                kind="no-occasion",
            )
            yield Unsure(
                "Can an agent tell from the description when to use this skill?", fault, "occasion"
            )
        shares = [
            (_overlap(skill.description, sibling.front_matter.text("description")), sibling)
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
                kind="rival",
            )
            question = f"Can an agent tell when to use this skill and when `{rival.name}`?"
            yield Unsure(question, fault, "rival", theirs)


def _overlap(first: str, second: str) -> float:
    return len(_words(first) & _words(second)) / (len(_words(first) | _words(second)) or 1)


@lru_cache(maxsize=4096)
def _words(description: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w{4,}", description.lower())) - _FILLER
