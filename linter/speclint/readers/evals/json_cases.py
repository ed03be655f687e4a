"""`evals.json` in its several dialects, trigger sets, and files of one case."""

from functools import partial

from speclint.model.evals import CodedCheck, EvalCase, EvalFile
from speclint.readers.evals.fields import Fields
from speclint.readers.evals.tree import InvalidError, Node

_PROMPT_KEYS = ("prompt", "query")
_EXPECTATION_KEYS = ("expectations", "assertions", "expected_behavior")


def read(root: Node, fields: Fields) -> EvalFile:
    if isinstance(root.value, list):
        items = root.value
    elif root.has("evals"):
        items = fields.items(root, "evals")
    elif root.has(*_PROMPT_KEYS):
        items = [root]
    else:
        advice = 'Write `{"skill_name": "…", "evals": […]}`.'
        raise InvalidError(root.span.first_line(), "it has no `evals` list", advice)
    name = fields.text(root, "skill_name")
    file = fields.file("evals.json", items, partial(_case, fields), name)
    triggers = file.cases and all(case.kind == "activation" for case in file.cases)
    return file._replace(dialect="triggers") if triggers else file


def _case(fields: Fields, node: Node) -> EvalCase:
    if node.get(*_PROMPT_KEYS) is None:
        raise InvalidError(node.head, "a case has no `prompt`", "Add the request that it tests.")
    checks: list[CodedCheck] = []
    expectations: list[str] = []
    for item in (item for key in _EXPECTATION_KEYS for item in fields.items(node, key)):
        if item.has("path") and fields.text(item, "type") == "file_exists":
            checks += _file_checks(fields, item)
        else:
            expectations.append(_expectation(fields, item))
    expected_output = fields.text(node, "expected_output")
    should_activate = fields.boolean(node, "should_trigger")
    only_activation = should_activate is not None and not (
        checks or expectations or expected_output
    )
    if expected_output and not expectations and not checks:
        expectations = [expected_output]
    return EvalCase(
        id=fields.text(node, "id"),
        kind="activation" if only_activation else "functional",
        prompt=fields.text(node, *_PROMPT_KEYS),
        span=(node.get("id", *_PROMPT_KEYS) or node).head,
        should_activate=should_activate,
        checks=tuple(checks),
        expectations=tuple(expectations),
        expected_output=expected_output,
        inputs=fields.inputs(node),
        timeout_seconds=fields.timeout(node),
        case_type=fields.text(node, "case_type", "scenario_type"),
        skill=fields.text(node, "skill"),
    )


def _expectation(fields: Fields, item: Node) -> str:
    if isinstance(item.value, dict):
        text = fields.text(item, "description", "text", "name")
    else:
        text = fields.scalar(item, "an expectation")
    if not text.strip():
        advice = "Write it as a string, or as an object with a `description`."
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
