"""Which Ruby files may hold tests."""

import re

from speclint.workspace import Workspace

_CANDIDATE = re.compile(
    r"_(spec|test)\.rb$|(^|/)(spec|testing_support)/|(^|/)test/(.*/)?test_[^/]*$"
)


def claim(path: str, workspace: Workspace, named: bool) -> str | None:
    return path if _CANDIDATE.search(path) else None
