import re
from unicodedata import normalize

from speclint import Fail, Kind, NotApplicable, Rule, Skill, Verdicts
from speclint_rules.skill._shared.loading import if_loaded
from speclint_rules.skill._shared.witnesses import is_a_model

_MAX_LENGTH = 64
_PLACEHOLDER = re.compile(r"\{\{.*\}\}|\$\{.*\}|<[\w -]+>|(?:your-)?skill-name|your-skill")


class SkillName(Rule):
    """A name that breaks the Agent Skills specification.

    ## What it does

    Reports a `name` that is empty or over 64 characters, holds anything but lower-case letters,
    digits and single hyphens between them, or differs from the skill's folder. Letters of any
    script are fine.

    A skill at the top of its repository may have any folder, since a clone chooses that. So may
    build output. A template's name, or a placeholder such as `{{name}}`, is left alone. The name
    may be left out, unless `[skills] hosts` holds `spec`: Claude Code and Codex then supply one.

    Where the skill's [hosts](../skills.md#hosts) are known and take the name as it is, the finding
    has the kind `variant`, which is off by default.

    ## Why it matters

    Validators and uploads reject such a name. Among the hosts that load it, some call the skill by
    its folder and some by its name, so the command that the docs give works in only some of them.

    ## Example

    ```markdown title="sort-mail/SKILL.md"
    ---
    name: Sort Mail
    description: Sorts the inbox. Use when the user asks to tidy their mail.
    ---
    ```

    ## Better

    ```markdown title="sort-mail/SKILL.md"
    ---
    name: sort-mail
    description: Sorts the inbox. Use when the user asks to tidy their mail.
    ---
    ```
    """

    slug = "skill-name"
    default = True
    kinds = (
        Kind(
            "invalid", "The name is absent where it is required, or has a wrong length or alphabet."
        ),
        Kind("differs", "The name is not the folder's."),
        Kind(
            "variant",
            "The skill's own hosts take the name, or it differs from the folder only in part.",
            default=False,
        ),
    )

    @if_loaded
    def check_skill(self, skill: Skill) -> Verdicts:
        if skill.front_matter.flaw:
            yield NotApplicable("the front matter cannot be read")
            return
        folder = normalize("NFKC", skill.folder_name)
        field = skill.front_matter.fields.get("name")
        remedy = f"Write `name: {folder}`"
        if _fault_in(folder) or skill.is_top_folder:
            remedy = (
                "Name the skill and its folder alike, in lower-case letters, digits and hyphens"
            )
        if field is None:
            if "spec" in skill.hosts:
                yield Fail(
                    skill.header,
                    "The skill has no `name`, which the specification requires",
                    remedy,
                    kind="invalid",
                )
            return
        name = normalize("NFKC", field.text.strip())
        span = (field.span if field.span.text else field.key_span).first_line()
        is_named_later = skill.is_top_folder or skill.placement.kind == "build output"
        if skill.placement.kind == "template" or _PLACEHOLDER.fullmatch(span.text.strip("\"'")):
            yield NotApplicable("the name is a template's placeholder")
        elif field.style in ("list", "map"):
            yield Fail(span, f"The name is a {field.style}, not text", remedy, kind="invalid")
        elif fault := _fault_in(name):
            # Claude Code takes any name, and uses the folder's if it must.
            is_variant = skill.loaded_by == {"claude-code"}
            yield Fail(
                span, f"The name {fault}", remedy, kind="variant" if is_variant else "invalid"
            )
        elif name != folder and not is_named_later:
            # Hosts load it, and collections add or drop a prefix on purpose.
            is_variant = "spec" not in skill.hosts and bool(
                skill.loaded_by or _words(name) & _words(folder) or is_a_model(skill)
            )
            yield Fail(
                span,
                f"The name `{name}` differs from the skill's folder, `{folder}`",
                f"Rename the folder to `{name}`"
                if _fault_in(folder)
                else f"{remedy}, or rename the folder",
                kind="variant" if is_variant else "differs",
            )


def _words(name: str) -> set[str]:
    return set(re.split(r"[-_ ]", name.lower()))


def _fault_in(name: str) -> str:
    if not name:
        return "is empty"
    if len(name) > _MAX_LENGTH:
        return f"is {len(name)} characters long; the limit is {_MAX_LENGTH}"
    if name != name.lower() or not all(
        character.isalnum() or character == "-" for character in name
    ):
        return f"`{name}` may hold only lower-case letters, digits and hyphens"
    if re.search("^-|--|-$", name):
        return f"`{name}` has a hyphen at one end, or two in a row"
    return ""
