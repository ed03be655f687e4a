"""Paths that a skill, agent or command writes out, and that lead to no file."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from speclint import Criteria, Fail, Instructions, Kind, Mention, Related, Sample, Unsure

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
PAGE_FOLDERS = ("references", "reference")
# Projects have these too, so there a path may well be the user's.
COMMON_FOLDERS = ("scripts", "assets", "templates", "resources", "examples")

_STAND_IN = re.compile(
    r"(?:^|/)(?:(?:foo|bar|baz|x+|name|file|filename|script|something|topic)\.|(?:my|your|some)[-_])"
    r"|[-_]name\.|[a-z_-]N\.|path/to|\.\.\.|XXX|NNN|YYYY"
)
_PAGE_OR_SCRIPT = re.compile(r"\.(?:md|sh|py|js|mjs|cjs|ts|rb|ps1)$")
_SKILL_NAME = re.compile(r"(?:`[/$]?|\*\*)([a-z\d]++(?:[-:][a-z\d]++)++)[`*]")
_LEAVES_FOLDER = re.compile(r"(?:^|[`;&(])[ \t$]*+(?:cd|pushd|git clone) ", re.MULTILINE)


def missing_files(document: Instructions) -> Iterator[Fail | Unsure]:
    """One verdict for each path that is not there."""
    by_path: dict[tuple[str, str], list[Mention]] = defaultdict(list)
    for mention in document.mentions:
        by_path[mention.base, mention.path].append(mention)
    evidence = _Evidence(document)
    for (base, path), mentions in by_path.items():
        if any(mention.use == "written" for mention in mentions):
            continue
        first, *others = sorted(mentions, key=lambda mention: mention.use == "sample")
        if not (base or evidence.may_be_bundled(first)) or not (homes := _homes(document, first)):
            continue
        found = [document.disk.presence(posixpath.join(home, path)) for home in homes]
        if not {"file", "folder", "unknown"}.isdisjoint(found):
            continue
        copies = evidence.copies_of(path)
        fault = Fail(
            first.span,
            f"The {document.role} refers to `{path}`, which is not in "
            + ("the plugin" if base == "plugin" or document.role != "skill" else "the skill"),
            f"Point it at `{copies[0]}`, or add the file"
            if copies
            else "Add the file, correct the path, or remove the instruction",
            related=[Related(other.span, "also named here") for other in others[:3]],
            kind="anchored-path" if base else "bundled-path",
        )
        is_in_doubt = found[0] == "ignored" or is_a_model(document) or _STAND_IN.search(path)
        is_proved = not is_in_doubt and any(evidence.proves(found, copies) for found in mentions)
        if is_proved and not evidence.may_be_made_by_a_script(path):
            yield fault
        else:
            question = f"Does the {document.role} work without shipping `{path}`?"
            yield Unsure(question, fault, subject=path)


def is_a_model(document: Instructions) -> bool:
    """Whether it lies where skills are kept to be copied, so that its paths may stand for any."""
    *above, own = document.folder.split("/")
    return document.placement.kind == "template" or own == "template" or "examples" in above


def teaches_skills(text: str) -> bool:
    """Whether a page is about skills' files, and so has such paths as examples."""
    return len(re.findall(r"(?<!/)SKILL\.md", text)) > 1


def _homes(document: Instructions, mention: Mention) -> list[str]:
    """The folders that the path may start from. Only the host's own variables leave no choice."""
    if mention.base == "plugin":
        return list(document.plugin_roots)
    if "CLAUDE_SKILL_DIR" in mention.span.text:
        return [document.folder] if document.role == "skill" else []
    parts = document.folder.split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]


class _Evidence:
    """What the rest of a file shows about whose its paths are. Each fact is worked out once."""

    def __init__(self, document: Instructions) -> None:
        self._document = document
        self._text = document.body.span.text

    def may_be_bundled(self, mention: Mention) -> bool:
        folder, slash, _ = mention.path.partition("/")
        if self._document.role != "skill" or mention.use == "sample" or not slash:
            return False
        return mention.path not in self._files and folder in self._own_folders

    def copies_of(self, path: str) -> list[str]:
        """The files elsewhere in the project whose paths end as this one does."""
        ending = "/" + re.sub(r"^(?:\.\./)+", "", path)
        named = self._document.disk.paths_named(posixpath.basename(path))
        return [other for other in named if f"/{other}".endswith(ending)]

    def proves(self, mention: Mention, copies: list[str]) -> bool:
        """Whether the file was meant to be there, by more than the words around its path."""
        if mention.span.text.startswith("${CLAUDE_"):
            if mention.use == "sample":
                return bool(copies) and not mention.block.language
            is_code = mention.use == "run" or _PAGE_OR_SCRIPT.search(mention.path)
            return bool(copies or (is_code and not self._teaches_plugins))
        if mention.use == "sample" or self._teaches_skills or self._names_an_owner(mention, copies):
            return False
        if mention.path in self._endings:  # deeper in the skill, where a `cd` may lead
            return False
        if mention.base:
            return not copies and bool(_PAGE_OR_SCRIPT.search(mention.path))
        if mention.path.partition("/")[0] in PAGE_FOLDERS and mention.path.endswith(".md"):
            return True
        neighbours = self._named_files[posixpath.dirname(mention.path)]
        if mention.use == "run":
            return not self._leaves_folder and (neighbours > 0 or self._stands_alone)
        return neighbours > 1 and bool(_PAGE_OR_SCRIPT.search(mention.path))

    def may_be_made_by_a_script(self, path: str) -> bool:
        return path.endswith(".md") and posixpath.basename(path) in self._pages_in_scripts

    def _names_an_owner(self, mention: Mention, copies: list[str]) -> bool:
        """Whether the text names a skill that has the file, or any other skill close by."""
        owners = (posixpath.basename(copy.removesuffix(mention.path)[:-1]) for copy in copies)
        _, start, end = mention.span
        block = mention.block.span
        near = block._replace(
            start_byte=max(block.start_byte, start - 200), end_byte=min(block.end_byte, end + 200)
        )
        names = {*_SKILL_NAME.findall(near.text), *self._words.intersection(owners)}
        return bool(names - {self._document.name})

    @cached_property
    def _files(self) -> set[str]:
        folder = self._document.folder
        return {path.removeprefix(folder).lstrip("/") for path in self._document.files}

    @cached_property
    def _endings(self) -> set[str]:
        split = (path.split("/") for path in self._files)
        return {"/".join(parts[depth:]) for parts in split for depth in range(len(parts))}

    @cached_property
    def _own_folders(self) -> set[str]:
        shipped = (path.partition("/")[0] for path in self._files if not path.startswith("."))
        return {*PAGE_FOLDERS, *COMMON_FOLDERS, *shipped}

    @cached_property
    def _named_files(self) -> Counter[str]:
        """For each folder, how many of its real files the text names by a plain path."""
        named = {mention.path for mention in self._document.mentions if not mention.base}
        return Counter(map(posixpath.dirname, named & self._files))

    @cached_property
    def _stands_alone(self) -> bool:
        """Whether nothing points to another tree of files, such as the user's project."""
        paths = (m.path for m in self._document.mentions if m.code and not m.base)
        is_own = all(path.partition("/")[0] in self._own_folders for path in paths)
        runs = {found.block.span for found in self._document.mentions if found.use == "run"}
        code = {block.span for block in self._document.body.blocks if block.kind == "code"}
        return is_own and code <= runs and self._document.project is None

    @cached_property
    def _pages_in_scripts(self) -> set[str]:
        files = self._document.files if self._document.role == "skill" else ()
        scripts = (path for path in files if _PAGE_OR_SCRIPT.search(path) and path[-3:] != ".md")
        texts = map(self._document.disk.text, scripts)
        return {name for text in texts for name in re.findall(r"(?<![\w-])[\w-]++\.md\b", text)}

    @cached_property
    def _teaches_plugins(self) -> bool:
        """Whether it shows a plugin's own files, with paths that stand for any."""
        shown = (found for found in self._document.mentions if found.base == "plugin")
        return any(found.block.language in ("json", "markdown", "md", "yaml") for found in shown)

    @cached_property
    def _leaves_folder(self) -> bool:
        return bool(_LEAVES_FOLDER.search(self._text))

    @cached_property
    def _teaches_skills(self) -> bool:
        return teaches_skills(self._text)

    @cached_property
    def _words(self) -> set[str]:
        return set(re.findall(r"[\w-]+", self._text))
