"""The ways in which a skill's text points at files."""

from typing import Literal, NamedTuple

from speclint.model.pages import Block
from speclint.model.source import Span

# `no anchor`: the page is there and the heading is not. `unchecked`: a placeholder, or a place
# that speclint cannot see.
LinkStatus = Literal["found", "missing", "no anchor", "wrong case", "unchecked"]


class Link(NamedTuple):
    """A relative link, image or anchor. Addresses with a scheme are left out."""

    span: Span  # of the destination, as it is written
    is_image: bool
    status: LinkStatus
    path: str = ""  # what it leads to, or would, from the project root
    better: str = ""  # the destination in the right case, or the likeliest one that exists

    @property
    def is_broken(self) -> bool:
        return self.status not in ("found", "unchecked")


class Mention(NamedTuple):
    """A path with a folder, written out in backticks, a command or plain words, and no link."""

    span: Span
    path: str  # without its prefix
    base: Literal["skill", "plugin", ""]  # what a prefix such as `{baseDir}/` makes it start from
    block: Block
    code: Span | None  # the code span or the line of code that holds it
    # By its place in a command or a page. A `sample` is any other path in a block of code.
    use: Literal["run", "written", "tested", "sample", "named"]


class Placeholder(NamedTuple):
    """Text that Claude Code acts on before the model sees it, or seems to but does not."""

    span: Span
    # A `position` is `$1` or `$ARGUMENTS[1]`; an `argument` is `$ARGUMENTS` or a declared name.
    kind: Literal["position", "argument", "variable", "unbraced variable", "escaped", "command"]
    name: str  # the index, the name or the command


class BundledPage(NamedTuple):
    """A Markdown file that the skill leads to."""

    span: Span  # all of it
    named_at: Span  # the link or mention that is the fewest hops from `SKILL.md`

    @property
    def path(self) -> str:
        return self.span.path
