import re

from speclint import NotApplicable, Rule, Skill, Verdicts
from speclint_rules.skill._shared.broken_links import CRITERIA, KINDS, broken_links

# `llms.txt` and its kin are copies of a web site, with the site's links.
_TEMPLATE = re.compile(r"(?i)template|skeleton|example|sample|/assets/|/llms\b")


class SkillBrokenLink(Rule):
    """A relative link, image or anchor that leads nowhere.

    ## What it does

    Checks the links in `SKILL.md`, and in each page that it links or names. A link is reported if
    its file or heading does not exist, or exists only in another letter case.

    A link may start from its own page or from the skill's folder, and in a project's own skills
    (`.claude/skills/` and the like) from the project. `{baseDir}`, `${CLAUDE_SKILL_DIR}`,
    `${CLAUDE_PLUGIN_ROOT}` and `${CLAUDE_PROJECT_DIR}` resolve.

    These are not checked: web addresses, absolute paths, places above the project root, anything in
    code or a comment, placeholders such as `(url)` or `({name}.md)`, and the links in a template or
    example page, which are meant for the place that it is copied to.

    The rule asks about a link that may lead to the user's file or to an output:

    - into a folder that the skill does not have, or out of the skill to anything but a page;
    - to a file such as `LICENSE`, or to a path that git ignores;
    - to a bare file name, if one of the skill's commands has such a name too;
    - in a template or example skill, or in a page about `SKILL.md` files;
    - in a page that seems copied from elsewhere: it links three files or more, and none is there.

    It also asks where nothing shows that the agent loses by it:

    - about an image, and a link in a bundled `README.md`, which are for people;
    - if the file lies outside any skill, and a script above the skill copies it or its folder;
    - about a page's link into a folder that does not exist, unless the skill has such a file;
    - about a link to a neighbour that the repository has elsewhere, and may install beside it.

    The fix corrects the letter case.

    ## Why it matters

    The agent follows the link, finds nothing, and goes on without the instructions. A link in the
    wrong case works on the author's macOS or Windows disk, and fails on Linux.

    ## Example

    ```markdown
    Follow the [house rules](references/Rules.md).
    ```

    ```markdown title="example/references/rules.md"
    # House rules
    ```

    ## Better

    ```markdown
    Follow the [house rules](references/rules.md).
    ```

    ```markdown title="example/references/rules.md"
    # House rules
    ```
    """

    slug = "skill-broken-link"
    default = True
    kinds = KINDS
    criteria = CRITERIA

    def check_skill(self, skill: Skill) -> Verdicts:
        if not skill.placement.has_its_files:
            yield NotApplicable(skill.placement.reason)
            return
        yield from broken_links(skill, None)
        for page in skill.pages:
            if not _TEMPLATE.search("/" + page.path.removeprefix(skill.folder)):
                yield from broken_links(skill, page)
