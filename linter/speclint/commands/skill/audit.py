"""Which skills and agents have a test spec, and when each was last tested."""

from collections.abc import Sequence
from typing import NamedTuple

from speclint.commands.skill import evidence
from speclint.commands.skill.framework import Framework
from speclint.commands.skill.results import Subject
from speclint.commands.skill.studio import Studio
from speclint.skills.studio.catalog import Entry

MAX_GAPS = 5
_URGENT = ("critical", "high")


class Row(NamedTuple):
    entry: Entry  # with the newer results of evidence files
    has_spec: bool
    in_catalog: bool = True
    path: str = ""  # empty for an agent


class Coverage(NamedTuple):
    catalog: str  # as shown to the user; empty if there is none
    skills: Sequence[Row]
    agents: Sequence[Row]
    warnings: Sequence[str]

    @property
    def gaps(self) -> list[Row]:
        """The critical skills with no spec file, then the high priority ones."""
        lacking = [row for row in self.skills if not row.has_spec]
        ranked = [row for rank in _URGENT for row in lacking if row.entry.priority.lower() == rank]
        return ranked[:MAX_GAPS]

    def never(self, mode: str) -> int:
        return sum(not getattr(row.entry, f"last_{mode}") for row in self.skills)


def coverage(studio: Studio, skills: Sequence[Subject], framework: Framework | None) -> Coverage:
    """Skills come in the catalog's order, and those that it lacks after them."""
    warnings: list[str] = []
    view, base = (framework.view, framework.base) if framework else (studio.view, "")
    records = list(evidence.read(view, base, warnings))
    listed = list(framework.catalog.skills) if framework else []
    found = [(framework.entry(skill) if framework else None, skill) for skill in skills]
    found.sort(key=lambda pair: listed.index(pair[0]) if pair[0] else len(listed))
    rows = []
    for entry, skill in found:
        known = entry or Entry(skill.name)
        own = [record for record in records if record.skill in (skill.name, known.name)]
        has_spec = _has_spec(known, "skills", framework)
        rows.append(Row(_updated(known, own), has_spec, entry is not None, skill.path))
    if framework is None:
        return Coverage("", rows, (), warnings)
    matched = {entry for entry, _ in found}
    if absent := [entry.name for entry in listed if entry not in matched]:
        warnings.append(f"the catalog lists skills that were not found here: {', '.join(absent)}")
    agents = [Row(one, _has_spec(one, "agents", framework)) for one in framework.catalog.agents]
    return Coverage(framework.shown(framework.catalog_path), rows, agents, warnings)


def percentage(rows: Sequence[Row]) -> int:
    """It reaches 100 only when nothing is missing."""
    written = sum(row.has_spec for row in rows)
    share = round(100 * written / len(rows)) if rows else 0
    return share if written == len(rows) else min(share, 99)


def _has_spec(entry: Entry, group: str, framework: Framework | None) -> bool:
    if framework is None:
        return False
    if entry.spec:
        return framework.view.kind(framework.spec_path(entry)) == "file"
    return bool(framework.spec_by_name(entry.name, group))


def _updated(entry: Entry, records: Sequence[evidence.Record]) -> Entry:
    fields = entry._asdict()
    for record in records:
        if record.date >= fields[f"last_{record.mode}"][:10]:
            fields[f"last_{record.mode}"] = record.date
            fields[f"last_{record.mode}_result"] = record.result
    return Entry(**fields)
