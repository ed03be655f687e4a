from speclint import Fail, Kind, NotApplicable, Rule, Skill, Verdicts
from speclint_rules.skill._shared.loading import if_loaded
from speclint_rules.skill._shared.quoting import comment_after

_SPEC_LIMIT = 1024
_LISTING_LIMIT = 1536
_REMEDY = "Say what the skill does and when to use it, in `description:`"


class SkillDescription(Rule):
    """A description that is missing, blank or too long.

    ## What it does

    Reports a skill with no `description`, a blank one, one that YAML reads as a list or a map, and
    one past the limit of one of its [hosts](../skills.md#hosts). If none is known, all apply.

    | Host | Limit |
    |---|---|
    | `spec` | 1,024 characters |
    | `claude-code` | 1,536 characters, together with `when_to_use` |
    | `codex` | 1,024 characters |

    ## Why it matters

    The description is all that an agent knows of a skill until it loads it. Without one, Codex
    drops the skill and Claude Code shows its first line instead. Past the limit, an upload is
    rejected or the end of the text is cut off.

    ## Example

    ```markdown
    ---
    name: example
    ---
    ```

    ## Better

    ```markdown
    ---
    name: example
    description: Sorts the inbox. Use when the user asks to tidy their mail.
    ---
    ```
    """

    slug = "skill-description"
    default = True
    kinds = (
        Kind("missing", "There is no description, or it is blank or not text."),
        Kind("too-long", "A host cuts or rejects it."),
    )

    @if_loaded
    def check_skill(self, skill: Skill) -> Verdicts:
        front_matter = skill.front_matter
        field = front_matter.fields.get("description")
        if front_matter.flaw:
            yield NotApplicable("the front matter cannot be read")
        elif field is None:
            yield Fail(
                skill.header,
                "The skill has no `description`, so an agent cannot tell when to use it",
                _REMEDY,
                kind="missing",
            )
        elif field.style in ("list", "map"):
            yield Fail(
                field.key_span,
                f"YAML reads the description as a {field.style}, not as text",
                "Put it in quotes, or start it with `>-` and indent it on the lines below",
                kind="missing",
            )
        elif not skill.description:
            cut = comment_after(field)
            remedy = "Put the text in quotes: `#` starts a comment" if cut else _REMEDY
            yield Fail(field.key_span, "The description is blank", remedy, kind="missing")
        elif excess := _excess(skill):
            yield Fail(
                field.key_span,
                excess,
                "Shorten it, and move the detail into the body",
                kind="too-long",
            )


def _excess(skill: Skill) -> str:
    hosts = skill.loaded_by or ("spec", "claude-code")
    length = len(skill.description)
    if "codex" in hosts and length > _SPEC_LIMIT:
        return f"The description is {length} characters long; Codex cuts it at {_SPEC_LIMIT}"
    if "spec" in hosts and length > _SPEC_LIMIT:
        return (
            f"The description is {length} characters long; the specification allows {_SPEC_LIMIT}"
        )
    occasion = skill.front_matter.text("when_to_use")
    length += len(occasion)
    if "claude-code" in hosts and length > _LISTING_LIMIT:
        subject = "The description with `when_to_use`" if occasion else "The description"
        return f"{subject} is {length} characters long; Claude Code cuts it at {_LISTING_LIMIT}"
    return ""
