import re

from speclint import Fail, Kind, Pass, Rule, Skill, Verdicts

_NUMBERED = re.compile(r"[*_]*(?:Phase\s+\d|\d+[a-z]?\.)", re.IGNORECASE)


class StudioPhases(Rule):
    """A workflow with fewer than two phases.

    ## What it does

    Counts the headings of the form `## Phase N` or `## N.`. With fewer than two of those, it counts
    the distinct `##` headings instead. A heading in a code sample is not one.

    ## Why it matters

    Phases give the agent an order to work in, and give a test spec and a user places to point at.

    ## Example

    ```markdown
    Read the backlog, pick the stories and show the plan.
    ```

    ## Better

    ```markdown
    ## Phase 1: Read the backlog

    ## Phase 2: Show the plan
    ```
    """

    slug = "studio-phases"
    severity = "error"
    kinds = (Kind("too-few-phases", "The skill has fewer than two phases."),)

    def check_skill(self, skill: Skill) -> Verdicts:
        titles = {section.title.casefold() for section in skill.sections if section.title}
        numbered = [title for title in titles if _NUMBERED.match(title)]
        count = len(numbered if len(numbered) >= 2 else titles)
        if count >= 2:
            yield Pass(f"{count} phases found")
        else:
            yield Fail(
                skill.header,
                f"{count} {'phase' if count == 1 else 'phases'} found, and a workflow needs 2",
                "Add headings such as `## Phase 1: Gather` and `## Phase 2: Report`",
                kind="too-few-phases",
            )
