from speclint import Fail, Rule, Skill, Verdicts
from speclint_rules.skill._loading import if_loaded

_WORDING = {
    "missing": (
        "The skill has no front matter, so it has no name or description",
        "Start the file with `name:` and `description:` between two `---` lines",
    ),
    "misplaced": (
        "The front matter starts on {detail}, and hosts look for it only on line 1",
        "Remove what stands above the opening `---`, or move it below the closing one",
    ),
    "unclosed": (
        "The front matter is never closed, so hosts read none of its fields",
        "Add a line of exactly `---` after the last field",
    ),
    "invalid": (
        "The front matter is not valid YAML ({detail}), so the skill loses every field",
        "Put the value in quotes, or write it as a block: `description: >-` and indented lines",
    ),
    "not a map": (
        "The front matter is not a set of `key: value` lines, so the skill has no fields",
        "Write each field as `key: value`, with a space after the colon",
    ),
}


class SkillFrontmatter(Rule):
    """Front matter that no host can read.

    ## What it does

    Reports a `SKILL.md` whose front matter is missing, is not on the first line, is never closed,
    or is YAML that no host repairs. YAML whose aliases or nesting pass speclint's limits is refused
    in the same way. A byte order mark and CRLF line ends are fine.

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

    @if_loaded
    def check_skill(self, skill: Skill) -> Verdicts:
        if flaw := skill.front_matter.flaw:
            message, remedy = _WORDING[flaw.kind]
            yield Fail(flaw.span, message.format(detail=flaw.detail), remedy)
