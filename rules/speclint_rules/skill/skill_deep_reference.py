from speclint import Fail, Kind, Rule, Skill, Verdicts


class SkillDeepReference(Rule):
    """A bundled page that only another bundled page leads to.

    ## What it does

    Reports the place where a page of the skill links or names a further page that `SKILL.md` itself
    neither links nor names.

    ## Why it matters

    An agent often reads only the start of a page that it reached at second hand, and may never
    learn that the further page exists. The specification advises keeping every page one hop from
    `SKILL.md`.

    ## Example

    ```markdown
    Follow the [guide](guide.md).
    ```

    ```markdown title="example/guide.md"
    Mind the [limits](limits.md).
    ```

    ```markdown title="example/limits.md"
    Send at most ten messages a minute.
    ```

    ## Better

    ```markdown
    Follow the [guide](guide.md), within the [limits](limits.md).
    ```

    ```markdown title="example/guide.md"
    Mind the [limits](limits.md).
    ```

    ```markdown title="example/limits.md"
    Send at most ten messages a minute.
    ```
    """

    slug = "skill-deep-reference"
    kinds = (Kind("second-hop", "Only another page leads to the page."),)

    def check_skill(self, skill: Skill) -> Verdicts:
        for page in skill.pages:
            if page.named_at.path != skill.path:
                inner, via = (
                    path.removeprefix(skill.folder).lstrip("/")
                    for path in (page.path, page.named_at.path)
                )
                yield Fail(
                    page.named_at,
                    f"`{inner}` can be reached only through `{via}`, not from `SKILL.md`",
                    f"Link `{inner}` from `SKILL.md`, and say when to read it",
                    kind="second-hop",
                )
