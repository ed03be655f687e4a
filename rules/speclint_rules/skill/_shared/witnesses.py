"""What shows, apart from its wording, that a file was meant to come with a skill."""

import posixpath
import re
from collections import Counter
from functools import cached_property

from speclint import Instructions, Mention

PAGE_FOLDERS = ("references", "reference")
# Projects have these too, so there a path may well be the user's.
COMMON_FOLDERS = ("scripts", "assets", "templates", "resources", "examples")

_PAGE_OR_SCRIPT = re.compile(r"\.(?:md|sh|py|js|mjs|cjs|ts|rb|ps1)$")
_SKILL_NAME = re.compile(r"(?:`[/$]?|\*\*|/)([a-z\d]++(?:[-:][a-z\d]++)++)(?:[`*]|/SKILL\.md)")
_CALLED_A_SKILL = re.compile(r"`([a-z\d]++)` skill\b")
_LEAVES_FOLDER = re.compile(r"(?:^|[`;&(])[ \t$]*+(?:cd|pushd|git clone) ", re.MULTILINE)


def is_a_model(document: Instructions) -> bool:
    """Whether it lies where skills are kept to be copied, so that its paths may stand for any."""
    *above, own = document.folder.split("/")
    return document.placement.kind == "template" or own == "template" or "examples" in above


def teaches_skills(text: str) -> bool:
    """Whether a page is about skills' files, and so has such paths as examples."""
    return len(re.findall(r"(?<!/)SKILL\.md", text)) > 1


def _is_entry(mention: Mention) -> bool:
    """Whether the path is in a table, or opens its paragraph, as in a list of files."""
    before = mention.block.span._replace(end_byte=mention.span.start_byte).text
    return mention.block.kind == "row" or not before.strip("`* ")


class Witnesses:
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
            is_set_here = f"{mention.span.text.partition('/')[0].strip('${}')}=" in self._text
            return not (copies or is_set_here) and bool(_PAGE_OR_SCRIPT.search(mention.path))
        if mention.path.partition("/")[0] in PAGE_FOLDERS and mention.path.endswith(".md"):
            return True
        folder = posixpath.dirname(mention.path)
        neighbours = self._named_files[folder]
        if not _PAGE_OR_SCRIPT.search(mention.path) or (
            self._leaves_folder and mention.use == "run"
        ):
            return False
        if mention.use == "named" and folder != "scripts" and not _is_entry(mention):
            return False  # a sentence may as well say where a new file is to go
        if neighbours > (0 if mention.use == "run" else 1):
            return True
        is_script = mention.code is not None and not mention.path.endswith(".md")
        is_renamed = folder in self._folders_with_a_rename
        return is_script and (is_renamed or (mention.use == "run" and self._stands_alone))

    def may_be_made_by_a_script(self, path: str) -> bool:
        return path.endswith(".md") and posixpath.basename(path) in self._pages_in_scripts

    def may_be_installed(self, path: str) -> bool:
        """Whether the file lies outside any skill, and a script copies it or its folder."""
        disk = self._document.disk
        homes = (copy.removesuffix(path) for copy in self.copies_of(path))
        if all(disk.presence(f"{home}SKILL.md") == "file" for home in homes):
            return False
        return not disk.copied_names(self._document.folder).isdisjoint(path.split("/"))

    def _names_an_owner(self, mention: Mention, copies: list[str]) -> bool:
        """Whether the text names a skill that has the file, or any other skill close by."""
        owners = (posixpath.basename(copy.removesuffix(mention.path)[:-1]) for copy in copies)
        _, start, end = mention.span
        block = mention.block.span
        near = block._replace(
            start_byte=max(block.start_byte, start - 200), end_byte=min(block.end_byte, end + 200)
        )
        names = {*_SKILL_NAME.findall(near.text), *_CALLED_A_SKILL.findall(near.text)}
        names |= self._words.intersection(owners)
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
    def _folders_with_a_rename(self) -> set[str]:
        """Those in which one file is named and absent, and another is there and never named."""
        named = {mention.path for mention in self._document.mentions}
        absent = Counter(map(posixpath.dirname, named - self._files))
        unnamed = set(map(posixpath.dirname, self._files - named))
        return {folder for folder in unnamed if absent[folder] == 1}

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
        """Whether it speaks of `SKILL.md` files, or shows the path of one that is made up."""
        paths = {found.path for found in self._document.mentions if found.use == "named"}
        shown = (path for path in paths if path.endswith("/SKILL.md"))
        return teaches_skills(self._text) or not all(map(self.copies_of, shown))

    @cached_property
    def _words(self) -> set[str]:
        return set(re.findall(r"[\w-]+", self._text))
