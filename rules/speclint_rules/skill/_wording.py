"""What the words around a path say that it is."""

import re
from typing import Literal

from speclint import Mention, Span

# `needed`: the agent is to read or run it. `listed`: an inventory of the skill's files has it.
Role = Literal["needed", "listed", "made", "example", "theirs", "optional", "unclear", "other"]


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w/-])(?:{pattern})(?![\w/-])", re.IGNORECASE)


NOT_YET = (
    r"planned|coming soon|todo|tbd|wip|not yet|future(?=[ *_]*(?:\)|:|$)| (?:work|release|version))"
    r"|to be (?:added|created|written|implemented)"
)
_READS = _words(
    r"see|read|load|open|consult|refer|reference(?=\W*:)|follow|run|execute|invoke|call|source|use[sd]?|using"
    r"|check|review|apply|copy|import|start (?:from|with)|per|look (?:at|in|up)"
    r"|following|(?:from|with|based on|according to)(?= *$)"
    r"|(?:defined|documented|described|listed|found|provided|available|lives?|is|are) (?:in|at)"
)
_MAKES = _words(
    r"(?:creat|writ|sav|generat|produc|stor|plac|mov|renam|delet|remov|updat)(?:e|es|ed|ing)"
    r"|(?:add|output|emit|export|extract|append|record|download|scaffold)(?:s|ed)?"
    r"|written|put|split"
)
_EXAMPLE = _words(
    r"e\.g\.?|for (?:example|instance)|such as|like|examples?\W*:|say|suppose|imagine|might|would"
    r"|bad|good|wrong|instead of|rather than|❌|✅"
)
_OPTIONAL = _words(
    r"if (?:\S+ ){0,6}?(?:exists?|present|available|found|missing|absent|has|have|provides?)"
    r"|(?:when|where) (?:present|available)|whether|optional(?:ly)?"
    rf"|{NOT_YET}|git-?ignored|not (?:committed|shipped|included|bundled|tracked)"
    r"|no longer|(?:do not|don't|never) (?:read|run|use|load|call)|removed|deprecated"
)
_THEIRS = _words(
    r"(?:your|their|the user's|(?:project|repo|repository|app|customer|client|skill)'s)"
    r"(?: own)?(?= *\S* *$)"
    r"|(?:in|from|of|at|inside) (?:your|their|the (?:user's|target|current|cloned))"
    r"(?: \w+)? (?:project|repo|repository|code ?base|app|workspace|checkout)"
    r"|(?:in|from|at) the (?:project|repo|repository|workspace)"
)
_INVENTORY = _words(
    r"references?|resources?|scripts?|assets?|templates?|tools?|files?|bundled|included|reading"
    r"|documentation|guides?|see also"
)
_SAMPLE_HEADING = _words(
    r"anti-?patterns?|bad|good|sample output|example output|outputs?|deliverables?"
)
_RUNNER = re.compile(
    r"(?:^|[;&|(]|\$ |!)\s*(?:\w+=\S+\s+)*"
    r"(?:(?:sudo|uv run|uvx|npx|poetry run|python[\d.]*|py|node|bun|deno run|tsx|ts-node"
    r"|bash|sh|zsh|ruby|perl|php|pwsh|Rscript|source|cat|cp|pip install)"
    r"\s+(?:(?:--with\s+\S+|-[\w-]+)\s+)*)*[\"']?$"
)
_OUTPUT_ARGUMENT = re.compile(
    r"(?:>|-o|--out[\w-]*[ =]|\b(?:tee|touch)|\b(?:cp|mv) +\S+)\s*[\"']?$"
)
_POINTER = re.compile(r"^\s*(?:#|//) See $")
_LEADS_TO_PATH = re.compile(r"(?:(?: \w+){1,3} in)?[ *_:@]*")
_GOES_ON = re.compile(r"[ *_]*(?:should|must|can|may|will)\b")  # a rule about it, and no entry
_SHELLS = ("", "sh", "bash", "shell", "zsh", "console", "powershell", "!")
_SCRIPT = re.compile(r"\.(?:sh|bash|py|js|mjs|cjs|ts|rb|pl|ps1)$")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?][*_)\"]*\s+")
_CODE = re.compile(r"`[^`]*`")
_REACH = 400  # bytes on each side of a path


def role_of(mention: Mention) -> Role:
    block = mention.block
    if block.kind == "code":
        return _in_code_block(mention)
    before, after = _sentence(mention.code or mention.span, block.span)
    lead = _last_sentence(block.lead)
    heading = block.heading.title if block.heading else ""
    argument = command_before(mention)
    if _OUTPUT_ARGUMENT.search(argument):
        return "made"
    if excuse := _excuse(before, after):
        return excuse
    reads, makes = (
        max((m.end() for m in cue.finditer(before)), default=0) for cue in (_READS, _MAKES)
    )
    if makes > reads or re.match(
        r"\W*(?:is|are|will be|gets?) (?:created|written|generated)", after
    ):
        return "made"
    if argument.strip():
        return "needed" if _RUNNER.search(argument) else "other"
    if reads:
        is_aside = mention.code is None and not _LEADS_TO_PATH.fullmatch(before[reads:])
        return "other" if is_aside else "needed"
    if excuse := _excuse(lead, ""):
        return excuse
    if _MAKES.search(lead) or _SAMPLE_HEADING.search(heading):
        return "made"
    opens = block.kind in ("row", "heading") or not re.search(r"\w", before.rpartition(":")[2])
    opens = opens and (block.kind == "row" or not _GOES_ON.match(after))
    if opens and (_INVENTORY.search(heading) or _READS.search(lead) or _INVENTORY.search(lead)):
        return "listed"
    return "unclear" if mention.code else "other"


def words_around(mention: Mention) -> tuple[str, str]:
    """Those of its sentence before and after it. In code, the sentence that leads to the block."""
    block = mention.block
    if block.kind == "code":
        return _last_sentence(block.lead), ""
    return _sentence(mention.code or mention.span, block.span)


def _in_code_block(mention: Mention) -> Role:
    block = mention.block
    argument = command_before(mention)
    if _OUTPUT_ARGUMENT.search(argument):
        return "made"
    opening = block.span.first_line().text.strip()
    language = opening.lstrip("`~").strip().partition(" ")[0].lower()
    is_shell = language in _SHELLS or not opening.startswith(("```", "~~~"))
    if _POINTER.search(argument) and language not in ("markdown", "md"):
        return "needed" if mention.path.startswith(("references/", "assets/")) else "other"
    is_run = _RUNNER.search(argument) and (argument.strip(" $") or _SCRIPT.search(mention.path))
    if not is_shell or not is_run or argument.lstrip().startswith("#"):
        return "other"
    return _excuse(_last_sentence(block.lead), "") or "needed"


def _excuse(before: str, after: str) -> Role | None:
    if _EXAMPLE.search(before):
        return "example"
    if _OPTIONAL.search(f"{before.rstrip()} path {after}"):
        return "optional"
    if _THEIRS.search(before) or _THEIRS.match(after.strip(" ,(")):
        return "theirs"
    return None


def command_before(mention: Mention) -> str:
    if mention.code is None:
        return ""
    source, start, _ = mention.span
    return Span(source, max(mention.code.start_byte, start - _REACH), start).text.lstrip("`")


def _sentence(span: Span, block: Span) -> tuple[str, str]:
    """The words of its sentence before a span and after it, with other code left out."""
    source, start, end = span
    before = Span(source, max(block.start_byte, start - _REACH), start).text
    after = Span(source, end, min(block.end_byte, end + _REACH)).text
    before, after = (" ".join(_CODE.sub("code", text).split()) for text in (before, after))
    return _SENTENCE_END.split(f"{before} ")[-1], _SENTENCE_END.split(after)[0]


def _last_sentence(lead: Span | None) -> str:
    if lead is None:
        return ""
    text = Span(lead.source, max(lead.start_byte, lead.end_byte - _REACH), lead.end_byte).text
    return _SENTENCE_END.split(" ".join(_CODE.sub("code", text).split()))[-1]
