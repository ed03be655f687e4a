"""Groups findings that have one cause, so that a report shows each habit once."""

from collections import Counter
from collections.abc import Hashable, Sequence

from speclint.model.results import Finding

_LEAST_IN_A_FILE = 3


def habits(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Every finding in exactly one group, in order of first appearance.

    Findings of one kind are a habit if a file has three or more of them, or if they point at the
    same related place, such as a stub in a helper.
    """
    in_file = Counter((_shape(finding), finding.location.path) for finding in findings)
    groups: dict[Hashable, list[Finding]] = {}
    for index, finding in enumerate(findings):
        key: Hashable = (_shape(finding), finding.location.path)
        if in_file[_shape(finding), finding.location.path] < _LEAST_IN_A_FILE:
            key = (_shape(finding), finding.related[0]) if finding.related else index
        groups.setdefault(key, []).append(finding)
    return list(groups.values())


def _shape(finding: Finding) -> tuple[str, ...]:
    """Equal for findings that share a heading and a remedy."""
    return finding.rule, finding.kind, finding.severity, finding.decided_by
