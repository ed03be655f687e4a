"""Links that lead nowhere, in a skill, an agent or a command."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from speclint import (
    BundledPage,
    Criteria,
    Edit,
    Fail,
    Fix,
    Instructions,
    Kind,
    Link,
    Related,
    Sample,
    Unsure,
)
from speclint_rules.skill._shared.witnesses import (
    COMMON_FOLDERS,
    PAGE_FOLDERS,
    Witnesses,
    is_a_model,
    teaches_skills,
)

KINDS = (
    Kind("no-file", "The file that a link or image leads to does not exist."),
    Kind("wrong-case", "The file or heading exists only in another letter case."),
    Kind("no-heading", "The page exists, and the heading does not.", default=False),
)
CRITERIA = Criteria(
    version=1,
    text=(
        "A link leads to a file that does not exist. Answer fail if the agent is meant to follow "
        "it to a file that comes with these instructions. Answer pass if the file is one that the "
        "agent creates or that the user's project holds, or if the link is part of an example or "
        "of text to be copied elsewhere."
    ),
    samples=(
        Sample("fail", "sort/SKILL.md", "# Sort\n\nFollow our [tray rules](guides/trays.md).\n"),
        Sample("pass", "sort/SKILL.md", "# Sort\n\nSave the tally as [a report](out/tally.md).\n"),
    ),
)
_SEVERAL = 3
_INLINE_LINK = re.compile(r"\[[^\[\]\n]*+\]\([^()\n]*+\)")
# Files that a repository has at its top, by convention.
_PROJECT_FILE = re.compile(r"LICEN[CS]E|CONTRIBUTING|CHANGELOG|CODE_OF_CONDUCT|SECURITY\.md")


def broken_links(document: Instructions, page: BundledPage | None) -> Iterator[Fail | Unsure]:
    """Those of the document itself, or of one of a skill's pages."""
    if not (links := document.broken_links(page)):
        return
    is_example = is_a_model(document) or (
        page and (teaches_skills(page.span.text) or _is_copied(document.links(page)))
    )
    # A page that links one of its outputs by a bare name links the others so too.
    missing = {_written(link) for link in links if link.status == "missing"}
    bare = {written for written in missing if "/" not in written.removeprefix("../")}
    outputs = bare if _names_an_output(document, bare) else set()
    witnesses = Witnesses(document)
    for link in links:
        fault = _fault(link)
        if link.status == "missing" and (
            is_example
            or _written(link) in outputs
            or _may_be_anothers(link, document)
            or not _is_a_loss(link, document, witnesses)
        ):
            line = Related(link.span.source.line_span(link.span.line), "the link")
            question = f"Does the {document.role} work without the linked `{link.span.brief(100)}`?"
            yield Unsure(question, fault, link.span.text, [line] if page else ())
        else:
            yield fault


def _is_copied(links: Sequence[Link]) -> bool:
    """Whether a page came from another tree: it links several files, and none is in this one."""
    outward = [link for link in links if link.path not in ("", link.span.path)]
    is_astray = all(link.status == "missing" and not link.better for link in outward)
    return is_astray and len({link.path for link in outward}) >= _SEVERAL


def _written(link: Link) -> str:
    return link.span.text.removeprefix("./").partition("#")[0]


def _names_an_output(document: Instructions, names: set[str]) -> bool:
    """Whether one of the names stands in a skill's commands, or outside a link near an agent."""
    if not names:
        return False
    if document.role == "skill":
        runs = (block for block in document.body.blocks if block.language in ("bash", "sh"))
        texts = [block.span.text for block in runs]
    else:
        texts = [document.disk.text(path) for path in document.files if path.endswith(".md")]
    words = (re.findall(r"[\w-]++(?:\.[\w-]++)*+", _INLINE_LINK.sub("", text)) for text in texts)
    return not all(map(names.isdisjoint, words))


def _may_be_anothers(link: Link, document: Instructions) -> bool:
    """Whether it may be the user's file or an output: nothing on its way is known to be ours."""
    written = _written(link)
    folder, slash, _ = written.partition("/")
    if document.disk.presence(link.path) == "ignored" or _PROJECT_FILE.match(written):
        return True
    if "." not in posixpath.basename(link.path) and link.span.path != document.path:
        return True  # a page that was copied from a web site, with the site's links
    if link.better or not slash:
        return False
    if folder == "..":  # past the skill's own folder, only pages are known to be the collection's
        is_inside = document.role != "skill" or link.path.startswith(f"{document.folder}/")
        return not is_inside and not link.path.endswith(".md")
    if folder in (*PAGE_FOLDERS, *COMMON_FOLDERS):
        return False
    start = posixpath.join(posixpath.dirname(link.span.path), folder)
    return folder[0] not in "${" and document.disk.presence(start) != "folder"


def _leads_out(link: Link, document: Instructions) -> bool:
    """Whether it leaves the skill, or the plugin of an agent or a command."""
    home = document.plugin.root if document.plugin and document.role != "skill" else document.folder
    return link.span.text.startswith("../") and not f"/{link.path}".startswith(
        f"/{home}/".replace("//", "/")
    )


def _is_a_loss(link: Link, document: Instructions, witnesses: Witnesses) -> bool:
    """Whether the files show that the agent goes without something that it was meant to read."""
    is_on_a_page = link.span.path != document.path
    if link.is_image or (is_on_a_page and posixpath.basename(link.span.path) == "README.md"):
        return False  # these are for people
    if link.better:
        return True
    if witnesses.may_be_installed(link.path.removeprefix(f"{document.folder}/")):
        return False
    if document.disk.presence(posixpath.dirname(link.path)) == "folder":
        return True
    if is_on_a_page:  # it may be written for another tree, as a form or a copied manual is
        return False
    # A neighbour that the repository has elsewhere may be installed beside it.
    return not (_leads_out(link, document) and witnesses.copies_of(_written(link)))


def _fault(link: Link) -> Fail:
    subject = f"The {'image' if link.is_image else 'link'} `{link.span.brief(100)}`"
    guess = f"Did you mean `{link.better}`?" if link.better else ""
    if link.status == "wrong case":
        return Fail(
            link.span,
            f"{subject} differs in letter case from `{link.better}`",
            f"Write `{link.better}`",
            fix=Fix("Correct the letter case", [Edit(link.span, link.better)], safe=True),
            kind="wrong-case",
        )
    if link.status == "no anchor":
        page = "this page" if link.path == link.span.path else f"`{link.path.rpartition('/')[2]}`"
        remedy = guess or "Point it at a heading that exists, or add the heading"
        return Fail(
            link.span, f"{subject} leads to no heading in {page}", remedy, kind="no-heading"
        )
    remedy = guess or f"Add `{link.path}`, or correct or remove the link"
    return Fail(link.span, f"{subject} leads to a file that does not exist", remedy, kind="no-file")
