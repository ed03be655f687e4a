"""A test as a few hashes, so that a whole suite can be compared in little time and memory.

Every test gets one, so it is made from the text and the steps, without another walk of the tree.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from speclint import Source, Test

from ._steps import body_of, short_name
from ._twins import depends_on_its_name, implicit_context, local_names

_TOKEN = re.compile(
    r"""\s*+(?:(\.?\w++:?|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|[^#]|#\S)|#.*|\Z)"""
)
# A constant or a class, or any name at the margin, with the indented lines that follow.
_DEFINITION = re.compile(
    r"^(?:([ \t]+)(?:(?:class|module) ([A-Z]\w*)\b(?![(:])|([A-Z]\w*) =)"
    r"|(?:class |module |async def |def )?([A-Z]\w*\b(?![.:])|\w+(?= *[(:=])))"
    r".*(?:\n(?:(?(1)\1)[ \t\])}].*|$))*",
    re.MULTILINE,
)
_DOCSTRING = re.compile(r'(?:\A|(?<=:\n))\s*""".*?"""', re.DOTALL)
_LONGEST_TEXT = 600
_FEWEST_TOKENS = 16


class Sketch(NamedTuple):
    exact: str
    setting: str  # its hooks, helpers and parameters
    actions: str  # its body without its assertions
    checks: Sequence[str]
    outcomes: str  # what its assertions expect
    text: str


def sketch(test: Test) -> Sketch | None:
    checks = [check for check in test.assertions if check.in_body]
    if not checks:
        return None
    source, start, end = body_of(test)
    numbers = dict.fromkeys(local_names(test), "")
    everything: list[str] = []
    actions: list[str] = []
    asserted = []
    for piece, is_check in _pieces(source, start, end, [check.entry_span[1:] for check in checks]):
        tokens = _tokens(piece)
        if numbers:
            tokens = [_numbered(token, numbers) if token in numbers else token for token in tokens]
        everything += tokens
        if is_check:
            asserted.append(_hash(" ".join(tokens)))
        else:
            actions += tokens
    text = " ".join(everything)
    setting = _hash(repr((test.subject, _reached(test), test.metadata.get("parametrize"))))
    outside = _definitions(source.data)
    meanings = [outside[name] for name in everything if name in outside] if outside else ()
    groups = test.groups
    exact = (
        setting,
        text,
        meanings,
        _resolved(test),
        sorted(test.metadata.items()),
        [[value.span.text for value in one.values()] for one in test.parameter_sets],
        [span.text for group in groups for span in group.opaque],
        [group.span.location for group in groups if group.kind != "group"],
        implicit_context(test),
        depends_on_its_name(test) and (test.file.path, test.name),
    )
    expected = [
        (c.kind, c.negated, [(short_name(v), v.literal) for v in c.expected]) for c in checks
    ]
    return Sketch(
        exact=_hash(repr(exact)),
        setting=setting,
        actions=_hash(" ".join(actions)),
        checks=asserted,
        outcomes=_hash(repr(expected)),
        text=text[:_LONGEST_TEXT] if len(everything) >= _FEWEST_TOKENS else "",
    )


def _pieces(
    source: Source, start: int, end: int, checks: list[tuple[int, int]]
) -> Iterator[tuple[str, bool]]:
    """The body, cut at its assertions."""
    data = source.data
    for first, last in sorted(checks):
        if start <= first and last <= end:
            yield data[start:first].decode(errors="replace"), False
            yield data[first:last].decode(errors="replace"), True
            start = last
    yield data[start:end].decode(errors="replace"), False


def _tokens(code: str) -> list[str]:
    """Without comments and docstrings."""
    code = _DOCSTRING.sub("", code) if '"""' in code else code
    return list(filter(None, _TOKEN.findall(code)))


def _numbered(name: str, numbers: dict[str, str]) -> str:
    if not numbers[name]:
        numbers[name] = f"${sum(map(bool, numbers.values()))}"
    return numbers[name]


def _reached(test: Test) -> list[str]:
    frames = {frame.at.start_byte: frame for frame in test.trace.frames if frame.kind != "body"}
    source, start, end = test.span
    return [
        _code_hash(frame.source.data[first : frame.at.end_byte])
        for first, frame in frames.items()
        if frame.source is not source or not start <= first < end
    ]


def _resolved(test: Test) -> list[object]:
    """What the text may not show: where a name is imported from, a heredoc, or a branch's end."""
    found: list[object] = []
    for call in test.calls:
        context = call.context
        if context.frame.root.kind == "body":
            found += (call.name, call.receiver and call.receiver.name, len(context.guards))
            found += [one.literal or one.name for one in call.args]
            found += call.keywords
    for check in test.assertions:
        found += [one.literal or one.name for one in check.expected]
        found.append(check.actual and check.actual.name)
    return found


@lru_cache(maxsize=1)  # the tests of a file come one after another
def _definitions(data: bytes) -> dict[str, str]:
    """The names that a file defines for its tests, each with a hash of its definition."""
    found: dict[str, str] = {}
    for match in _DEFINITION.finditer(data.decode(errors="replace")):
        name = match[2] or match[3] or match[4]
        found[name] = _hash(found.get(name, "") + " ".join(_tokens(match[0])))
    return found


@lru_cache(maxsize=512)  # many tests share each hook
def _code_hash(code: bytes) -> str:
    return _hash(" ".join(_tokens(code.decode(errors="replace"))))


def _hash(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
