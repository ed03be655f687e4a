from speclint import Fail, Kind, Related, Rule, Skill, Verdicts
from speclint_rules.skill._shared.loading import if_loaded, may_meet_the_spec
from speclint_rules.skill._shared.quoting import quoting


class SkillPortableYaml(Rule):
    """Front matter that works only because a host repairs it.

    ## What it does

    Reports an unquoted value that is not valid YAML, such as one that holds `: ` or starts with
    `[`, `{`, `@` or a backtick, and a key that is written twice. The other rules go on with the
    repaired value, and with the last of the repeated keys.

    If the skill's [hosts](../skills.md#hosts) are known and repair the value, the finding has the
    kind `repaired`, which is off by default.

    The fix puts the value in quotes. It is safe: the hosts that repair the value read the same
    text.

    ## Why it matters

    Claude Code and Codex quote such values and try again. Validators, upload checks and other
    hosts use a plain YAML parser, and reject the skill.

    ## Example

    ```markdown
    ---
    name: example
    description: Sorts the inbox. Use when: the user asks to tidy their mail.
    ---
    ```

    ## Better

    ```markdown
    ---
    name: example
    description: "Sorts the inbox. Use when: the user asks to tidy their mail."
    ---
    ```
    """

    slug = "skill-portable-yaml"
    default = True
    severity = "note"
    kinds = (
        Kind("unquoted-value", "A value is not valid YAML until it is put in quotes."),
        Kind("repaired", "As `unquoted-value`, but the skill's hosts repair it.", default=False),
        Kind("repeated-key", "A key is written twice."),
    )

    @if_loaded
    def check_skill(self, skill: Skill) -> Verdicts:
        front_matter = skill.front_matter
        for span in front_matter.repairs:
            key = span.source.line_span(span.line).text.partition(":")[0].strip()
            first = span.text[0]
            cause = "holds `: `" if first not in "[{@`*&!%" else f"starts with {first}"
            yield Fail(
                span,
                f"The unquoted `{key}` {cause} and is not valid YAML; only some hosts repair it",
                "Put the value in quotes",
                fix=quoting(span),
                kind="unquoted-value" if may_meet_the_spec(skill) else "repaired",
            )
        for earlier in front_matter.overridden:
            yield Fail(
                front_matter.fields[earlier.key].key_span,
                f"The key `{earlier.key}` is repeated: some hosts keep the last, others reject it",
                "Keep one of them",
                related=[Related(earlier.key_span, "also set here")],
                kind="repeated-key",
            )
