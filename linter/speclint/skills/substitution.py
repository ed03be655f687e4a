"""What Claude Code replaces in the text of a skill or command. Codex replaces nothing."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence

from speclint.model.references import Placeholder
from speclint.model.source import Source, Span

_VARIABLE = rb"CLAUDE_(?:SKILL_DIR|PROJECT_DIR|SESSION_ID|EFFORT|PLUGIN_ROOT|PLUGIN_DATA)"
_DOLLAR = re.compile(
    rb"\$(?:\{(?P<variable>%b)\}|(?P<unbraced>%b)\b" % (_VARIABLE, _VARIABLE)
    + rb"|ARGUMENTS\[(?P<index>\d{1,9})\]|(?P<arguments>ARGUMENTS)"
    + rb"|(?P<position>0|[1-9]\d{0,8})(?!\w|\.\d|,\d{3}(?!\d))|(?P<name>[A-Za-z_]\w*+)(?!\[))"
)
# The host spares `$N` after a currency's letters, as in `US$1`, and in awk's plainest program.
_SPARED_AFTER = re.compile(rb"(?:\b[A-Z]{1,2}|awk (?:-F\S* )?'\{ ?print (?:\$\d+,? ?)*)\Z")
_REST_OF_PRINT = re.compile(rb"(?:,? ?\$\d+)* ?\}'")
_COMMAND = re.compile(rb"```!(.*?)```|!(?<!\S!)`([^`]++)`", re.DOTALL)


def placeholders(text: Span, names: Sequence[str] = ()) -> Iterator[Placeholder]:
    """Each `$` form that means something to the host. `names` are those under `arguments:`."""
    source, start, end = text
    for found in _DOLLAR.finditer(source.data, start, end):
        form = found.lastgroup or ""
        name = found[form].decode()
        before = source.data[max(start, found.start() - 80) : found.start()]
        span = Span(source, *found.span())
        if form == "variable":
            yield Placeholder(span, "variable", name)
        elif form == "unbraced":
            yield Placeholder(span, "unbraced variable", name)
        elif (form == "name" and name not in names) or (
            form == "position" and _is_spared(before, span)
        ):
            continue
        elif before.endswith(b"\\") and not before.endswith(b"\\\\"):
            yield Placeholder(span._replace(start_byte=span.start_byte - 1), "escaped", name)
        else:
            yield Placeholder(span, "position" if name.isdigit() else "argument", name)


def _is_spared(before: bytes, span: Span) -> bool:
    if not (lead := _SPARED_AFTER.search(before)):
        return False
    return lead[0].isupper() or bool(_REST_OF_PRINT.match(span.source.data, span.end_byte))


def commands(text: Span) -> Iterator[Placeholder]:
    """Each `` !`command` `` and fence opened with `!`. The host runs them wherever they stand."""
    source, start, end = text
    for found in _COMMAND.finditer(source.data, start, end):
        before = source.data[max(start, found.start() - 80) : found.start()].rpartition(b"\n")[2]
        ends_code_span = found[2] and re.sub(rb"``+", b"", before).count(b"`") % 2
        if not ends_code_span:
            command = (found[1] or found[2] or b"").decode().strip()
            yield Placeholder(Span(source, *found.span()), "command", command)


def substitute(
    body: str, arguments: str, names: Sequence[str], variables: Mapping[str, str]
) -> str:
    """The text as the model gets it. Commands are not run, and stay as they are written."""
    try:
        words = shlex.split(arguments)
    except ValueError:
        words = arguments.split()
    values = {
        **{str(index): word for index, word in enumerate(words)},
        **dict.fromkeys(names, ""),
        **dict(zip(names, words, strict=False)),
        "ARGUMENTS": arguments,
        **variables,
    }
    source = Source("", body.encode())
    parts, offset = [], 0
    for span, kind, name in placeholders(source.whole(), names):
        value = span.text[1:] if kind == "escaped" else values.get(name, span.text)
        if kind != "unbraced variable":
            parts += [source.data[offset : span.start_byte].decode(), value]
            offset = span.end_byte
    return "".join(parts) + source.data[offset:].decode()
