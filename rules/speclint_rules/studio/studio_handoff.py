import re

from speclint import Block, Criteria, Fail, Kind, Pass, Rule, Sample, Skill, Unsure, Verdicts
from speclint_rules.studio._shared.wording import affirming, phrase

_TITLE = phrase(
    r"next|follow[- ]?ups?|hand[- ]?(?:offs?|over)|after this|afterwards|related skills"
)
_NEXT_STEP = phrase(r"next (?:steps?|actions?)|follow[- ]?up|hand[- ]?off")
_CALL = re.compile(r"(?<![^\s`(\"*])[$/]([a-z][a-z0-9:-]*)(?![\w/-]|\.\w)|`([a-z0-9-]+)` skill\b")
_PHASE = re.compile(r"(?:Phase|Step)\s+\d|\d+\.", re.IGNORECASE)


class StudioHandoff(Rule):
    """A workflow that ends without a next step.

    ## What it does

    Looks at the last `##` section for a follow-up heading, the term `next step`, or another
    skill, called as `$name` or `/name`. A follow-up section also counts if it is in the second half
    of the skill and no numbered phase comes after it. If it finds none, it asks the judge.

    ## Why it matters

    Studio skills form a pipeline. The user should never have to guess which one comes next.

    ## Example

    ```markdown
    ## Phase 2: Report

    List the stories that are ready.
    ```

    ## Better

    ```markdown
    ## Phase 2: Report

    List the stories that are ready, and recommend `$plan-sprint`.
    ```
    """

    slug = "studio-handoff"
    kinds = (Kind("no-next-step", "The skill does not say what comes next.", "question"),)
    criteria = Criteria(
        version=1,
        text=(
            "Answer pass if the skill ends by having the agent tell the user what to run or do "
            "next, in whatever words. Answer fail if it just stops."
        ),
        samples=(
            Sample("pass", "trays/SKILL.md", "List the trays. Then point the user to posting.\n"),
            Sample("fail", "trays/SKILL.md", "List the trays, fullest first.\n"),
        ),
    )

    def check_skill(self, skill: Skill) -> Verdicts:
        sections, blocks = skill.sections, skill.body.blocks
        for section in reversed(sections[len(sections) // 2 :]):
            if _TITLE.search(section.title):
                yield Pass(f"section `{section.title}`")
                return
            if _PHASE.match(section.title):
                break
        ending = (
            [b for b in blocks if sections[-1].span.contains(b.span)] if sections else blocks[-3:]
        )
        start = ending[0].span.start_byte if ending else 0
        said = [sentence for sentence in skill.sentences if sentence.span.start_byte >= start]
        others = [name for block in ending for name in _called(block) if name != skill.name]
        if others:
            yield Pass(f"hands over to `{others[0]}`")
        elif affirming(_NEXT_STEP, said):
            yield Pass("ends with a next step")
        else:
            fault = Fail(
                sections[-1].heading.span.first_line() if sections else skill.header,
                "The skill does not end with a next step",
                "End it with a `## Next steps` section that names what to run or do next",
                kind="no-next-step",
            )
            yield Unsure("Does the skill end by telling the user what to do next?", fault)


def _called(block: Block) -> list[str]:
    text = block.span.text
    if block.kind == "code":  # only a block that is itself a call, and no sample of a report
        calls = filter(None, [_CALL.match(text.partition("\n")[2].lstrip())])
    else:
        calls = filter(None, _CALL.finditer(text) if block.kind != "html" else ())
    return [call[1] or call[2] for call in calls]
