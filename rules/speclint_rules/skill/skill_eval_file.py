from collections.abc import Iterator

from speclint import EvalFile, EvalInput, Fail, Kind, NotApplicable, Related, Rule, Skill, Verdicts


class SkillEvalFile(Rule):
    """An eval file is invalid, empty, or not yet filled in.

    ## What it does

    Reads a skill's `evals.json`, `suite.yaml`, trigger sets and cases for `claude plugin eval`, and
    reports:

    - a syntax error, a missing required key, or a value of the wrong type;
    - a file with no cases, and a suite case that checks nothing;
    - an id that two cases share;
    - an entry of `files` that is not there, or that leaves the repository;
    - a `matches` pattern that is not a regular expression;
    - text that a generator left to be filled in, such as `<replace-with-input>` or `REPLACE:`.

    Keys that no runner knows are allowed. Cases under a key such as `tests` or `test_cases` are
    read like those under `evals`. A file whose cases cannot be read, and all share a key that no
    known runner has, is taken to be for a runner of your own. If a file ships no inputs and lists
    several names under `files`, that is one finding.

    ## Why it matters

    An eval file suggests that the skill is tested. One that cannot load tests nothing, and a case
    whose input is a placeholder tests the wrong thing. Runs are compared by id, so a repeated id
    can hide a regression.

    ## Example

    ```markdown title="tide-table/SKILL.md"
    ---
    name: tide-table
    description: Prints the tides for a harbour. Use when asked about high or low water.
    ---
    ```

    ```yaml title="tide-table/evals/suite.yaml"
    skill: tide-table
    test_cases:
      - id: one-harbour
        kind: functional
        user_input: <replace-with-a-real-request>
        judge_criteria: [Gives the time of high water]
    ```

    ## Better

    ```markdown title="tide-table/SKILL.md"
    ---
    name: tide-table
    description: Prints the tides for a harbour. Use when asked about high or low water.
    ---
    ```

    ```yaml title="tide-table/evals/suite.yaml"
    skill: tide-table
    test_cases:
      - id: one-harbour
        kind: functional
        user_input: When is high water at Falmouth tomorrow?
        judge_criteria: [Gives the time of high water]
    ```
    """

    slug = "skill-eval-file"
    default = True
    kinds = (
        Kind("invalid", "The file, a case or a pattern cannot be loaded."),
        Kind("no-cases", "The file has no cases."),
        Kind("unusable-input", "An input is missing, or lies outside the repository."),
        Kind("placeholder", "A generator's placeholder is still there."),
    )

    def check_skill(self, skill: Skill) -> Verdicts:
        if skill.placement.kind == "test data":
            yield NotApplicable(skill.placement.reason)
            return
        for file in skill.evals:
            if file.has_own_format:
                yield NotApplicable(f"`{file.path}` is in a format of its own")
                continue
            for fault in file.faults:
                yield Fail(
                    fault.span, f"Invalid eval file: {fault.message}", fault.help, kind="invalid"
                )
            if not file.cases and not file.fatal_fault:
                yield Fail(
                    file.source.line_span(1),
                    "The eval file has no cases",
                    "Add cases, or remove the file",
                    kind="no-cases",
                )
            yield from _input_faults(file)
            if file.placeholders:
                yield _unfinished(file)


def _input_faults(file: EvalFile) -> Iterator[Fail]:
    inputs = [(case.id, given) for case in file.cases for given in case.inputs]
    missing = [given for _, given in inputs if given.fault == "missing"]
    ships_inputs = any(
        "/" in given.name or "evals/" in given.path for _, given in inputs if given.path
    )
    # Many names and no fixtures: the author took `files` for a description of the scene.
    scenery = set(missing) if len(missing) > 2 and not ships_inputs else set()
    if scenery:
        yield Fail(
            missing[0].span,
            f"{len(missing)} entries of `files` are missing, such as `{missing[0].name}`",
            "A runner hands these to the agent. Add them, or describe them in the prompt instead",
            related=[Related(given.span, "also missing") for given in missing[1:4]],
            kind="unusable-input",
        )
    yield from (
        _unusable(case, given) for case, given in inputs if given.fault and given not in scenery
    )


def _unusable(case: str, given: EvalInput) -> Fail:
    if given.fault == "outside":
        return Fail(
            given.span,
            f"The input `{given.name}` of case `{case}` lies outside the repository",
            "Copy it under `evals/`, and name it by a relative path",
            kind="unusable-input",
        )
    return Fail(
        given.span,
        f"The input `{given.name}` of case `{case}` is missing",
        "Add the file, or mend the path. It is sought from the skill's folder, then from `evals/`",
        kind="unusable-input",
    )


def _unfinished(file: EvalFile) -> Fail:
    """One finding a file: its placeholders have one cause, and are mended together."""
    first, *others = file.placeholders
    count = f"{len(others) + 1} generator placeholders" if others else "a generator placeholder"
    return Fail(
        first,
        f"The eval file still holds {count}",
        "Write a real input or criterion in place of each, or remove the case",
        related=[Related(span, "another placeholder") for span in others],
        kind="placeholder",
    )
