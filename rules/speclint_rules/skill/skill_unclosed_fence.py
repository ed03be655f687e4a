from speclint import (
    Fail,
    Fence,
    Kind,
    Page,
    Related,
    Rule,
    Skill,
    Span,
    Verdicts,
    fence_lines,
    fenced_samples,
)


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
    kinds = (
        Kind("never-closed", "A fence is opened and never closed."),
        Kind(
            "nested", "The fences pair up, but an inner one ends the outer too soon.", default=False
        ),
    )

    def check_skill(self, skill: Skill) -> Verdicts:
        if not skill.body.fences:
            return
        *earlier, last = skill.body.fences
        swallowed = last.content.text.strip()
        if last.closed or not swallowed or skill.source.data[last.content.end_byte :].strip():
            return
        pairs_up = all(sample.is_closed for sample in fenced_samples(skill.body.span))
        if pairs_up and _has_fence_in_html(skill.body):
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
            kind="nested" if pairs_up else "never-closed",
        )


def _has_fence_in_html(body: Page) -> bool:
    """To Markdown, a fence just below a tag is part of some HTML. An agent reads it as a fence."""
    return any(block.kind == "html" and any(fence_lines(block.span)) for block in body.blocks)


def _inner_opening(fence: Fence) -> Span | None:
    marks = fence.opening.text.removesuffix(fence.opening.text.lstrip("`~"))
    inner = (line for line in fence_lines(fence.content) if line.language and marks in line.marks)
    return next((line.span for line in inner), None)
