import re

from speclint import Fail, Fence, Page, Related, Rule, Skill, Span, Verdicts

_INNER_OPENING = re.compile(rb"^[ \t]*(?:`{3,}|~{3,})[ \t]*\w.*", re.MULTILINE)
_FENCE = re.compile(r"^[ \t]*+(`{3,}+(?=[^`\n]*$)|~{3,})(.*)", re.MULTILINE)


class SkillUnclosedFence(Rule):
    """A code fence that swallows the rest of the file.

    ## What it does

    Reports a code fence in `SKILL.md` that is never closed and has text after it. The usual cause
    is a sample that holds a fence of its own: the inner one closes the outer, and the line that was
    meant to close the outer opens a new block. The finding then points at that place too.
    Fences that pair up between tags such as `<usage>` are fine, though a renderer may miss one.

    ## Why it matters

    Every heading, link and instruction after the fence becomes part of a code sample. It is shown
    as one, no tool checks it, and an agent may take it for an example and not for an order.

    ## Example

    ````markdown
    Count the rows:

    ```sh
    wc -l orders.csv

    ## Report the count
    ````

    ## Better

    ````markdown
    Count the rows:

    ```sh
    wc -l orders.csv
    ```

    ## Report the count
    ````
    """

    slug = "skill-unclosed-fence"
    default = True

    def check_skill(self, skill: Skill) -> Verdicts:
        if not skill.body.fences:
            return
        *earlier, last = skill.body.fences
        swallowed = last.content.text.strip()
        if last.closed or not swallowed or skill.source.data[last.content.end_byte :].strip():
            return
        if _pairs_up(skill.body):
            return
        lines = swallowed.count("\n") + 1
        extent = "the last line" if lines == 1 else f"the last {lines} lines"
        nested = next(filter(None, map(_inner_opening, reversed(earlier))), None)
        remedy = "Close it with a line of as many backticks as open it"
        if nested:
            remedy = "Give the outer fence more backticks than the one inside it, or close this one"
        yield Fail(
            last.opening,
            f"This code fence is never closed, so it swallows {extent} of the skill",
            remedy,
            related=[Related(nested, "a fence within a fence: its end closes both")]
            if nested
            else [],
        )


def _pairs_up(body: Page) -> bool:
    """As an agent reads them. To Markdown, a fence just below a tag is part of some HTML."""
    if not any(one.kind == "html" and _FENCE.search(one.span.text) for one in body.blocks):
        return False
    opened = ""
    for marks, rest in _FENCE.findall(body.span.text):
        if not opened:
            opened = marks
        elif marks.startswith(opened) and not rest.strip():
            opened = ""
    return not opened


def _inner_opening(fence: Fence) -> Span | None:
    source, start, end = fence.content
    marks = re.split(r"[^`~]", fence.opening.text)[0].encode()
    inner = (
        found for found in _INNER_OPENING.finditer(source.data, start, end) if marks in found[0]
    )
    return next((Span(source, *found.span()) for found in inner), None)
