"""`evals.json` in its several dialects, trigger sets, and files of one case."""

from collections.abc import Iterator, Sequence
from functools import partial

from speclint.model.evals import CodedCheck, EvalCase, EvalFault, EvalFile
from speclint.model.tree import Node
from speclint.skills.evals.fields import Fields, InvalidError

_PROMPT_KEYS = ("prompt", "query")
# Authors who make up a shape for a runner of their own reach for these.
_OWN_LISTS = ("tests", "test_cases", "testCases", "cases", "scenarios", "evaluations")
_ANY_PROMPT_KEYS = (*_PROMPT_KEYS, "question", "input", "user_input")
_EXPECTATION_KEYS = ("expectations", "assertions", "expected_behavior")
_KNOWN_KEYS = frozenset(
    {"id", "name", "description", "files", "expected_output", "should_trigger", "case_type"}
    | {*_ANY_PROMPT_KEYS, *_EXPECTATION_KEYS}
)


def read(root: Node, fields: Fields) -> EvalFile:
    if isinstance(root.value, list):
        items = root.items
    elif root.has("evals"):
        items = fields.items(root, "evals")
    elif root.has(*_PROMPT_KEYS, "question"):
        items = [root]
    else:
        return _in_own_shape(root, fields)
    file = _file(root, items, fields)
    return file._replace(has_own_format=not file.cases and _share_own_keys(items))


def _in_own_shape(root: Node, fields: Fields) -> EvalFile:
    """Its cases, if they read cleanly. No schema binds it, so no single key can be at fault."""
    listed = root.first(*_OWN_LISTS)
    if listed and isinstance(listed.value, list):
        file = _file(root, listed.items, fields)
        if not file.fatal_fault:
            return file
    fault = EvalFault(
        root.span.first_line(),
        "it has no `evals` list, and its shape is not one that a known runner reads",
        'Write `{"skill_name": "…", "evals": […]}`, or rename a file that is for your own runner',
    )
    is_own = any(_share_own_keys(node.items) for _, node in root.entries)
    return EvalFile(fields.source, "evals.json", faults=(fault,), has_own_format=is_own)


def _share_own_keys(items: Sequence[Node]) -> bool:
    """A key that no known runner reads is a convention, and no slip, if every case has it."""
    keys = [set(item.value) if isinstance(item.value, dict) else set() for item in items]
    return len(keys) > 1 and bool(set.intersection(*keys) - _KNOWN_KEYS)


def _file(root: Node, items: Sequence[Node], fields: Fields) -> EvalFile:
    name = fields.text(root, "skill_name")
    file = fields.file("evals.json", items, partial(_case, fields), name)
    triggers = file.cases and all(case.kind == "activation" for case in file.cases)
    return file._replace(dialect="triggers") if triggers else file


def _case(fields: Fields, node: Node) -> EvalCase:
    if node.first(*_ANY_PROMPT_KEYS) is None:
        raise InvalidError(node.head, "a case has no `prompt`", "Add the request that it tests")
    checks: list[CodedCheck] = []
    expectations: list[str] = []
    for item in _expected(fields, node):
        if item.has("path") and fields.text(item, "type") == "file_exists":
            checks += _file_checks(fields, item)
        else:
            expectations.append(_expectation(fields, item))
    expected_output = fields.text(node, "expected_output")
    loose = node.first("expected", "ground_truth")
    if not expected_output and loose and isinstance(loose.value, str):
        expected_output = fields.scalar(loose, "the expected output")
    should_activate = fields.boolean(node, "should_trigger")
    only_activation = should_activate is not None and not (
        checks or expectations or expected_output
    )
    if expected_output and not expectations and not checks:
        expectations = [expected_output]
    return EvalCase(
        id=fields.text(node, "id"),
        kind="activation" if only_activation else "functional",
        prompt=fields.text(node, *_ANY_PROMPT_KEYS),
        span=(node.first("id", *_ANY_PROMPT_KEYS) or node).head,
        should_activate=should_activate,
        checks=tuple(checks),
        expectations=tuple(expectations),
        expected_output=expected_output,
        inputs=fields.inputs(node),
        timeout_seconds=fields.timeout(node),
        case_type=fields.text(node, "case_type", "scenario_type"),
        skill=fields.text(node, "skill"),
    )


def _expected(fields: Fields, case: Node) -> Iterator[Node]:
    for key in _EXPECTATION_KEYS:
        node = case.first(key)
        if key == "expected_behavior" and node and isinstance(node.value, str):
            yield node
        else:
            yield from fields.items(case, key)


def _expectation(fields: Fields, item: Node) -> str:
    if isinstance(item.value, dict):
        text = fields.text(item, "description", "text", "assertion", "name")
    else:
        text = fields.scalar(item, "an expectation")
    if not text.strip():
        advice = "Write it as a string, or as an object with a `description`"
        raise InvalidError(item.head, "an expectation has no text", advice)
    return text


def _file_checks(fields: Fields, item: Node) -> list[CodedCheck]:
    path, pattern = fields.text(item, "path"), fields.text(item, "pattern")
    if pattern.startswith("*") or (pattern and path.endswith("/")):
        # No regex starts with `*`, and a folder has no text: this pattern names files in `path`.
        return [CodedCheck("file_created", f"{path.rstrip('/')}/{pattern}", item.head)]
    checks = [CodedCheck("file_created", path, item.head)]
    if pattern:
        checks.append(fields.verified(CodedCheck("matches", pattern, item.head, within=path)))
    return checks
