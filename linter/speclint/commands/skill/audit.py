"""Which skills and agents have a test spec, and when each was last tested."""

from collections.abc import Sequence

from speclint.commands.skill import evidence
from speclint.commands.skill.framework import Framework
from speclint.commands.skill.studio import Studio
from speclint.fs import git
from speclint.model.skill_tests import CatalogEntry, CoverageRow, NamedSkill, SpecCoverage


def coverage(
    studio: Studio, skills: Sequence[NamedSkill], framework: Framework | None
) -> SpecCoverage:
    """Skills come in the catalog's order, and those that it lacks after them."""
    warnings: list[str] = []
    view, base = (framework.view, framework.base) if framework else (studio.view, "")
    records = list(evidence.read(view, base, warnings))
    listed = list(framework.catalog.skills) if framework else []
    found = [(framework.entry(skill) if framework else None, skill) for skill in skills]
    found.sort(key=lambda pair: listed.index(pair[0]) if pair[0] else len(listed))
    changed = git.dates_of_change(studio.root, [skill.path for skill in skills])
    rows = []
    for entry, skill in found:
        known = entry or CatalogEntry(skill.name)
        own = [record for record in records if record.skill in (skill.name, known.name)]
        has_spec = _has_spec(known, "skills", framework)
        row = CoverageRow(known, has_spec, entry is not None, skill.path)
        text = studio.view.optional_source(skill.path)
        digest = evidence.digest_of(text) if text else ""
        rows.append(_updated(row, own, digest, changed.get(skill.path, "")))
    if framework is None:
        return SpecCoverage("", rows, (), warnings)
    matched = {entry for entry, _ in found}
    if absent := [entry.name for entry in listed if entry not in matched]:
        warnings.append(f"the catalog lists skills that were not found here: {', '.join(absent)}")
    agents = [
        CoverageRow(agent, _has_spec(agent, "agents", framework))
        for agent in framework.catalog.agents
    ]
    return SpecCoverage(framework.shown(framework.catalog_path), rows, agents, warnings)


def _has_spec(entry: CatalogEntry, group: str, framework: Framework | None) -> bool:
    if framework is None:
        return False
    if entry.spec:
        return framework.view.kind(framework.spec_path(entry)) == "file"
    return bool(framework.spec_by_name(entry.name, group))


def _updated(
    row: CoverageRow, records: Sequence[evidence.EvidenceRecord], digest: str, changed_on: str
) -> CoverageRow:
    """The row with its newest results. One that kept no digest is stale by the dates in git."""
    fields, tested = row.entry._asdict(), dict[str, str]()
    for record in records:
        if record.date >= fields[f"last_{record.mode}"][:10]:
            fields[f"last_{record.mode}"] = record.date
            fields[f"last_{record.mode}_result"] = record.result
            tested[record.mode] = record.digest

    def is_stale(mode: str) -> bool:
        day = fields[f"last_{mode}"][:10]
        return tested[mode] != digest if tested.get(mode) else bool(day and day < changed_on)

    stale = [*filter(is_stale, ("static", "category", "spec"))]
    return row._replace(entry=CatalogEntry(**fields), stale=stale)
