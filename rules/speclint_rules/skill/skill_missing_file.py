import re
from collections import defaultdict

from speclint import (
    Criteria,
    Fail,
    Mention,
    NotApplicable,
    Pass,
    Related,
    Rule,
    Sample,
    Skill,
    Unsure,
    Verdict,
    Verdicts,
)
from speclint_rules.skill._ownership import SKILL_FOLDERS, Bundle
from speclint_rules.skill._wording import role_of

# Projects have these too, so there a path may well be the user's.
_SHARED_FOLDERS = ("scripts", "assets", "templates", "resources", "examples")
_STAND_IN = re.compile(
    r"(?:^|/)(?:(?:foo|bar|baz|x+|name|file|filename|script|something|topic)\.|(?:my|your|some)[-_])"
    r"|[-_]name\.|[a-z_-]N\.|path/to|\.\.\.|XXX|NNN|YYYY"
)


class SkillMissingFile(Rule):
    """The skill tells the agent to read or run a file that was never shipped.

    ## What it does

    Looks at the paths in backticks and in commands that point into the skill: they start with
    `{baseDir}`, `${CLAUDE_SKILL_DIR}` or `${CLAUDE_PLUGIN_ROOT}`, with a folder that the skill has,
    or with `scripts/`, `references/`, `assets/`, `templates/`, `resources/` or `examples/`. It
    reports one that the text says to read or run, or lists among the skill's files, if the file is
    not in the skill, its plugin or the repository.

    A path passes if the words around it make it an output, an example, optional or the user's own.
    Where they leave that open, the rule asks. So it does if the text names another owner or speaks
    to maintainers, if the command follows a `cd` elsewhere, and if the file may be written, built
    or copied into place or is said to be planned. It only asks in a template skill, or one under
    `examples/`.

    Projects have `scripts/` and the like too. Outside `references/`, a path with no prefix is
    reported only if the skill ships other files of that folder, or nothing in the text points to
    another tree of files. If the skill works in a checkout, or the command stands among a project's
    own, the rule asks. Links are left to `skill-broken-link`.

    ## Why it matters

    The agent looks for the file, fails, and makes up what it would have held. The skill seems to
    work, without the script or the reference that was its point.

    ## Example

    ```markdown
    Read `references/tariffs.md` before you quote a price.
    ```

    ## Better

    ```markdown
    Read `references/tariffs.md` before you quote a price.
    ```

    ```markdown title="example/references/tariffs.md"
    # Tariffs
    ```
    """

    slug = "skill-missing-file"
    default = True
    criteria = Criteria(
        version=1,
        text=(
            "The skill names a path, and no such file comes with it. Answer fail if the text "
            "presents the file as part of the skill, for the agent to read or run. Answer pass if "
            "the file is one that the agent or a tool creates, belongs to the user's project, to "
            "another skill or to other software, is optional, or only illustrates a point."
        ),
        samples=(
            Sample(
                "fail",
                "quote/SKILL.md",
                "# Quote\n\nOur table `references/rates.md` has every price.\n",
            ),
            Sample(
                "pass",
                "audit/SKILL.md",
                "# Audit a site\n\nMany sites ship a huge `assets/hero.png`, which slows them.\n",
            ),
        ),
    )

    def check_skill(self, skill: Skill) -> Verdicts:
        if skill.placement.kind == "test data":
            yield NotApplicable(skill.placement.reason)
            return
        bundle = Bundle(skill)
        places: dict[str, list[Mention]] = defaultdict(list)
        for mention in skill.mentions:
            folder, slash, _ = mention.path.partition("/")
            is_inside = slash and folder in (*SKILL_FOLDERS, *_SHARED_FOLDERS, *bundle.folders)
            if (mention.base or is_inside) and mention.path not in bundle.files:
                places[mention.path].append(mention)
        for path, mentions in places.items():
            if not _STAND_IN.search(path) and (verdict := _weigh(bundle, mentions)):
                yield verdict


def _weigh(bundle: Bundle, mentions: list[Mention]) -> Verdict | None:
    roles = [role_of(mention) for mention in mentions]
    path = mentions[0].path
    if excuse := next((role for role in roles if role in ("made", "theirs", "optional")), None):
        return Pass(f"`{path}` is {excuse}", near_miss=True)
    role = next((role for role in ("needed", "listed", "unclear") if role in roles), None)
    if role is None or (role == "unclear" and "example" in roles):
        return None
    mention = mentions[roles.index(role)]
    if not bundle.skill.lacks(mention):
        return None
    others = [other for other in mentions if other is not mention]
    fault = Fail(
        mention.span,
        f"The skill refers the agent to `{path}`, which is not in the skill or the repository",
        "Add the file, correct the path, or remove the instruction",
        related=[Related(other.span, "also named here") for other in others[:3]],
    )
    if role != "unclear" and bundle.should_hold(mention, roles):
        return fault
    return Unsure(f"Does the skill work without shipping `{path}`?", fault, subject=path)
