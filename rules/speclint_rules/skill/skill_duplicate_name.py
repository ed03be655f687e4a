from speclint import Fail, Kind, NotApplicable, Related, Rule, Skill, Verdicts


class SkillDuplicateName(Rule):
    """Two different skills with one name.

    ## What it does

    Reports each skill that shares its name with another in the same collection: the nearest
    `skills/` folder with the topic folders in it, or else the folder that holds the skill. The
    others are read whether or not they were named on the command line.

    Symlinks to one skill, and exact copies of it, are not different skills. Each plugin and each
    dot folder is a collection of its own. Builds under `dist/`, test data, and pages inside another
    skill may share a name.

    ## Why it matters

    A host calls a skill by its name, so one of the two is never reached. Mostly a skill was copied
    to start another, and kept the old name.

    ## Example

    ```markdown title="skills/sort-mail/SKILL.md"
    ---
    name: sort-mail
    description: Sorts the inbox.
    ---
    ```

    ```markdown title="skills/send-mail/SKILL.md"
    ---
    name: sort-mail
    description: Sends a drafted reply.
    ---
    ```

    ## Better

    ```markdown title="skills/sort-mail/SKILL.md"
    ---
    name: sort-mail
    description: Sorts the inbox.
    ---
    ```

    ```markdown title="skills/send-mail/SKILL.md"
    ---
    name: send-mail
    description: Sends a drafted reply.
    ---
    ```
    """

    slug = "skill-duplicate-name"
    default = True
    kinds = (Kind("same-name", "Another skill of the collection has the name."),)

    def check_skill(self, skill: Skill) -> Verdicts:
        if not skill.placement.is_loaded or skill.placement.kind == "build output":
            yield NotApplicable(skill.placement.reason)
            return
        twins = [
            sibling
            for sibling in skill.siblings
            if sibling.name == skill.name and sibling.source.data != skill.source.data
        ]
        if not twins:
            return
        field = skill.front_matter.fields.get("name")
        related = [
            Related(theirs.span if theirs else twin.source.line_span(1), "has the same name")
            for twin in twins[:5]
            for theirs in [twin.front_matter.fields.get("name")]
        ]
        yield Fail(
            field.span.first_line() if field else skill.header,
            f"The name `{skill.name}` is also that of a different skill, `{twins[0].source.path}`",
            "Give each skill its own name, the same as its folder's",
            related=related,
            kind="same-name",
        )
