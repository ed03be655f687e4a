import re
from collections.abc import Iterator

from speclint import DanglingSkill, Document, Fail, Kind, Rule, Skill, Span, Verdicts
from speclint_rules.studio._shared.hosts import is_for_codex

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

    If `[skills] hosts` leaves out Codex, the skill needs only the file, the name and the
    description. It may have any other key, in any YAML, and its own host's tools and paths.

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
    kinds = (
        Kind("file", "The skill is a symlink, or is not in UTF-8."),
        Kind("front-matter", "The front matter is not just the right name and a description."),
        Kind("other-host", "The skill names a tool or a path that Codex does not have."),
    )

    def check_document(self, document: Document) -> Verdicts:
        if isinstance(document, DanglingSkill):
            yield Fail(
                document.source.whole(), "The skill is a dangling symlink", _AS_A_FILE, kind="file"
            )
        elif isinstance(document, Skill):
            yield from _file_faults(document)
            is_strict = is_for_codex(document)
            faults = _strict_faults(document) if is_strict else _field_faults(document)
            yield from (fault._replace(kind="front-matter") for fault in faults)
            yield from _foreign_words(document) if is_strict else ()


def _file_faults(skill: Skill) -> Iterator[Fail]:
    if skill.is_symlink:
        yield Fail(skill.header, "The skill is a symlink", _AS_A_FILE, kind="file")
    if not skill.source.encoding.startswith("utf-8"):
        yield Fail(
            skill.header,
            f"The skill is in {skill.source.encoding.upper()}",
            _AS_A_FILE,
            kind="file",
        )


def _field_faults(skill: Skill) -> Iterator[Fail]:
    for key in (key for key in _KEYS if not skill.front_matter.text(key)):
        yield Fail(skill.header, f"The front matter has no `{key}`", f"Add `{key}: …`")
    if skill.name != skill.folder_name:
        yield _misnamed(skill, skill.name, skill.front_matter.fields["name"].span.first_line())


def _misnamed(skill: Skill, name: str, line: Span) -> Fail:
    message = f"The name `{name}` differs from the folder, `{skill.folder_name}`"
    return Fail(line, message, f"Write `name: {skill.folder_name}`")


def _strict_faults(skill: Skill) -> Iterator[Fail]:
    """As the studio's validator reads front matter: line by line, and not as YAML."""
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
        yield _misnamed(skill, *name)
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
            span.first_line(),
            message,
            f"Replace each `{span.brief()}` with Codex's own {kind}",
            kind="other-host",
        )
