"""A `$1` that is no placeholder, and is replaced all the same."""

import re
from collections import defaultdict
from collections.abc import Iterator

from speclint import Fail, Instructions, Placeholder, Related, Unsure

_OTHER_AMOUNT = re.compile(r"\$\d(?:\d|[.,]\d|[kKMB]\b|[-\u2013]\$?\d)")
_RATE = re.compile(r"\$\d/\w+(?![\w/]|\.\w)")
_IN_QUOTED_PROGRAM = re.compile(r"\b(?:g?awk|perl|sed)\b[^'|]*+'[^']*+$")
_SCRIPT_OR_FUNCTION = re.compile(r"^[ \t]*+(?:#!/|(?:function )?\w++ ?\(\) ?\{)", re.MULTILINE)
_OWN_DOLLARS = {"sql", "nginx", "perl", "awk", "swift", "go", "rust", "python", "ruby", "php"}
_OWN_DOLLARS |= {"js", "javascript", "jsx", "ts", "typescript", "tsx", "java", "kotlin"}
_REACH = 2000  # bytes of its block, on each side


def replaced_by_mistake(document: Instructions) -> Iterator[Fail | Unsure]:
    """One verdict for the prices and one for the code, each at its first place."""
    declares = not document.front_matter.fields.keys().isdisjoint(("argument-hint", "arguments"))
    takes_arguments = declares or any(found.kind == "argument" for found in document.placeholders)
    groups: dict[tuple[bool, bool], list[Placeholder]] = defaultdict(list)
    for found in document.placeholders:
        if found.kind == "position" and len(found.span.text) == len("$1"):
            is_price, is_code = _witnesses(document, found, declares)
            if is_price or is_code or not (declares or document.role == "command"):
                block = document.body.block_at(found.span)
                in_code = is_code or (not is_price and block is not None and block.kind == "code")
                groups[in_code, is_price or is_code].append(found)
    for (in_code, has_witness), (first, *others) in groups.items():
        written = first.span.text
        fault = Fail(
            first.span,
            f"Claude Code replaces `{written}` in this {'code' if in_code else 'text'} with word "
            f"{int(first.name) + 1} of the arguments",
            f"Write `\\{written}`, or move the code into a file of its own"
            if in_code
            else f"Write `\\{written}`, or `{written}.00` for an amount",
            related=[Related(other.span, "also replaced") for other in others[:5]],
            kind="argument-in-code" if in_code else "argument-in-price",
        )
        if has_witness and takes_arguments:
            yield fault
        else:
            line = " ".join(document.source.line_span(first.span.line).text.split())[:200]
            yield Unsure(f"May an argument take the place of `{written}` in: {line}", fault, line)


def _witnesses(document: Instructions, found: Placeholder, declares: bool) -> tuple[bool, bool]:
    """Whether it stands among amounts, and whether it belongs to a program."""
    block = document.body.block_at(found.span)
    if block is None:
        return False, False
    span, (_, start, end) = found.span, block.span
    before = span._replace(
        start_byte=max(start, span.start_byte - _REACH), end_byte=span.start_byte
    ).text
    after = span._replace(end_byte=min(end, span.end_byte + _REACH)).text
    line_before, line_after = before.rpartition("\n")[2], after.partition("\n")[0]
    is_code = bool(
        _IN_QUOTED_PROGRAM.search(line_before)
        or (block.kind == "code" and _SCRIPT_OR_FUNCTION.search(before))
        or (block.language in _OWN_DOLLARS and not declares)
    )
    is_rate = not declares and block.kind != "code" and _RATE.match(after)
    return not is_code and bool(is_rate or _OTHER_AMOUNT.search(line_before + line_after)), is_code
