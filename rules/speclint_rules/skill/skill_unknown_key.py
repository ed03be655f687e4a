import re

from speclint import Edit, Fail, Fix, Rule, Skill, Verdicts
from speclint_rules.skill._hosts import ALL_KEYS, known_keys
from speclint_rules.skill._loading import if_loaded

# Words of their own, though a letter away from a key.
_OTHER_WORDS = frozenset(
    {"agents", "content", "contexts", "contest", "mode", "modes", "models", "modal", "names"}
    | {"game", "effect", "patch", "books", "shelf", "spell", "licenses", "licensed"}
)


class SkillUnknownKey(Rule):
    """A front matter key that is a slip for a real one.

    ## What it does

    Reports a key that no host knows and that nearly spells one that a host does: another letter
    case, `_` for `-`, or one letter wrong, missing, added or swapped. It is left alone if the real
    key is there too.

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

    @if_loaded
    def check_skill(self, skill: Skill) -> Verdicts:
        known = known_keys(skill)
        fields = skill.front_matter.fields
        unused = sorted(known - set(fields))
        for key, field in fields.items():
            if key in known:
                continue
            meant = next((real for real in unused if _is_slip(key, real)), None)
            if key == "argument" and "argument-hint" in unused:
                meant = "argument-hint"  # `arguments` would make a name of each word of the hint
            if meant and key not in ALL_KEYS:
                unused.remove(meant)
                yield Fail(
                    field.key_span,
                    f"Hosts ignore the unknown key `{key}`; did you mean `{meant}`?",
                    f"Rename it to `{meant}`",
                    fix=Fix(f"Rename the key to `{meant}`", [Edit(field.key_span, meant)]),
                )
            elif "spec" in skill.hosts:
                yield Fail(
                    field.key_span,
                    f"The key `{key}` is not in the specification, so its validators reject it",
                    "Move it under `metadata:`, or remove it",
                )


def _is_slip(key: str, real: str) -> bool:
    written, meant = (re.sub(r"[-_ ]", "", word.lower()) for word in (key, real))
    if written == meant:
        return True
    if written in _OTHER_WORDS or abs(len(written) - len(meant)) > 1:
        return False
    while written and meant and written[0] == meant[0]:
        written, meant = written[1:], meant[1:]
    swapped = written[1::-1] + written[2:]
    return meant in (written[1:], swapped) or meant[1:] in (written, written[1:])
