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
from speclint_rules.studio._shared.wording import NOT, affirming, phrase, saying

_CHILD = r"(?:(?:sub-?)?agents?|child(?:ren)?|specialists?|directors?|workers?|delegates?|roles?)"
_DELEGATES = phrase(
    rf"^delegate|delegat(?:e|es|ed|ing) … (?:to|{_CHILD}|tasks?|work)",
    rf"(?:spawn|dispatch)\w* … {_CHILD}",
    r"(?:use|invoke|route|start|launch|hand) … (?:custom agents?|sub-?agents?|child agents?)",
)
# The studio's own terms. Where one is missing the rule asks, so they never make a finding.
_BOUNDARIES = {
    "independent tasks": phrase(r"independent\w*"),
    "bounded tasks": phrase(r"bounded"),
    "a depth of 1": phrase(
        r"(?:max_)?depth … (?:1|one)|one level",
        rf"{NOT} … (?:spawn|delegate|start)\w* … (?:further|additional|more|other|own|again)",
        rf"{_CHILD} … {NOT} (?:spawn|delegate)",
    ),
    "synthesis by the parent": phrase(
        r"synthesi[sz]\w*", r"parent … (?:merges?|combines?|consolidates?|integrates?)"
    ),
    "no commits by children": phrase(rf"{NOT} … commit\w*"),
    "no publishing": phrase(rf"{NOT} … publi(?:sh|cat)\w*"),
    "no wider scope": phrase(rf"{NOT} … scope"),
}


class StudioDelegation(Rule):
    """A skill that delegates without boundaries.

    ## What it does

    If a skill hands work to other agents, it must say that their tasks are independent and bounded,
    that delegation is one level deep, that the parent synthesises the results, and that children
    may not commit, publish or widen the scope.

    If a skill speaks of delegating, and does not set each boundary in those terms, the rule asks
    the judge.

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
            yield Pass("all boundaries are set")
        else:
            yield Unsure(f"Does the skill, in other words, require: {', '.join(unset)}?", fault)
