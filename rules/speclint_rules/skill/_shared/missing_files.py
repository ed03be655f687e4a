"""Paths that a skill, agent or command writes out, and that lead to no file."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from speclint import Criteria, Fail, Instructions, Kind, Mention, Related, Sample, Unsure
from speclint_rules.skill._shared.witnesses import Witnesses, is_a_model

KINDS = (
    Kind("anchored-path", "A path that starts with the skill's or the plugin's folder."),
    Kind("bundled-path", "A plain path into a folder of the skill's own."),
)
CRITERIA = Criteria(
    version=1,
    text=(
        "The skill names a path, and no such file comes with it. Answer fail if the text "
        "presents the file as part of the skill, for the agent to read or run. Answer pass if "
        "the file is one that the agent or a tool creates, belongs to the user's project, to "
        "another skill or to other software, is optional, or only illustrates a point."
    ),
    samples=(
        Sample(
            "fail", "quote/SKILL.md", "# Quote\n\nOur table `assets/rates.csv` has every price.\n"
        ),
        Sample(
            "pass",
            "audit/SKILL.md",
            "# Audit a site\n\nMany sites ship a huge `assets/hero.png`, which slows them.\n",
        ),
    ),
)
_STAND_IN = re.compile(
    r"(?:^|/)(?:(?:foo|bar|baz|x+|name|file|filename|script|something|topic)\.|(?:my|your|some)[-_])"
    r"|[-_]name\.|[a-z_-]N\.|path/to|\.\.\.|…|XXX|NNN|YYYY|(?:^|/)[A-Z_]+\.(?:sh|py|js|ts|rb)$"
)


def missing_files(document: Instructions) -> Iterator[Fail | Unsure]:
    """One verdict for each path that is not there."""
    by_path: dict[tuple[str, str], list[Mention]] = defaultdict(list)
    for mention in document.mentions:
        by_path[mention.base, mention.path].append(mention)
    witnesses = Witnesses(document)
    for (base, path), mentions in by_path.items():
        if any(mention.use == "written" for mention in mentions):
            continue
        first, *others = sorted(mentions, key=lambda mention: mention.use == "sample")
        if not (base or witnesses.may_be_bundled(first)) or not (homes := _homes(document, first)):
            continue
        found = [document.disk.presence(posixpath.join(home, path)) for home in homes]
        if not {"file", "folder", "unknown"}.isdisjoint(found):
            continue
        copies = witnesses.copies_of(path)
        root = document.plugin.root if document.plugin else document.folder
        nearby = [copy for copy in copies if base or f"/{copy}".startswith(f"/{root}/")]
        fault = Fail(
            first.span,
            f"The {document.role} refers to `{path}`, which is not in "
            + ("the plugin" if base == "plugin" or document.role != "skill" else "the skill"),
            "Add the file, correct the path, or remove the instruction"
            + (f"; there is a `{nearby[0]}`" if nearby else ""),
            related=[Related(other.span, "also named here") for other in others[:3]],
            kind="anchored-path" if base else "bundled-path",
        )
        is_root_a_guess = base == "plugin" and copies and not document.plugin
        is_example = is_a_model(document) or _STAND_IN.search(path)
        is_optional = any(mention.use == "tested" for mention in mentions)
        is_in_doubt = found[0] == "ignored" or is_optional or is_example or is_root_a_guess
        is_proved = not is_in_doubt and any(witnesses.proves(found, copies) for found in mentions)
        if is_proved and not (
            witnesses.may_be_made_by_a_script(path) or witnesses.may_be_installed(path)
        ):
            yield fault
        else:
            question = f"Does the {document.role} work without shipping `{path}`?"
            yield Unsure(question, fault, subject=path)


def _homes(document: Instructions, mention: Mention) -> list[str]:
    """The folders that the path may start from. Only the host's own variables leave no choice."""
    if mention.base == "plugin":
        return list(document.plugin_roots) if document.project is None else []
    if "CLAUDE_SKILL_DIR" in mention.span.text:
        return [document.folder] if document.role == "skill" else []
    parts = document.folder.split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]
