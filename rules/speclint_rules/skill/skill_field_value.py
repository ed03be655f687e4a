from speclint import Fail, Field, Kind, Rule, Skill, Verdicts
from speclint_rules.skill._shared.keys import known_keys
from speclint_rules.skill._shared.loading import if_loaded, may_meet_the_spec

_BOOLEANS = ("true", "false", "yes", "no", "on", "off", "1", "0")
_SWITCHES = ("disable-model-invocation", "user-invocable", "background")
_CHOICES = {
    "effort": ("low", "medium", "high", "xhigh", "max"),
    "context": ("fork",),
    "shell": ("bash", "powershell"),
}
_TEXTS = ("license", "compatibility", "when_to_use", "model", "agent")
_LISTS = ("allowed-tools", "disallowed-tools", "arguments", "paths")
_MAPS = ("metadata", "hooks")
_UNUSED_BY_HOSTS = {"license", "compatibility"}
_MAX_COMPATIBILITY = 500


class SkillFieldValue(Rule):
    """A front matter field with a value that its host cannot use.

    ## What it does

    Reports a field of the wrong type, a word that is not one of the field's choices, a
    `compatibility` over 500 characters, `agent` without `context: fork`, and a skill that is
    closed both to the user and to the model. It looks only at the keys that the skill's hosts
    read, and passes over empty values.

    With `spec` among the hosts, `allowed-tools` must be one string, and the values under `metadata`
    must be strings.

    ## Why it matters

    A host falls back to its default without a message. A skill that was meant to run in a subagent,
    or never to start by itself, does the opposite.

    ## Example

    ```markdown
    ---
    name: example
    description: Surveys the code base. Use when the user asks how it is laid out.
    agent: Explore
    ---
    ```

    ## Better

    ```markdown
    ---
    name: example
    description: Surveys the code base. Use when the user asks how it is laid out.
    context: fork
    agent: Explore
    ---
    ```
    """

    slug = "skill-field-value"
    default = True
    kinds = (
        Kind("wrong-value", "The value has the wrong type, or is not one of the choices."),
        Kind("agent-without-fork", "`agent` is set, and `context: fork` is not."),
        Kind("uninvocable", "Neither the model nor the user may invoke the skill."),
    )

    @if_loaded
    def check_skill(self, skill: Skill) -> Verdicts:
        known = known_keys(skill) - (set() if may_meet_the_spec(skill) else _UNUSED_BY_HOSTS)
        for key, field in skill.front_matter.fields.items():
            if key not in known or field.value is None:
                continue
            if wanted := _wanted(field, strict="spec" in skill.hosts):
                is_nested = field.style in ("list", "map")
                found = f"a {field.style}" if is_nested else f"`{field.span.brief(40)}`"
                yield Fail(
                    field.key_span if is_nested else field.span.first_line(),
                    f"`{key}` is {found}, but must be {wanted}",
                    f"Make it {wanted}, or remove the field",
                    kind="wrong-value",
                )
            elif key == "agent" and _lacks_fork(skill):
                yield Fail(
                    field.key_span,
                    "`agent` has no effect without `context: fork`",
                    "Add `context: fork` to run the skill in that subagent, or remove `agent`",
                    kind="agent-without-fork",
                )
            elif key == "user-invocable" and _is_uninvocable(skill):
                yield Fail(
                    field.key_span,
                    "Nobody can invoke this skill: it is hidden from the user and from the model",
                    "Remove `user-invocable: false` or `disable-model-invocation: true`",
                    kind="uninvocable",
                )


def _lacks_fork(skill: Skill) -> bool:
    """`general-purpose` is the default, so naming it asks for nothing."""
    is_chosen = skill.front_matter.text("agent") not in ("", "general-purpose")
    return is_chosen and skill.front_matter.text("context") != "fork"


def _is_uninvocable(skill: Skill) -> bool:
    is_hidden = skill.front_matter.switch("user-invocable") is False
    return is_hidden and bool(skill.why_not_chosen("claude-code"))


def _wanted(field: Field, strict: bool) -> str:
    """What the value should have been; empty if it is fine."""
    key, value = field.key, field.value
    if key in _SWITCHES and field.text.lower() not in _BOOLEANS:
        return "`true` or `false`"
    if key in _CHOICES and value not in _CHOICES[key]:
        return " or ".join(f"`{choice}`" for choice in _CHOICES[key])
    if key in _TEXTS and not isinstance(value, str):
        return "a string"
    if key == "compatibility" and len(value) > _MAX_COMPATIBILITY:
        return f"at most {_MAX_COMPATIBILITY} characters long"
    if key == "allowed-tools" and strict and not isinstance(value, str):
        return "one string, with spaces between the tools"
    if key in _LISTS and not _are_strings(value if isinstance(value, list) else [value]):
        return "a string or a list of strings"
    if key in _MAPS and not isinstance(value, dict):
        return "a map of keys to values"
    if key == "metadata" and strict and not _are_strings(list(value.values())):
        return "one whose values are all strings"
    return ""


def _are_strings(values: list[object]) -> bool:
    return all(isinstance(value, str) for value in values)
