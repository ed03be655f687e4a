import re
from collections.abc import Iterator

from speclint import DanglingSkill, Document, Fail, Rule, Skill, Span, Verdicts

_LINE = re.compile(r"([A-Za-z][\w-]*):\s*(\S.*)", re.ASCII)
_KEYS = ("name", "description")
_FOREIGN = re.compile(
    rb"(?i:\b(?:AskUserQuestion|TodoWrite|subagent_type|Task\s+tool|Task\s+calls?"
    rb"|task-call(?:s|ing)?)\b|\.claude/)|\.Codex/"
)
_AS_A_FILE = "Keep the skill in a regular UTF-8 file"


class StudioContract(Rule):
    """A skill that is not native to a Codex studio.

    ## What it does

    The skill must be a regular UTF-8 file whose front matter is exactly `name` and `description`,
    each as `key: value` on one line. The name must equal the folder, and the description must not
    be blank. Only double quotes count as quotes.

    Nowhere in the file, code included, may it use another host's primitives and paths:
    `AskUserQuestion`, `TodoWrite`, `subagent_type`, `Task tool`, `Task call`, `.claude/` or
    `.Codex/`.

    These are the checks of the studio's own `validate_skill`, with two differences. A byte order
    mark and CRLF line ends are tolerated. Its check for fixed delegation sentences is left out;
    `studio-delegation` looks at what the skill says instead.

    ## Why it matters

    Codex ignores other keys, and has none of those tools. A skill that leans on them was ported
    only in part, and stalls at the first step that needs one.

    ## Example

    ```markdown
    ---
    name: example
    description: Use when a sprint needs a plan.
    allowed-tools: Read, Write
    ---
    ```

    ## Better

    ```markdown
    ---
    name: example
    description: Use when a sprint needs a plan.
    ---
    ```
    """

    slug = "studio-contract"
    severity = "error"

    def check_document(self, document: Document) -> Verdicts:
        if isinstance(document, DanglingSkill):
            yield Fail(document.source.whole(), "The skill is a dangling symlink", _AS_A_FILE)
        elif isinstance(document, Skill):
            yield from _file_faults(document)
            yield from _front_matter_faults(document)
            yield from _foreign_words(document)


def _file_faults(skill: Skill) -> Iterator[Fail]:
    if skill.is_symlink:
        yield Fail(skill.header, "The skill is a symlink", _AS_A_FILE)
    if not skill.source.encoding.startswith("utf-8"):
        yield Fail(skill.header, f"The skill is in {skill.source.encoding.upper()}", _AS_A_FILE)


def _front_matter_faults(skill: Skill) -> Iterator[Fail]:
    remedy = "Keep only `name: …` and `description: …` in the front matter, each on one line"
    whole = skill.front_matter.span
    if not whole.text:
        yield Fail(skill.header, "The file does not start with front matter", remedy)
        return
    values: dict[str, tuple[str, Span]] = {}
    is_continuing = False
    for line in map(skill.source.line_span, range(2, whole.end_line)):
        if not line.text.strip() or line.text.lstrip().startswith("#"):
            continue
        pair = _LINE.fullmatch(line.text.rstrip())
        if pair and pair[1] in values:
            yield Fail(line, f"The key `{pair[1]}` is repeated", remedy)
        elif pair:
            values[pair[1]] = re.sub(r'^"(.*)"$', r"\1", pair[2]).strip(), line
            if pair[1] not in _KEYS:
                yield Fail(line, f"The key `{pair[1]}` is not allowed", remedy)
        elif not is_continuing:
            yield Fail(line, f"`{line.brief(40)}` is not `key: value` on one line", remedy)
        is_continuing = not pair
    for key in _KEYS:
        if key not in values and key not in skill.front_matter.fields:
            yield Fail(skill.header, f"The front matter has no `{key}`", remedy)
    if (name := values.get("name")) and name[0] != skill.folder_name:
        message = f"The name `{name[0]}` differs from the folder, `{skill.folder_name}`"
        yield Fail(name[1], message, f"Write `name: {skill.folder_name}`")
    if (description := values.get("description")) and not description[0]:
        yield Fail(description[1], "The description is blank", "Say when to use the skill")


def _foreign_words(skill: Skill) -> Iterator[Fail]:
    first: dict[bytes, Span] = {}
    for found in _FOREIGN.finditer(skill.source.data):
        first.setdefault(found[0].lower(), Span(skill.source, *found.span()))
    for span in first.values():
        kind = "path" if span.text.startswith(".") else "primitive"
        message = f"`{span.brief()}` is another host's {kind}"
        yield Fail(
            span.first_line(), message, f"Replace each `{span.brief()}` with Codex's own {kind}"
        )
