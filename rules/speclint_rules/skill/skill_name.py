import re
from unicodedata import normalize

from speclint import Fail, NotApplicable, Pass, Rule, Skill, Verdicts
from speclint_rules.skill._loading import if_loaded

_MAX_LENGTH = 64
_ON_SHOW = frozenset({"examples", "static", "website"})
_PLUGIN = re.compile(r"(?:^|/)plugins/([^/]+)/skills/")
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
    On the same terms it may differ from the folder by a prefix that a sibling has too, by starting
    with its plugin's name, or in a skill below `examples/`, `static/` or `website/`. So may that of
    a plugin's skill whose text gives `/name` as its command.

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
                )
            return
        name = normalize("NFKC", field.text.strip())
        span = (field.span if field.span.text else field.key_span).first_line()
        is_named_later = skill.is_top_folder or skill.placement.kind == "build output"
        if skill.placement.kind == "template" or _PLACEHOLDER.fullmatch(span.text.strip("\"'")):
            yield NotApplicable("the name is a template's placeholder")
        elif field.style in ("list", "map"):
            yield Fail(span, f"The name is a {field.style}, not text", remedy)
        elif fault := _fault_in(name):
            yield Fail(span, f"The name {fault}", remedy)
        elif name != folder and not is_named_later:
            if reason := _why_it_may_differ(skill, name, folder):
                yield Pass(reason, near_miss=True)
                return
            yield Fail(
                span,
                f"The name `{name}` differs from the skill's folder, `{folder}`",
                f"Rename the folder to `{name}`"
                if _fault_in(folder)
                else f"{remedy}, or rename the folder",
            )


def _why_it_may_differ(skill: Skill, name: str, folder: str) -> str:
    """Hosts load such a skill, so a deliberate difference is a fault only by the specification."""
    if "spec" in skill.hosts:
        return ""
    if not _ON_SHOW.isdisjoint(skill.folder.split("/")[:-1]):
        return "it is on show, and not installed"
    plugin = _PLUGIN.search(skill.folder)
    if plugin and f"{name}-".startswith(f"{plugin[1]}-"):
        return "it is named for its plugin"
    command = rf"(?<![\w./-])/(?:[\w-]+:)?{re.escape(name)}(?![\w/-])"
    if re.search(command, skill.body.span.text) and skill.is_in_plugin:
        return "in a plugin the name sets the command, and its text gives that command"
    prefix = name.removesuffix(folder)
    if prefix == name or not prefix.endswith("-"):
        return ""
    alike = (one for one in skill.siblings if one.name == prefix + one.source.path.split("/")[-2])
    return f"the collection puts `{prefix}` before its names" if any(alike) else ""


def _fault_in(name: str) -> str:
    if not name:
        return "is empty"
    if len(name) > _MAX_LENGTH:
        return f"is {len(name)} characters long; the limit is {_MAX_LENGTH}"
    if name != name.lower() or not all(one.isalnum() or one == "-" for one in name):
        return f"`{name}` may hold only lower-case letters, digits and hyphens"
    if re.search("^-|--|-$", name):
        return f"`{name}` has a hyphen at one end, or two in a row"
    return ""
