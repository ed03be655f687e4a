"""A test spec: cases that say how a skill should behave."""

import re
from collections.abc import Sequence

from speclint.model.pages import Block, Section
from speclint.model.skill_tests import SpecCase
from speclint.model.source import Source, Span
from speclint.skills.blocks import read_page
from speclint.skills.front_matter import body_start

_CASE = re.compile(r"(?:Test )?Case\s+(\d+[a-z]?)\b[\s:.—–-]*(.*)", re.IGNORECASE)
_LABEL = re.compile(r"^\s*\*\*([^*\n]{1,80}?)(?::\*\*|\*\*:)", re.MULTILINE)
_CHECKBOX = re.compile(r"[-*+.)]\s+\[[ xX]\]\s*$")
# A label's field goes by a word in it, as in `Fixture (lean mode)`.
_FIELDS = {"fixture": "fixture", "scenario": "fixture", "input": "input", "expected": "expected"}


def read_cases(source: Source) -> list[SpecCase]:
    """Raises UnreadableError."""
    page = read_page(source, body_start(source))
    cases: list[SpecCase] = []
    for level in (3, 2, 4):
        for section in page.sections(level):
            if heading := _CASE.match(section.title):
                blocks = [block for block in page.blocks if section.span.contains(block.span)]
                cases.append(_case(heading[1], heading[2], section, blocks[1:]))
        if cases:
            break
    return cases


def read_protocol(source: Source) -> list[str]:
    """The checkboxes in the sections on protocol, outside any case. Raises UnreadableError."""
    page = read_page(source, body_start(source))
    sections = [section for level in (2, 3) for section in page.sections(level)]
    spans = [section.span for section in sections if "protocol" in section.title.lower()]
    cases = [case.span for case in read_cases(source)]
    return [
        _one_line(block.span.text)
        for block in page.blocks
        if _is_checkbox(block)
        and any(span.contains(block.span) for span in spans)
        and not any(case.contains(block.span) for case in cases)
    ]


def _is_checkbox(block: Block) -> bool:
    return block.kind == "text" and bool(_CHECKBOX.search(_before(block.span)))


def _case(number: str, title: str, section: Section, blocks: Sequence[Block]) -> SpecCase:
    fields: dict[str, list[str]] = {field: [] for field in (*_FIELDS.values(), "other")}
    checkboxes, field = [], "other"
    for block in blocks:
        if block.kind == "heading":
            field = _field(block.span.text)
        elif block.kind == "code":
            fields[field].append(_one_line(re.sub(r"(?m)^\s*(?:```|~~~).*", "", block.span.text)))
        elif _is_checkbox(block):
            checkboxes.append(_one_line(block.span.text))
        elif block.kind != "html":
            # A label that opens a list item is part of the item.
            text, is_item = block.span.text, bool(_before(block.span).strip())
            first, *labelled = _LABEL.split(text)
            if is_item and not first and _field(labelled[0]) == "other":
                first, labelled = f"{labelled[0]}: {labelled[1]}", labelled[2:]
            fields[field].append(_one_line(first))
            for label, words in zip(labelled[::2], labelled[1::2], strict=True):
                field = _field(label)
                fields[field].append(_one_line(words))
    fixture, given, expected = (
        [*filter(None, fields[key])] for key in ("fixture", "input", "expected")
    )
    return SpecCase(number, title, section.span, fixture, given, expected, checkboxes or expected)


def _field(label: str) -> str:
    return next((field for word, field in _FIELDS.items() if word in label.lower()), "other")


def _before(span: Span) -> str:
    return Span(span.source, span.source.line_starts[span.line - 1], span.start_byte).text


def _one_line(text: str) -> str:
    return " ".join(text.split())
