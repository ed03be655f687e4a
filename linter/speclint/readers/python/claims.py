"""Which Python files pytest collects."""

from speclint.readers.workspace import Workspace


def claim(path: str, workspace: Workspace, named: bool) -> str | None:
    return None
