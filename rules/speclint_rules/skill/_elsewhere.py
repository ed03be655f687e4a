"""Signs that a file which the skill lacks is another's, or is put in place later."""

import re

from speclint import Mention, Skill, Span
from speclint_rules.skill._wording import NOT_YET, words_around

_OWNER = re.compile(r"(?<!skill)\w['\u2019]s(?: own)?[ *_]*$", re.IGNORECASE)
_OTHER_HOME = re.compile(
    r"(?<!this )(?<!the )(?<!your )(?<![\w/.-])(?<!^)"
    r"(?:skills?|plugins?|repos?|repository|packages?)(?![\w/-]|\.md)"
    r"|\b(?:upstream|companion|sibling|reference implementations)\b",
    re.IGNORECASE,
)
_SKILL_NAME = re.compile(
    r"(?:`/?[a-z\d]+(?:[-:][a-z\d]+)+`|\*\*[a-z\d]+(?:-[a-z\d]+)+\*\*)[^.|]{0,20}$"
)
_UNFINISHED = re.compile(
    rf"\b(?:{NOT_YET}|roadmap|n/a)\b|\(if (?!applicable|needed)|待(?:创建|补充|实现)", re.IGNORECASE
)
_UPKEEP = re.compile(
    r"\b(?:re-?(?:generat|buil)\w+|auto-?(?:built|generated)|maintainers?|contribut(?:ing|ors?))\b",
    re.IGNORECASE,
)
_CD = re.compile(r"(?:^|[`(;]|&&|\$ )[ \t]*(?:cd|pushd) +([^\s`;&]+)", re.MULTILINE)
_SKILL_VARIABLE = re.compile(r"basedir|skill[-_]?(?:dir|root|path)", re.IGNORECASE)
_OWN_HOME = re.compile(rf"{_SKILL_VARIABLE.pattern}|plugin[-_]?(?:root|dir)", re.IGNORECASE)
_ANOTHER_SKILL = re.compile(r"^\s*#.*\b(?:from|in|of|via) (?:the )?`?\w+(?:-\w+)+`? skill\b")
_IN_ANOTHER_SKILL = re.compile(r"(?:skills|\.\.)/([^/.]+)/")
_SETS_SKILL_FOLDER = re.compile(r"SKILL_(?:DIR|ROOT|PATH)=.*skills/\w.*")
_COPIES = re.compile(r"\b(?:cop(?:y|ies|ied|ying)|cp|rsync|ln -s|symlink)\b|复制", re.IGNORECASE)
# Written at run time, by a build or by the user, so a skill rarely ships one.
_LOCAL_FILE = re.compile(
    r"(?:^|/)(?:config|credentials|secrets|state|settings)\.(?:json|ya?ml|toml)$"
    r"|(?:^|[/_-])(?:log|memory|history|cache)\.(?:md|txt|json|csv)$"
    r"|\.(?:log|db|env|jsonl)$|(?:^|/)(?:dist|build|data|cache|outputs?|\.?venv|node_modules)/"
)
_TEMPLATE_MARK = re.compile(r"\.(?:template|tmpl|tpl|example|sample|j2)(?=\.\w+$|$)")
_PACKED = re.compile(r"(?:installer\.\w+|\.(?:zip|tgz|tar\.gz|skill))$")  # it may hold the file
_SHOWS_DATA = re.compile(r"\bcat +\S+\.json\b")


def may_be_elsewhere(mention: Mention, skill: Skill) -> bool:
    """Whether the text gives the file to someone else, or speaks to the skill's maintainers."""
    before, after = words_around(mention)
    heading = mention.block.heading.title if mention.block.heading else ""
    return bool(
        _OWNER.search(before)
        or _OTHER_HOME.search(f"{before} path {after}")
        or _OTHER_HOME.search(heading)
        or _follows_a_name(mention, skill)
        or _UPKEEP.search(f"{heading} {before}")
        or _ANOTHER_SKILL.search(mention.span.line_above)
        or _follows_cd(mention, skill)
    )


def is_spelt_out_elsewhere(mention: Mention, skill: Skill) -> bool:
    """Whether the text also gives its folder in full, below one that is not the skill's."""
    folder = mention.path.partition("/")[0]
    homes = re.findall(rf"([~$][^\s`\"']{{0,200}})/{re.escape(folder)}/", skill.body.span.text)
    return any(not (_OWN_HOME.search(home) or skill.folder_name in home) for home in homes)


def may_come_later(mention: Mention, skill: Skill) -> bool:
    """Whether the file may be written, copied or unpacked before it is needed."""
    if _LOCAL_FILE.search(mention.path) or (mention.code and _SHOWS_DATA.search(mention.code.text)):
        return True
    if (
        _is_to_be_saved(mention, skill)
        or _is_unfinished(mention)
        or _has_a_template(mention, skill)
    ):
        return True
    if mention.base or mention.path.startswith("reference"):
        return False
    is_copied = _COPIES.search(skill.body.span.text) and skill.has_namesake(mention)
    return bool(is_copied) or any(map(_PACKED.search, skill.files))


def _has_a_template(mention: Mention, skill: Skill) -> bool:
    """Whether the skill ships it as `name.template.js` or the like."""
    ending = "/" + mention.path.rpartition("/")[2]
    unmarked = (_TEMPLATE_MARK.subn("", f"/{one}") for one in skill.files)
    return any(marks and path.endswith(ending) for path, marks in unmarked)


def is_a_companions(mention: Mention, skill: Skill) -> bool:
    """Whether it lies in a skill that is installed beside this one, or is named after one."""
    if beside := _IN_ANOTHER_SKILL.match(mention.path):
        return beside[1] not in (skill.folder_name, *(one.name for one in skill.siblings))
    is_variable = mention.span.text.startswith(("$SKILL_", "${SKILL_"))
    if is_variable and (assigned := _SETS_SKILL_FOLDER.search(skill.body.span.text)):
        return skill.folder_name not in assigned[0]
    stem = mention.path.rpartition("/")[2].partition(".")[0]
    if mention.base or not mention.path.startswith("scripts/") or stem in skill.name:
        return False
    named = rf"(?i)(?<![\w-]){re.escape(stem)}[`* ]+skill\b|skills/{re.escape(stem)}/"
    return re.search(named, skill.body.span.text) is not None


def _follows_a_name(mention: Mention, skill: Skill) -> bool:
    """As in "see `other-skill`, `references/x.md`"."""
    source, start, _ = mention.block.span
    if mention.block.kind == "code":
        return False
    end = (mention.code or mention.span).start_byte
    found = _SKILL_NAME.search(Span(source, max(start, end - 200), end).text)
    return found is not None and skill.name not in found[0]


def _is_unfinished(mention: Mention) -> bool:
    block = mention.block
    spans = (
        block.heading and block.heading.span,
        block.lead,
        mention.span.source.line_span(mention.span.line),
    )
    return any(_UNFINISHED.search(span.text) for span in spans if span)


def is_a_model(skill: Skill) -> bool:
    """Whether the skill shows how to write one, so that its paths may stand for any."""
    *above, own = skill.folder.split("/")
    return skill.placement.kind == "template" or own == "template" or "examples" in above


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
