import posixpath
import re
from collections.abc import Iterator, Sequence

from speclint import BundledPage, Edit, Fail, Fix, Link, NotApplicable, Rule, Skill, Verdicts
from speclint_rules.skill._elsewhere import is_a_model

# `llms.txt` and its kin are copies of a web site, with the site's links.
_TEMPLATE = re.compile(r"(?i)template|skeleton|(?:^|/)(?:(?:assets|examples?|samples?)/|llms\b)")
_QUOTES_PROJECTS = re.compile(r"(?i)(?:example|sample|.readme|readme.(?!md))[^/]*$")
_PROJECT_FILE = re.compile(
    r"(?:\./)?(?:docs/|\.github/|LICEN[CS]E|CONTRIBUTING|CHANGELOG|CODE_OF_CONDUCT|SECURITY\.md)"
)
_WRITES_TO = re.compile(
    r"(?i)\b(?:(?:save|write|store|output|append|export)\b[^.,;\[]{0,60} (?:to|as|into)"
    r"|create|generate):? \[[^\]]*\]\($"
)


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

    Nor is a link in a sample that an inner fence ends too soon. A missing file passes if the text
    says to write it or one beside it, if a bundled page links a project's own (`LICENSE`, `docs/`),
    and in a template skill or one under `examples/`.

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

    def check_skill(self, skill: Skill) -> Verdicts:
        if skill.placement.kind == "test data":
            yield NotApplicable(skill.placement.reason)
            return
        for page in (None, *(page for page in skill.pages if not _is_template(page, skill))):
            links = _meant_to_resolve(skill.broken_links(page), page)
            yield from (
                _fault(one) for one in links if one.status != "missing" or not is_a_model(skill)
            )


def _is_template(page: BundledPage, skill: Skill) -> bool:
    return bool(_TEMPLATE.search(page.path.removeprefix(skill.folder)))


def _meant_to_resolve(links: Sequence[Link], page: BundledPage | None) -> Iterator[Link]:
    """Without the links to what the agent writes, and to the files of the project it works on."""
    outputs = {posixpath.dirname(link.path) for link in links if _is_written(link)}
    for link in links:
        is_output = posixpath.dirname(link.path) in outputs
        if link.status != "missing" or not (is_output or (page and _is_quoted(link, page))):
            yield link


def _is_written(link: Link) -> bool:
    source, start, _ = link.span
    before = source.data[max(0, start - 300) : start].rpartition(b"\n")[2]
    return link.status == "missing" and bool(_WRITES_TO.search(before.decode(errors="ignore")))


def _is_quoted(link: Link, page: BundledPage) -> bool:
    if page.path.endswith("README.md"):
        return False
    return bool(_QUOTES_PROJECTS.search(page.path) or _PROJECT_FILE.match(link.span.text))


def _fault(link: Link) -> Fail:
    subject = f"The {'image' if link.is_image else 'link'} `{link.span.brief(100)}`"
    guess = f"Did you mean `{link.better}`?" if link.better else ""
    if link.status == "wrong case":
        return Fail(
            link.span,
            f"{subject} differs in letter case from `{link.better}`",
            f"Write `{link.better}`",
            fix=Fix("Correct the letter case", [Edit(link.span, link.better)], safe=True),
        )
    if link.status == "no anchor":
        page = "this page" if link.path == link.span.path else f"`{link.path.rpartition('/')[2]}`"
        remedy = guess or "Point it at a heading that exists, or add the heading"
        return Fail(link.span, f"{subject} leads to no heading in {page}", remedy)
    remedy = guess or f"Add `{link.path}`, or correct or remove the link"
    return Fail(link.span, f"{subject} leads to a file that does not exist", remedy)
