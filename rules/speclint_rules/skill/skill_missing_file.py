from speclint import NotApplicable, Rule, Skill, Verdicts
from speclint_rules.skill._shared.missing_files import CRITERIA, KINDS, missing_files


class SkillMissingFile(Rule):
    """The skill tells the agent to read or run a file that was never shipped.

    ## What it does

    Looks at the paths in prose and in commands that point into the skill or its plugin. A path
    that leads nowhere is a finding if more than the words around it shows that it was meant to:

    | The path starts with | It is a finding if |
    |---|---|
    | `${CLAUDE_SKILL_DIR}`, `${CLAUDE_PLUGIN_ROOT}` | It is a page or a script, or lies elsewhere |
    | `{baseDir}` or the like | It is a page or a script, and no other folder has it |
    | `references/` | It is a page |
    | Another folder of the skill | It is run or listed, as that folder's real files are |
    | `scripts/` | The text names real scripts too, or has no other code, or it looks renamed |

    Otherwise the rule asks. So it does if git ignores the path, if the name is a stand-in such as
    `foo.py`, if one of the skill's scripts names the file, and in a skill that is a template or an
    example or shows how to write one. It asks if a command tests for the path, as `[ -f` does, and
    if the file lies outside any skill and a script above the skill copies it or its folder, as an
    installer does. For a path without one of the two variables it also asks if the text names a
    skill that may own the file, or sets the path's variable itself.

    A path that a command in the skill writes to passes. So does one without a variable that is
    found from a folder above the skill. Links are left to `skill-broken-link`.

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
    kinds = KINDS
    criteria = CRITERIA

    def check_skill(self, skill: Skill) -> Verdicts:
        if not skill.placement.has_its_files:
            return [NotApplicable(skill.placement.reason)]
        return missing_files(skill)
