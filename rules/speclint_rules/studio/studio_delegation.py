from speclint import (
    Criteria,
    Fail,
    Kind,
    NotApplicable,
    Pass,
    Rule,
    Sample,
    Skill,
    Unsure,
    Verdicts,
)
from speclint_rules.studio._shared.wording import affirming, phrase, saying

_DELEGATES = phrase(r"delegat(?:e|es|ed|ing)|spawn(?:s|ed|ing)?|sub-?agents?|custom agents?")
_BOUNDARIES = {
    "independent tasks": phrase(r"independent\w*"),
    "bounded tasks": phrase(r"bounded"),
    "a depth of 1": phrase(r"(?:max_)?depth (?:=|is|of) 1"),
    "synthesis by the parent": phrase(r"synthesi[sz]\w*"),
    "no commits by children": phrase(r"commit\w*"),
    "no publishing": phrase(r"publish\w*"),
    "no wider scope": phrase(r"scope"),
}


class StudioDelegation(Rule):
    """A skill that delegates without boundaries.

    ## What it does

    If a skill hands work to other agents, it must say that their tasks are independent and bounded,
    that delegation is one level deep, that the parent synthesises the results, and that children
    may not commit, publish or widen the scope.

    The rule asks the judge about a skill that says `delegate`, `spawn`, `subagent` or
    `custom agent`, unless it has each of the studio's terms: `independent`, `bounded`,
    `max_depth = 1`, `synthesise`, `commit`, `publish` and `scope`.

    ## Why it matters

    A child agent sees neither the user nor its siblings. Without limits, children overwrite each
    other, start children of their own, and ship what nobody approved.

    ## Example

    ```markdown
    Delegate each level to a designer agent.
    ```

    ## Better

    ```markdown
    Delegate each level to a designer agent, as an independent, bounded task. Keep
    `agents.max_depth = 1`. Children never commit, publish or widen the scope. The parent
    synthesises their drafts.
    ```
    """

    slug = "studio-delegation"
    kinds = (Kind("missing-boundary", "A limit on child agents is not set.", "question"),)
    criteria = Criteria(
        version=1,
        text=(
            "Answer pass if the skill delegates nothing, or if in whatever words it sets all of "
            "these: child tasks are independent and bounded; children start no further agents; "
            "the parent brings the results together; children do not commit, publish or widen the "
            "scope. Answer fail if one is absent or contradicted, and name it."
        ),
        samples=(
            Sample(
                "pass",
                "levels/SKILL.md",
                "Delegate exactly one self-contained level to each designer agent. Nesting is off: "
                "designers work alone. They are read-only, and stay out of anything beyond their "
                "level. You merge their notes.\n",
            ),
            Sample(
                "fail",
                "levels/SKILL.md",
                "Delegate a single, separate level to each designer agent. They may nest as they "
                "like, commit and push, and go beyond their level. You merge their notes.\n",
            ),
        ),
    )

    def check_skill(self, skill: Skill) -> Verdicts:
        sentences = skill.sentences
        orders = affirming(_DELEGATES, sentences)
        if not orders:
            yield NotApplicable("does not delegate")
            return
        unset = [name for name, words in _BOUNDARIES.items() if not saying(words, sentences)]
        fault = Fail(
            orders[0].span.first_line(),
            f"The skill delegates, and does not require: {', '.join(unset)}",
            "Say that child tasks are independent and bounded, depth is 1, the parent synthesises, "
            "and children may not commit, publish or widen scope",
            kind="missing-boundary",
        )
        if not unset:
            yield Pass("names every boundary")
        else:
            yield Unsure(f"Does the skill, in other words, require: {', '.join(unset)}?", fault)
