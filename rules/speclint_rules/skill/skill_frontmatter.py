from speclint import Kind, Rule, Skill, Verdicts
from speclint_rules.skill._shared.front_matter import front_matter_fault
from speclint_rules.skill._shared.loading import if_loaded


class SkillFrontmatter(Rule):
    """Front matter that no host can read.

    ## What it does

    Reports a `SKILL.md` whose front matter is missing, is not on the first line, is never closed,
    or is YAML that no host repairs. YAML whose aliases or nesting pass speclint's limits is refused
    in the same way. CRLF line ends are fine, and a byte order mark is left to `skill-dropped`.

    YAML that Claude Code and Codex do repair is left to `skill-portable-yaml`. While the front
    matter is unreadable, the rules about its fields say nothing.

    A `SKILL.md` that is test data, or lies inside another skill, is not one that a host loads. This
    rule and those about fields, names and the file name do not apply to it.

    ## Why it matters

    A host picks a skill by its description. Codex drops a skill whose front matter it cannot read.
    Claude Code loads it with every field lost, the description and the tool permissions included.

    ## Example

    ```markdown
    ---
    name: example
    description: Sorts the inbox by sender.
      Use when: the user asks to tidy their mail.
    ---
    ```

    ## Better

    ```markdown
    ---
    name: example
    description: >-
      Sorts the inbox by sender.
      Use when: the user asks to tidy their mail.
    ---
    ```
    """

    slug = "skill-frontmatter"
    default = True
    severity = "error"
    kinds = (
        Kind("absent", "There is no front matter on the first line."),
        Kind("unreadable", "It is never closed, or is not a map in valid YAML."),
    )

    @if_loaded
    def check_skill(self, skill: Skill) -> Verdicts:
        if flaw := skill.front_matter.flaw:
            kind = "absent" if flaw.kind in ("missing", "misplaced") else "unreadable"
            yield front_matter_fault(flaw, "skill", kind)
