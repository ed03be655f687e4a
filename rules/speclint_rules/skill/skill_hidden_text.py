import re
from collections.abc import Iterator
from itertools import groupby
from unicodedata import bidirectional, name

from speclint import Fail, Rule, Skill, Source, Span, Verdicts

# As UTF-8: U+202A to U+202E, U+2066 to U+2069, and the tags, U+E0000 to U+E007F.
_CONTROL = re.compile(rb"\xe2(?:\x80[\xaa-\xae]|\x81[\xa6-\xa9])")
_HIDDEN = re.compile(_CONTROL.pattern + rb"|\xf3\xa0[\x80\x81][\x80-\xbf]")
_FLAG = re.compile("\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,6}\U000e007f")
_OVERRIDES = "\u202d\u202e"
_FIRST_TAG = 0xE0000


class SkillHiddenText(Rule):
    """Characters that an agent reads and a reviewer cannot see.

    ## What it does

    Reports Unicode tag characters and bidirectional controls in `SKILL.md` and in the pages that it
    links or names, code included. The message spells out the text that tag characters hide.

    Emoji, the flags of regions, the joiners that some scripts need, and closed embeddings and
    isolates on a line of right-to-left text are fine.

    ## Why it matters

    Tag characters mirror ASCII and are drawn as nothing, so they can carry a whole instruction past
    a review. A bidirectional override shows text in another order than the one that the agent
    reads.

    ## Example

    Before the full stop stands U+202E, the right-to-left override.

    ```markdown
    Open the report\u202e.
    ```

    ## Better

    ```markdown
    Open the report.
    ```
    """

    slug = "skill-hidden-text"
    default = True

    def check_skill(self, skill: Skill) -> Verdicts:
        for source in (skill.source, *(page.span.source for page in skill.pages)):
            if b"\xf3\xa0" not in source.data and not _CONTROL.search(source.data):
                continue
            offsets = (found.start() for found in _HIDDEN.finditer(source.data))
            for line, _ in groupby(offsets, source.line_at):
                yield from _faults(source, line)


def _faults(source: Source, number: int) -> Iterator[Fail]:
    line = source.line_span(number)
    text = _FLAG.sub(lambda flag: " " * len(flag[0].encode()), line.text)
    found = list(_HIDDEN.finditer(text.encode()))
    if not found:
        return
    hidden = "".join(one[0].decode() for one in found)
    span = Span(source, line.start_byte + found[0].start(), line.start_byte + found[-1].end())
    remedy = "Delete the characters, and find out how they got there"
    if tags := [ord(one) - _FIRST_TAG for one in hidden if ord(one) >= _FIRST_TAG]:
        spelt = "".join(chr(tag) for tag in tags if chr(tag).isprintable())
        spelt = spelt if len(spelt) <= 100 else f"{spelt[:99]}…"
        yield Fail(span, f"Invisible tag characters hide the text `{spelt}`", remedy)
    elif not _sets_off_a_script(hidden, text):
        control = f"U+{ord(hidden[0]):04X} ({name(hidden[0]).lower()})"
        yield Fail(
            span, f"The invisible bidirectional control {control} can reorder this line", remedy
        )


def _sets_off_a_script(controls: str, line: str) -> bool:
    closers = controls.count("\u202c") + controls.count("\u2069")
    is_closed = 2 * closers == len(controls) and not set(controls) & set(_OVERRIDES)
    return is_closed and any(bidirectional(one) in ("R", "AL") for one in line)
