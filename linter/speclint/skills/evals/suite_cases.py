"""`suite.yaml`."""

from functools import partial

from speclint.model.errors import did_you_mean
from speclint.model.evals import CaseKind, CheckKind, CodedCheck, EvalCase, EvalFault, EvalFile
from speclint.model.tree import Node
from speclint.skills.evals.fields import Fields, InvalidError

_KINDS: dict[str, CaseKind] = {
    "activation": "activation",
    "functional": "functional",
    "edge-case": "edge-case",
    "edge": "edge-case",
    "regression": "regression",
}
_OPERANDS: dict[CheckKind, str] = {
    "file_created": "path_glob",
    "contains": "text",
    "matches": "pattern",
    "equals": "value",
}


def read(root: Node, fields: Fields) -> EvalFile:
    if not root.has("test_cases"):
        advice = "List the cases under `test_cases:`, beside `skill:`"
        raise InvalidError(root.head, "it has no `test_cases` list", advice)
    name = fields.text(root, "skill")
    if not name:
        advice = "Add `skill:` with the skill's name"
        fields.faults.append(EvalFault(root.head, "it has no `skill`", advice, fatal=False))
    return fields.file("suite.yaml", fields.items(root, "test_cases"), partial(_case, fields), name)


def _case(fields: Fields, node: Node) -> EvalCase:
    name = fields.text(node, "id")
    if not name:
        raise InvalidError(node.head, "a case has no `id`", "Add one: runs are compared by id")
    kind = _KINDS[_choice(fields, node, f"the case `{name}`", list(_KINDS))]
    if not node.has("user_input"):
        advice = "Add the request that it tests, or `user_input: null` for none"
        raise InvalidError(node.head, f"the case `{name}` has no `user_input`", advice)
    should_activate = fields.boolean(node, "expected_activation")
    if kind == "activation" and should_activate is None:
        message = f"the activation case `{name}` has no `expected_activation`"
        raise InvalidError(node.head, message, "Set it to `true` or `false`")
    checks = [_check(fields, item) for item in fields.items(node, "expected_outputs")]
    if (error := node.first("expected_error")) and error.value != "":
        checks.append(CodedCheck("expected_error", fields.text(node, "expected_error"), error.head))
    criteria = [fields.scalar(item, "a criterion") for item in fields.items(node, "judge_criteria")]
    fields.text(node, "description")  # unused, but it may hold a placeholder
    case = EvalCase(
        id=name,
        kind=kind,
        prompt=fields.text(node, "user_input"),
        span=(node.first("id") or node).head,
        should_activate=should_activate,
        checks=tuple(checks),
        expectations=tuple(criteria),
        inputs=fields.inputs(node),
        timeout_seconds=fields.timeout(node),
    )
    if kind != "regression" and should_activate is None and not checks and not criteria:
        advice = "Add `expected_outputs`, `expected_error` or `judge_criteria`"
        fault = EvalFault(case.span, f"the case `{name}` checks nothing", advice, fatal=False)
        fields.faults.append(fault)
    return case


def _check(fields: Fields, node: Node) -> CodedCheck:
    name = _choice(fields, node, "an entry of `expected_outputs`", list(_OPERANDS))
    kind, key = next(entry for entry in _OPERANDS.items() if entry[0] == name)
    operand = node.first(key)
    if operand is None:
        raise InvalidError(node.head, f"a `{kind}` check has no `{key}`", f"Add `{key}:`")
    return fields.verified(CodedCheck(kind, fields.text(node, key), operand.head))


def _choice(fields: Fields, node: Node, what: str, kinds: list[str]) -> str:
    kind = fields.text(node, "kind")
    if kind not in kinds:
        message = f"{what} has the unknown kind `{kind}`" if kind else f"{what} has no `kind`"
        listed = ", ".join(f"`{known}`" for known in kinds if known != "edge")
        advice = f"Use one of {listed}.{did_you_mean(kind, kinds)}"
        raise InvalidError((node.first("kind") or node).head, message, advice)
    return kind
