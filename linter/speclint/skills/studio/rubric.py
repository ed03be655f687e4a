"""`quality-rubric.md`: the metrics of each category of skill."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from speclint.model.source import Source, Span
from speclint.skills.blocks import read_page
from speclint.skills.front_matter import body_start

_ROW = re.compile(r"\|?\s*\**([A-Z]+\d+)\**\s*[—–:-]\s*((?:\\\||[^|])+)\|(.*?)\|?")


class Metric(NamedTuple):
    id: str
    title: str
    criteria: str


class RubricCategory(NamedTuple):
    name: str
    metrics: Sequence[Metric]
    context: Sequence[Span]  # its whole section, whose notes may exempt skills, and any baseline
    misread_line: int = 0  # of a row among the metrics that is not one


class Rubric(NamedTuple):
    skills: dict[str, RubricCategory]
    agents: dict[str, RubricCategory]


def read_rubric(source: Source) -> Rubric:
    """Raises UnreadableError."""
    page = read_page(source, body_start(source))
    groups = page.sections(2)
    baselines = [group.span for group in groups if "baseline" in group.title.lower()]
    of_agents = [group.span for group in groups if group.title.lower().startswith("agent")]
    rubric = Rubric({}, {})
    for section in page.sections(3):
        quoted = re.search("`([^`]+)`", section.title)
        name = (quoted[1] if quoted else section.title).lower()
        rows = (b.span for b in page.blocks if b.kind == "row" and section.span.contains(b.span))
        read = {span.line: _ROW.fullmatch(span.text.strip()) for span in rows}
        metrics = [
            Metric(row[1], _cell(row[2]).rstrip("*"), _cell(row[3])) for row in read.values() if row
        ]
        odd = (n for n, row in read.items() if not row and (read.get(n - 1) or read.get(n + 1)))
        category = RubricCategory(name, metrics, [section.span, *baselines], next(odd, 0))
        is_agents = any(group.contains(section.span) for group in of_agents)
        categories = rubric.agents if is_agents else rubric.skills
        categories.setdefault(name, category)
    return rubric


def _cell(text: str) -> str:
    return text.replace("\\|", "|").strip()
