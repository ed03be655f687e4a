from speclint import Edit, Fail, Fix, Kind, Rule, Skill, Verdicts
from speclint_rules.skill._shared.keys import ALL_KEYS, known_keys, restates_default
from speclint_rules.skill._shared.loading import if_loaded
from speclint_rules.skill._shared.spelling import near_miss


class SkillUnknownKey(Rule):
    """A front matter key that is a slip for a real one.

    ## What it does

    Reports a key that no host knows and that nearly spells one that a host does: another letter
    case, `_` for `-`, or one letter wrong, missing, added or swapped. It is left alone if the real
    key is there too, or if it only restates a default, as `user_invocable: true` does.

    Keys of your own, such as `version` or `tags`, are reported only if `[skills] hosts` holds
    `spec`, whose validators reject them.

    The fix renames the key. It is unsafe, because a field that hosts ignored then takes effect.

    ## Why it matters

    Hosts drop unknown keys without a message. The skill loads, and the setting does nothing.

    ## Example

    ```markdown
    ---
    name: example
    description: Deploys the site. Use when the user asks for a release.
    disable_model_invocation: true
    ---
    ```

    ## Better

    ```markdown
    ---
    name: example
    description: Deploys the site. Use when the user asks for a release.
    disable-model-invocation: true
    ---
    ```
    """

    slug = "skill-unknown-key"
    default = True
    kinds = (
        Kind("near-miss", "The key nearly spells one that a host reads."),
        Kind("not-in-spec", "`hosts` holds `spec`, which does not have the key."),
    )

    @if_loaded
    def check_skill(self, skill: Skill) -> Verdicts:
        known = known_keys(skill)
        fields = skill.front_matter.fields
        unused = sorted(known - set(fields))
        for key, field in fields.items():
            if key in known:
                continue
            meant = near_miss(key, unused)
            if key == "argument" and "argument-hint" in unused:
                meant = "argument-hint"  # `arguments` would make a name of each word of the hint
            if meant and key not in ALL_KEYS and not restates_default(meant, field):
                unused.remove(meant)
                yield Fail(
                    field.key_span,
                    f"Hosts ignore the unknown key `{key}`; did you mean `{meant}`?",
                    f"Rename it to `{meant}`",
                    fix=Fix(f"Rename the key to `{meant}`", [Edit(field.key_span, meant)]),
                    kind="near-miss",
                )
            elif "spec" in skill.hosts:
                yield Fail(
                    field.key_span,
                    f"The key `{key}` is not in the specification, so its validators reject it",
                    "Move it under `metadata:`, or remove it",
                    kind="not-in-spec",
                )
