"""Whether a path is the skill's own, and not one in the place where the agent works."""

import re

from speclint import Mention, Skill, Span
from speclint_rules.skill._wording import may_be_elsewhere

SKILL_FOLDERS = ("references", "reference")
_PROJECT_FOLDERS = ("src", "lib", "app", "bin", "docs", "test", "tests", "config", "data")
_ENTERS_CHECKOUT = re.compile(r"\bgit clone\b|(?:^|`|&& )[ \t]*cd [\w<]", re.MULTILINE)
_NAMES_CHECKOUT = re.compile(rf"{_ENTERS_CHECKOUT.pattern}|github\.com/", re.MULTILINE)
_CD = re.compile(r"(?:^|[`(;]|&&|\$ )[ \t]*(?:cd|pushd) +([^\s`;&]+)", re.MULTILINE)
_SKILL_VARIABLE = re.compile(r"basedir|skill[-_]?(?:dir|root|path)", re.IGNORECASE)
_COPIES = re.compile(r"\b(?:cop(?:y|ies|ied|ying)|cp|rsync|ln -s|symlink)\b|复制", re.IGNORECASE)
# Written at run time or by the user, so a skill rarely ships one.
_LOCAL_FILE = re.compile(
    r"/(?:config|credentials|secrets|state)\.(?:json|ya?ml|toml)$|\.(?:log|db)$"
)
_ANOTHER_SKILL = re.compile(r"^\s*#.*\b(?:from|in|of|via) (?:the )?`?\w+(?:-\w+)+`? skill\b")
_PACKED = re.compile(r"(?:installer\.\w+|\.(?:zip|tgz|tar\.gz|skill))$")  # it may hold the file
_SHOWS_DATA = re.compile(r"\bcat +\S+\.jsonl?\b")
_PROJECT_COMMAND = re.compile(
    r"^[ \t$]*(?:python3? -m )?(?:pytest|docker|kubectl|helm|terraform|make|cargo|mvn|gradle"
    r"|(?:npm|pnpm|yarn) (?:run|test|build))\b",
    re.MULTILINE,
)


def is_bundled(mention: Mention, skill: Skill, folders: set[str], is_listed: bool) -> bool:
    """`folders` are the skill's own; `is_listed`, whether its list of files has the path."""
    if mention.base:
        return True
    if may_be_elsewhere(mention) or _follows_cd(mention, skill):
        return False
    folder = mention.path.partition("/")[0]
    if folder in SKILL_FOLDERS:
        return True
    if _COPIES.search(skill.body.span.text) and skill.has_namesake(mention):
        return False
    if _LOCAL_FILE.search(mention.path) or (mention.code and _SHOWS_DATA.search(mention.code.text)):
        return False
    if _is_to_be_saved(mention, skill):
        return False
    if _ANOTHER_SKILL.search(_line_above(mention)) or any(map(_PACKED.search, skill.files)):
        return False
    if is_listed:
        return True
    block = mention.block.span.text
    if folder in _PROJECT_FOLDERS or _ENTERS_CHECKOUT.search(block):
        return False
    is_code = mention.block.kind == "code"
    if is_code and _PROJECT_COMMAND.search(block):
        return False
    doubt = _NAMES_CHECKOUT if is_code else _ENTERS_CHECKOUT
    return folder in folders or not doubt.search(skill.body.span.text)


def _line_above(mention: Mention) -> str:
    return mention.span.source.line_span(max(mention.span.line - 1, 1)).text


def _is_to_be_saved(mention: Mention, skill: Skill) -> bool:
    """Whether the text gives the file's content, to be saved under that name."""
    name = re.escape(mention.path.rpartition("/")[2])
    saves = rf"(?i:\b(?:save|create|paste)\b)(?: \w+){{0,5}}:? `?(?:[\w.~-]+/)*{name}"
    heads_a_script = rf"(?m:^(?:#|//) ?{re.escape(mention.path)}$)"
    return re.search(f"{saves}|{heads_a_script}", skill.body.span.text) is not None


def _follows_cd(mention: Mention, skill: Skill) -> bool:
    """Whether the last `cd` before it, in its block or an earlier one, leaves the skill."""
    is_code = mention.block.kind == "code"
    source, start, _ = skill.body.span if is_code else mention.block.span
    targets = _CD.findall(Span(source, start, mention.span.start_byte).text)
    if not targets:
        return False
    last = targets[-1].strip("\"'/").rpartition("/")[2]
    return last not in (skill.name, skill.folder_name) and not _SKILL_VARIABLE.search(last)
