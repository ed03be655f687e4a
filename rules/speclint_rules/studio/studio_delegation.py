from speclint import Criteria, Fail, NotApplicable, Pass, Rule, Sample, Skill, Unsure, Verdicts
from speclint_rules.studio._wording import NOT, affirming, phrase, saying

_CHILD = r"(?:(?:sub-?)?agents?|child(?:ren)?|specialists?|directors?|workers?|delegates?|roles?)"
_DELEGATES = phrase(
    rf"^delegate|delegat(?:e|es|ed|ing) … (?:to|{_CHILD}|tasks?|work)",
    rf"(?:spawn|dispatch)\w* … {_CHILD}",
    r"(?:use|invoke|route|start|launch|hand) … (?:custom agents?|sub-?agents?|child agents?)",
)
_DEPTH = "a depth of 1"
_TOO_DEEP = phrase(r"(?:max_)?depth\W+(?:\w+ ){0,3}[2-9]")
# Each boundary: the words that set it, and looser ones that may.
_BOUNDARIES = {
    "independent tasks": (
        phrase(r"independent\w*"),
        phrase(r"self-contained|separate|overlap\w*|own"),
    ),
    "bounded tasks": (phrase(r"bounded"), phrase(r"narrow\w*|limit\w*|only|exactly|single|scoped")),
    _DEPTH: (
        phrase(
            r"(?:max_)?depth … (?:1|one)|one level",
            rf"{NOT} … (?:spawn|delegate|start)\w* … (?:further|additional|more|other|own|again)",
            rf"{_CHILD} … {NOT} (?:spawn|delegate)",
        ),
        phrase(r"(?:max_)?depth|nest\w*|recurs\w*|levels?|their own|further"),
    ),
    "synthesis by the parent": (
        phrase(r"synthesi[sz]\w*", r"parent … (?:merges?|combines?|consolidates?|integrates?)"),
        phrase(r"merg\w+|combin\w+|consolidat\w+|integrat\w+|compil\w+|collect\w*|gather\w*"),
    ),
    "no commits by children": (phrase(rf"{NOT} … commit\w*"), phrase(r"commit\w*|read-only")),
    "no publishing": (
        phrase(rf"{NOT} … publi(?:sh|cat)\w*"),
        phrase(r"publi\w+|push\w*|read-only"),
    ),
    "no wider scope": (phrase(rf"{NOT} … scope"), phrase(r"scope|beyond|outside")),
}


class StudioDelegation(Rule):
    """A skill that delegates without boundaries.

    ## What it does

    If a skill hands work to other agents, it must say that their tasks are independent and bounded,
    that delegation is one level deep, that the parent synthesises the results, and that children
    may not commit, publish or widen the scope.

    A boundary of which the prose shows no trace is a warning. If each is at least touched on, but
    not all in plain words, the rule asks the judge.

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
        unset = [name for name, (plain, _) in _BOUNDARIES.items() if not saying(plain, sentences)]
        absent = [name for name in unset if not saying(_BOUNDARIES[name][1], sentences)]
        if saying(_TOO_DEEP, sentences) and _DEPTH in unset:
            absent.append(_DEPTH)
        fault = Fail(
            orders[0].span.first_line(),
            f"The skill delegates, and does not require: {', '.join(unset)}",
            "Say that child tasks are independent and bounded, depth is 1, the parent synthesises, "
            "and children may not commit, publish or widen scope",
        )
        if not unset:
            yield Pass("all boundaries are set")
        elif absent:
            yield fault
        else:
            yield Unsure(f"Does the skill, in other words, require: {', '.join(unset)}?", fault)
