"""A case for `claude plugin eval`: `case.yaml`, or `prompt.md` with `graders/*.md`, or both."""

import re
from collections.abc import Iterator
from posixpath import basename, dirname, join

from speclint.fs.view import View
from speclint.model.evals import CodedCheck, EvalCase, EvalFile, ToolPattern
from speclint.model.source import Source, Span
from speclint.model.tree import Node
from speclint.skills import yaml
from speclint.skills.evals.fields import Fields, InvalidError, regex_problem
from speclint.skills.front_matter import body_start

# The defaults of `claude plugin eval`.
_TIMEOUT_SECONDS = 300
_MAX_TURNS = 10


class _UnsupportedError(Exception):
    """A grader is valid for `claude plugin eval`, and speclint cannot apply it."""


def read(source: Source, fields: Fields, view: View) -> EvalFile:
    """The file of the one case in `source`'s folder. Raises InvalidError or ParseError."""
    folder = dirname(source.path)
    is_yaml = source.path.endswith(".yaml")
    root = yaml.load(source.whole()) if is_yaml else Node.of_entries([], source.line_span(1))
    if is_yaml and not root.has("schema_version", "execution", "graders"):
        return EvalFile(source, "plugin", has_own_format=True)
    entries = [*(root.first("execution") or root).entries]
    body = ""
    if view.kind(join(folder, "prompt.md")) == "file":
        front_matter, body = _markdown(view.source(join(folder, "prompt.md")))
        entries += front_matter.entries
    settings = Node.of_entries(entries, root.span)
    context = root.first("context") or Node.of_entries([], root.span)
    case = EvalCase(
        id=basename(folder),
        kind="functional",
        prompt=body or fields.text(settings, "prompt"),
        span=source.line_span(1),
        inputs=fields.inputs(context, "add_dirs"),
        timeout_seconds=fields.timeout(settings, _TIMEOUT_SECONDS),
        max_turns=_count(settings, "max_turns") or _MAX_TURNS,
        unsupported_setup=(
            *(key for key in ("scaffold_script", "history_file") if context.first(key)),
            *(key for key in ("append_system_prompt",) if settings.first(key)),
        ),
    )
    graders = [(grader, "", "") for grader in fields.items(root, "graders")]
    graders += _grader_files(join(folder, "graders"), view)
    if not graders or not (case.prompt or context.first("history_file")):
        lacking = "prompt" if graders else "grader"
        raise InvalidError(case.span, f"the case `{case.id}` has no {lacking}", f"Add a {lacking}")
    for grader, name, text in graders:
        case = _with_grader(case, fields, grader, fields.text(grader, "name") or name, text)
    return EvalFile(source, "plugin", (case,))


def _markdown(source: Source) -> tuple[Node, str]:
    """Its front matter and its body."""
    start = body_start(source)
    closing = source.data.rfind(b"---", 0, start) if start else 0
    body = Span(source, start, len(source.data)).text
    return yaml.load(Span(source, 0, closing)), body.strip()


def _grader_files(folder: str, view: View) -> Iterator[tuple[Node, str, str]]:
    for name, entry in view.list(folder).items():
        if entry == "file" and name.endswith(".md"):
            front_matter, body = _markdown(view.source(join(folder, name)))
            if front_matter.entries:
                yield front_matter, name.removesuffix(".md"), body


def _with_grader(case: EvalCase, fields: Fields, grader: Node, name: str, body: str) -> EvalCase:
    kind = fields.text(grader, "type")
    try:
        if kind == "llm":
            criteria = _text_or_body(fields, grader, "criteria", body).strip()
            expectation = criteria + _focus(fields, grader)
            return case._replace(expectations=(*case.expectations, expectation))
        check = _check(fields, grader, kind, body)
    except _UnsupportedError as error:
        described = f"`{name or kind}` ({error})"
        return case._replace(unsupported_graders=(*case.unsupported_graders, described))
    arm = fields.text(grader, "arm")
    needs_skill = arm == "with-only" or (not arm and fields.text(grader, "tool") == "Skill")
    check = check._replace(name=name, needs_skill=needs_skill)
    return case._replace(checks=(*case.checks, check))


def _focus(fields: Fields, grader: Node) -> str:
    """The words that hold the grader, which sees the whole record, to one part of it."""
    focus = grader.first("focus")
    if focus and focus.has("path"):
        return f" (Go by the file {fields.text(focus, 'path')} alone.)"
    if focus is None or focus.value == "last_message":
        return " (Go by the output alone.)"
    return " (Go by the names of the files alone.)" if focus.value == "files" else ""


def _check(fields: Fields, grader: Node, kind: str, body: str) -> CodedCheck:
    if kind == "regex":
        return _regex_check(fields, grader, body)
    if kind == "file_exists":
        path = fields.scalar(_required(grader, "path"), "`path`")
        check = CodedCheck("file_created", path, grader.head)
        is_unwanted = fields.boolean(grader, "exists") is False
        return check._replace(least=0, most=0) if is_unwanted else check
    if kind == "tool_used":
        tool, least = _tool(fields, grader), _count(grader, "min")
        check = CodedCheck("tool_used", tool.name, grader.head, tools=(tool,))
        return check._replace(least=1 if least is None else least, most=_count(grader, "max"))
    if kind == "tool_order":
        first, then = (_tool(fields, _required(grader, key)) for key in ("before", "after"))
        order = f"{first.name} before {then.name}"
        return CodedCheck("tool_order", order, grader.head, tools=(first, then))
    if not kind:
        raise InvalidError(grader.head, "a grader has no `type`", "Add one, such as `type: regex`")
    raise _UnsupportedError(f"type {kind}")


def _regex_check(fields: Fields, grader: Node, body: str) -> CodedCheck:
    pattern = _text_or_body(fields, grader, "pattern", body)
    flags = "".join(flag for flag in "ims" if flag in fields.text(grader, "flags"))
    check = CodedCheck("matches", _python_pattern(pattern), grader.head, flags=flags)
    target, match = grader.first("target"), fields.text(grader, "match")
    if target and target.has("path"):
        check = check._replace(target="file", within=fields.text(target, "path"))
    elif target and target.value in ("trace", "files"):
        check = check._replace(target=target.value)
    elif target and target.value != "last_message":
        raise _UnsupportedError(f"target {target.span.brief()}")
    if count := re.fullmatch(
        r"count:\s*(\d{1,9})", "count:0" if match == "not_contains" else match
    ):
        return check._replace(least=int(count[1]), most=int(count[1]))
    if match not in ("", "contains"):
        raise _UnsupportedError(f"match {match}")
    return check


def _tool(fields: Fields, node: Node) -> ToolPattern:
    if node.style != "map":
        return ToolPattern(fields.scalar(node, "a tool"))
    name = fields.scalar(_required(node, "tool"), "`tool`")
    return ToolPattern(name, _python_pattern(fields.text(node, "input_match")))


def _python_pattern(javascript: str) -> str:
    """The same pattern for `re`, which spells three things differently."""
    pattern = re.sub(r"(?<!\\)\(\?<(?=\w)", "(?P<", javascript)
    pattern = re.sub(r"\\k<(\w+)>", r"(?P=\1)", pattern)
    pattern = re.sub(r"(?<!\\)\[\^\]", r"[\\s\\S]", pattern)
    if problem := regex_problem(pattern):
        raise _UnsupportedError(f"Python cannot read its pattern: {problem}")
    return pattern


def _required(grader: Node, key: str) -> Node:
    if node := grader.first(key):
        return node
    raise InvalidError(grader.head, f"a grader has no `{key}`", f"Add `{key}:`")


def _text_or_body(fields: Fields, grader: Node, key: str, body: str) -> str:
    """A grader in Markdown may give its main field as its body."""
    if body and not grader.first(key):
        return body
    return fields.scalar(_required(grader, key), f"`{key}`")


def _count(owner: Node, key: str) -> int | None:
    node = owner.first(key)
    if node and (type(node.value) is not int or node.value < 0):
        raise InvalidError(node.head, f"`{key}` is not a whole number", "Write one such as `1`")
    return node.value if node else None
