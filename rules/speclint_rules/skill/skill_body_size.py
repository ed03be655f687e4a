from speclint import Fail, Kind, Option, Pass, Related, Rule, Skill, Verdicts

_LONG_SECTION = 30


class SkillBodySize(Rule):
    """A body that is longer than an agent should load at once.

    ## What it does

    Reports a body of over 500 lines, or over 300 for an always-on skill, and names its `##`
    sections of over 30 lines. The body is what follows the front matter.

    A skill is always-on if `[skills] always-on` names it, or if its repository has
    `tools/skills.sh` and `skills.sh list` would show it: it has a name, is not `hidden: true`, and
    no other skill `depends` on it. The script is never run.

    ## Why it matters

    The whole body enters the context whenever the skill is used, and Claude Code keeps only its
    start after compacting. A page in `references/` costs nothing until the agent needs it.

    ## Example

    The limit is lowered here, to keep the example short.

    ```toml title="speclint.toml"
    [rules.skill-body-size]
    max-lines = 4
    ```

    ```markdown
    ## Convert the file

    Look up the unit below, and multiply.

    ## Units

    - A furlong is 201.168 metres.
    ```

    ## Better

    ```toml title="speclint.toml"
    [rules.skill-body-size]
    max-lines = 4
    ```

    ```markdown
    ## Convert the file

    Look up the unit in `references/units.md`, and multiply.
    ```
    """

    slug = "skill-body-size"
    default = True
    severity = "note"
    kinds = (
        Kind("over-limit", "The skill is always on, or the config sets `max-lines`."),
        Kind("over-advice", "The body is longer than the specification advises.", default=False),
    )

    max_lines = Option(500, "The most lines that a body may have.")
    max_lines_always_on = Option(300, "The most lines for a skill that is always in context.")

    def check_skill(self, skill: Skill) -> Verdicts:
        lines = skill.body.line_count
        is_always_on = lines > min(self.max_lines, self.max_lines_always_on) and skill.always_on
        limit = self.max_lines_always_on if is_always_on else self.max_lines
        if lines <= limit:
            yield Pass(f"{lines} lines")
            return
        long = [section for section in skill.sections if section.line_count > _LONG_SECTION]
        message = f"The body has {lines} lines, over the limit of {limit}"
        message += " for an always-on skill" if is_always_on else ""
        if long:
            names = ", ".join(f"`{section.title}` ({section.line_count})" for section in long)
            message += f"; sections over {_LONG_SECTION} lines: {names}"
        yield Fail(
            skill.header,
            message,
            "Move what the agent seldom needs into pages under `references/`, and link them",
            related=[
                Related(section.heading.span.first_line(), f"{section.line_count} lines")
                for section in sorted(long, key=lambda section: -section.line_count)[:3]
            ],
            kind="over-limit" if is_always_on or "max-lines" in self.configured else "over-advice",
        )
