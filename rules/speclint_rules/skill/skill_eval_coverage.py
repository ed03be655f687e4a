from collections.abc import Sequence

from speclint import MINIMUM_EVAL_CASES, EvalCase, Fail, Kind, NotApplicable, Rule, Skill, Verdicts
from speclint_rules.skill._shared.loading import if_loaded

_WHOLE_SUITE = {"positive activation": 3, "negative activation": 2, "edge": 2}


class SkillEvalCoverage(Rule):
    """A skill has no evals, or too few to notice that it broke.

    ## What it does

    Reports a skill with no eval file, or with fewer than 3 cases in all its files together. Cases
    for `claude plugin eval` count.

    A `suite.yaml` is held to that format's own standard: 3 requests that should activate the skill,
    2 that should not, and 2 edge cases. A trigger set beside it counts towards the first two.

    A file that cannot be loaded is left to `skill-eval-file`.

    ## Why it matters

    A small edit to a description can stop a skill from activating, or make it activate on
    everything. Only cases on both sides of the line show which.

    ## Example

    ```markdown title="tide-table/SKILL.md"
    ---
    name: tide-table
    description: Prints the tides for a harbour. Use when asked about high or low water.
    ---
    ```

    ## Better

    ```markdown title="tide-table/SKILL.md"
    ---
    name: tide-table
    description: Prints the tides for a harbour. Use when asked about high or low water.
    ---
    ```

    ```json title="tide-table/evals/evals.json"
    {"skill_name": "tide-table", "evals": [
      {"id": "today", "prompt": "Tides at Oban today", "expectations": ["Lists each tide"]},
      {"id": "inland", "prompt": "Tides at Vienna", "expectations": ["Says that it has none"]},
      {"id": "nowhere", "prompt": "When is low water?", "expectations": ["Asks for the harbour"]}
    ]}
    ```
    """

    slug = "skill-eval-coverage"
    kinds = (
        Kind("no-evals", "The skill has no eval file."),
        Kind("too-few-cases", "It has fewer than 3 cases."),
        Kind("lopsided-suite", "A `suite.yaml` is short of positive, negative or edge cases."),
    )

    @if_loaded
    def check_skill(self, skill: Skill) -> Verdicts:
        files = skill.evals
        if not files:
            yield Fail(
                skill.source.line_span(1),
                f"The skill `{skill.name}` has no evals",
                f"Run `speclint eval {skill.name} --init` for a starter suite",
                kind="no-evals",
            )
            return
        if any(file.fatal_fault for file in files):
            yield NotApplicable("an eval file cannot be loaded")
            return
        cases = [case for file in files for case in file.cases]
        suite = next((file for file in files if file.dialect == "suite.yaml"), None)
        written = next((file for file in files if file.dialect != "plugin"), None)
        if len(cases) < MINIMUM_EVAL_CASES:
            yield Fail(
                (written or skill).source.line_span(1),
                f"The skill `{skill.name}` has {len(cases)} eval "
                f"case{'' if len(cases) == 1 else 's'}; the minimum is {MINIMUM_EVAL_CASES}",
                "Cover its main use, a request at its limits, and one that it should decline",
                kind="too-few-cases",
            )
        elif suite and (short := _shortfalls(cases)):
            yield Fail(
                suite.source.line_span(1),
                f"The suite has only {', '.join(short)}",
                "Add the missing cases. The best negative ones share words with the description",
                kind="lopsided-suite",
            )


def _shortfalls(cases: Sequence[EvalCase]) -> list[str]:
    counts = (
        sum(case.should_activate is True for case in cases),
        sum(case.should_activate is False for case in cases),
        sum(case.kind == "edge-case" for case in cases),
    )
    return [
        f"{count} of {wanted} {name} cases"
        for (name, wanted), count in zip(_WHOLE_SUITE.items(), counts, strict=True)
        if count < wanted
    ]
