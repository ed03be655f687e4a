"""A rule's manual page, for SARIF, the editor and the rule reference."""

import inspect
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from speclint.config.catalog import Catalog, built_in_packs
from speclint.model.rule import Rule
from speclint.model.verdicts import Severity
from speclint.reports.text import visible

_CODE_OR_MARKUP = re.compile(
    r"^```\w*(?: [^`\n]*)?\n(?:(?!```).)*^```$|(?<!`)`[^`\n]+`(?!`)|(?P<markup>[<\[\\`])",
    re.MULTILINE | re.DOTALL,
)

_VERDICTS = {"finding": "finding", "question": "question", "reading": "asked of every test"}


class Manual(NamedTuple):
    slug: str
    pack: str
    page: str  # Markdown, opening with a summary
    severity: Severity = "warning"
    default: bool = False

    @property
    def summary(self) -> str:
        return " ".join(self.page.partition("\n\n")[0].split())

    @property
    def description(self) -> str:
        """The first paragraph under "What it does"."""
        found = re.search(r"^## What it does\n+(.+?)(?:\n\n|\Z)", self.page, re.M | re.S)
        return " ".join(found[1].split()) if found else self.summary


def manual(slug: str, catalog: Catalog) -> Manual:
    if slug not in catalog.packs:
        return Manual(slug, "project", f"The rule {slug}.")
    rule = catalog.load(slug)
    page = inspect.cleandoc(rule.__doc__ or "") or f"The rule {slug}."
    page += _kinds_section(rule)
    if slug not in built_in_packs():  # its page may come from the repository, through its config
        page = _inert(page)
    return Manual(slug, catalog.packs[slug], page, rule.severity, catalog.is_default(slug))


def manuals(slugs: Iterable[str], load_catalog: Callable[[], Catalog] | None) -> list[Manual]:
    catalog = (load_catalog or Catalog)()
    return [manual(slug, catalog) for slug in slugs]


def _kinds_section(rule: type[Rule]) -> str:
    if not rule.kinds:
        return ""
    lines = ["", "", "## Kinds", "", f"Select or ignore a single kind as `{rule.slug}:KIND`.", ""]
    for kind in rule.kinds:
        state = "" if kind.default else ", only when selected"
        lines.append(f"- `{kind.name}` ({_VERDICTS[kind.verdict]}{state}): {kind.summary}")
    return "\n".join(lines)


def _inert(page: str) -> str:
    """Headings, lists and code still work; HTML, links and images become text."""
    return "\n".join(map(visible, _CODE_OR_MARKUP.sub(_escaped, page).split("\n")))


def _escaped(match: re.Match[str]) -> str:
    return {"<": "&lt;", None: match[0]}.get(match["markup"], f"\\{match[0]}")
