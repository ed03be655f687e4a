from speclint import DanglingSkill, Document, Fail, Kind, NotApplicable, Rule, Skill, Verdicts


class SkillFilename(Rule):
    """A skill file that hosts do not find.

    ## What it does

    Reports a skill whose file is named `skill.md`, or in any letter case but `SKILL.md`, and a
    `SKILL.md`, or an entry of `skills/`, that is a symbolic link to nothing. A link passes if an
    install step is to make its target: git ignores that, or it lies in a submodule.

    A `skill.md` counts as a skill if its folder lies directly in `skills/`, or its front matter has
    a description and the name of its folder. Any other is a guide or a command.

    ## Why it matters

    Hosts look for `SKILL.md` exactly. The wrong case works on the author's macOS or Windows disk,
    and the skill is absent on Linux. A dangling link is what a moved or renamed skill leaves
    behind.

    ## Example

    ```markdown title="skills/sort-mail/skill.md"
    ---
    name: sort-mail
    description: Sorts the inbox. Use when the user asks to tidy their mail.
    ---
    ```

    ## Better

    ```markdown title="skills/sort-mail/SKILL.md"
    ---
    name: sort-mail
    description: Sorts the inbox. Use when the user asks to tidy their mail.
    ---
    ```
    """

    slug = "skill-filename"
    default = True
    kinds = (
        Kind("letter-case", "The file is not named exactly `SKILL.md`."),
        Kind("dangling-link", "A symbolic link to a skill leads nowhere."),
    )

    def check_document(self, document: Document) -> Verdicts:
        name = document.path.rpartition("/")[2]
        if isinstance(document, Skill | DanglingSkill) and not document.placement.is_loaded:
            yield NotApplicable(document.placement.reason)
        elif isinstance(document, DanglingSkill) and document.is_made_later:
            yield NotApplicable(f"`{document.target}` is ignored by git, or lies in a submodule")
        elif isinstance(document, DanglingSkill):
            yield Fail(
                document.source.whole(),
                f"This is a dangling symlink: its target, `{document.target}`, does not exist",
                "Point the link at the skill's new place, or delete it",
                kind="dangling-link",
            )
        elif isinstance(document, Skill) and name != "SKILL.md":
            yield Fail(
                document.header,
                f"The file is named `{name}`, but on Linux hosts find only `SKILL.md`",
                f"Rename it: `git mv {name} SKILL.md`",
                kind="letter-case",
            )
