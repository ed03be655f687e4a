"""What a repository's own scripts copy when they install or build a skill."""

import posixpath
import re

from speclint.fs.view import View
from speclint.skills.lookup import ancestors

_SCRIPT = re.compile(r"\.(?:sh|bash|ps1|py|js|mjs|cjs|ts|rb)$|^(?:Makefile|[Jj]ustfile)$")
_COPY = re.compile(r"\b(?:cp|rsync|ln|Copy-Item) |\b(?:copy(?:2|tree|[Ff]ile)?|cp)(?:Sync)?\(")


def copied_names(folder: str, view: View) -> set[str]:
    """The words of each copy command in the scripts above a folder, and in their `scripts/`."""
    above = list(ancestors(folder))[1:]
    homes = [*above, *(posixpath.join(parent, "scripts") for parent in above)]
    return {name for home in homes for name in _copied_by_scripts_in(home, view)}


def _copied_by_scripts_in(folder: str, view: View) -> set[str]:
    def compute() -> set[str]:
        names = (name for name, entry in view.list(folder).items() if entry == "file")
        paths = (posixpath.join(folder, name) for name in names if _SCRIPT.search(name))
        lines = (line for path in paths for line in view.data(path).decode().splitlines())
        return {
            word for line in filter(_COPY.search, lines) for word in re.findall(r"[\w.-]+", line)
        }

    return view.memo(("copied names", folder), compute)
