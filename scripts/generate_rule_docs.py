"""Writes docs/rules/ from the rule files. With --check, only says which pages are out of date."""

import inspect
import json
import sys
from importlib import import_module
from pathlib import Path

from speclint.config.catalog import BUILT_IN_PACKAGE, Catalog
from speclint.reports.manual import manual

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "rules"
NOTICE = "<!-- Written by scripts/generate_rule_docs.py from the rule files. Edit those. -->"
INTRODUCTION = """\
`speclint check` runs the rules marked as default. Choose others by slug or by pack, with `--select`
or `--extend-select`. A rule that asks can leave a case undecided, as a question for a judge.
`speclint rule SLUG` prints a rule's page in the terminal."""


def pages() -> dict[str, str]:
    catalog = Catalog()
    written = {f"{slug}.md": rule_page(slug, catalog) for slug in catalog.packs}
    return {"index.md": index_page(catalog), **written}


def index_page(catalog: Catalog) -> str:
    lines = [NOTICE, "", "# Rules", "", INTRODUCTION]
    for pack in dict.fromkeys(catalog.packs.values()):
        slugs = sorted(catalog.expand([pack]))
        package = import_module(f"{BUILT_IN_PACKAGE}.{pack}")
        lines += ["", f"## {pack}", "", inspect.getdoc(package) or "", ""]
        lines += ["| Rule | Finds | Default | Severity | Asks |", "|---|---|---|---|---|"]
        for slug in slugs:
            rule = catalog.load(slug)
            summary = manual(slug, catalog).summary
            link = f"[`{slug}`]({slug}.md)"
            lines.append(row(link, summary, yes(rule.default), rule.severity, yes(rule.criteria)))
    return "\n".join(lines) + "\n"


def rule_page(slug: str, catalog: Catalog) -> str:
    rule, pack = catalog.load(slug), catalog.packs[slug]
    summary, _, body = manual(slug, catalog).page.partition("\n\n")
    state = "On by default." if rule.default else f"Turn it on with `--extend-select {slug}`."
    facts = [f"Pack: [`{pack}`](index.md#{pack}). Severity: {rule.severity}. {state}"]
    if earlier := [f"[`{other}`]({other}.md)" for other in rule.yields_to]:
        facts.append(f"It is silent on a test already reported by {' or '.join(earlier)}.")
    lines = [NOTICE, "", f"# {slug}", "", summary, "", *facts, "", body]
    if rule.options():
        lines += ["", "## Options", "", f"Set these under `[rules.{slug}]`.", ""]
        lines += ["| Option | Default | Meaning |", "|---|---|---|"]
        lines += [
            row(f"`{option.key}`", f"`{json.dumps(option.default)}`", option.description)
            for option in rule.options()
        ]
    return "\n".join(lines) + "\n"


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def yes(value: object) -> str:
    return "yes" if value else ""


def main(arguments: list[str]) -> int:
    if arguments not in ([], ["--check"]):
        print("usage: generate_rule_docs.py [--check]", file=sys.stderr)
        return 2
    wanted = pages()
    present = {path.name: path.read_text(encoding="utf-8") for path in FOLDER.glob("*.md")}
    stale = sorted(name for name in wanted | present if wanted.get(name) != present.get(name))
    if arguments:
        for name in stale:
            print(f"docs/rules/{name} is out of date: run scripts/generate_rule_docs.py")
        return 1 if stale else 0
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name in stale:
        if name in wanted:
            (FOLDER / name).write_text(wanted[name], encoding="utf-8", newline="\n")
        else:
            (FOLDER / name).unlink()
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
