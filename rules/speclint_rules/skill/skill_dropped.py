from speclint import Document, Fail, Kind, LinkedSkill, Rule, Skill, Verdicts
from speclint_rules.skill._shared.loading import if_loaded


class SkillDropped(Rule):
    """A skill that Codex does not load, because of how its file is stored.

    ## What it does

    Reports a `SKILL.md` that starts with a byte order mark, or is a symbolic link to a file, if
    Codex is among the skill's [hosts](../skills.md#hosts). A link to a skill's folder is fine.

    ## Why it matters

    Claude Code loads such a skill, so it seems to work. Codex leaves it out of its list, and says
    nothing of a link.

    ## Example

    Before the first `---` stands U+FEFF, the byte order mark.

    ```markdown title=".agents/skills/sort-mail/SKILL.md"
    \ufeff---
    name: sort-mail
    description: Sorts the inbox. Use when the user asks to tidy their mail.
    ---
    ```

    ## Better

    ```markdown title=".agents/skills/sort-mail/SKILL.md"
    ---
    name: sort-mail
    description: Sorts the inbox. Use when the user asks to tidy their mail.
    ---
    ```
    """

    slug = "skill-dropped"
    default = True
    kinds = (
        Kind("byte-order-mark", "The file starts with a byte order mark."),
        Kind("linked-file", "The file is a symbolic link."),
    )

    def check_document(self, document: Document) -> Verdicts:
        if isinstance(document, LinkedSkill):
            yield Fail(
                document.source.whole(),
                "Codex skips a `SKILL.md` that is a symbolic link, without a message",
                "Link the skill's whole folder instead, or copy the file",
                kind="linked-file",
            )

    @if_loaded
    def check_skill(self, skill: Skill) -> Verdicts:
        if skill.has_byte_order_mark and "codex" in skill.loaded_by:
            yield Fail(
                skill.header,
                "The file starts with a byte order mark, so Codex does not load the skill",
                "Save it as UTF-8 without a byte order mark",
                kind="byte-order-mark",
            )
