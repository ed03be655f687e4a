"""Whether a double stands for the application itself, or for something outside it."""

from typing import Literal

from speclint import (
    Call,
    Double,
    Value,
)
from speclint_rules.request._shared.example import Example
from speclint_rules.request._shared.records import record_of

Side = Literal["inside", "boundary", "unknown"]
_FRAMEWORK = ("ActiveRecord", "ActionController", "ApplicationRecord", "ApplicationController")
_ACTIVE_RECORD = frozenset(
    {"find", "find_by", "find_by!", "where", "create!", "save", "save!", "update!"}
)
_OWN_KINDS = ("Controller", "Job", "Mailer", "Policy", "Worker", "Serializer")
_SETTINGS = frozenset({"config", "configuration", "logger", "credentials", "secrets"})


def side_of(example: Example, double: Double) -> Side:
    target = double.target
    if target is None:
        return "unknown"
    if double.kind == "constant":
        last = target.name.rpartition("::")[2]
        return "boundary" if last.isupper() else _class_side(example, target.name)
    if double.method in _SETTINGS:
        return "boundary"
    side = _value_side(example, target)
    is_finder = double.method.partition(".")[0] in _ACTIVE_RECORD and target.form == "constant"
    is_plain = double.any_instance and "::" not in target.name and not example.app.found
    return "inside" if side == "unknown" and (is_finder or is_plain) else side


def _value_side(example: Example, target: Value) -> Side:
    links, root = list(target.chain()), target.root
    if root.origin in ("double", "literal", "file") or _SETTINGS.intersection(
        link.name for link in links
    ):
        return "boundary"  # a double matters only where the test swaps it in
    if any(link.origin == "record" or record_of(example, link) for link in links[-2:]):
        return "inside"
    if root.form == "constant":
        return _class_side(example, root.name)
    if root.name in ("controller", "@controller", "stub_model", "mock_model"):
        return "inside"
    return "boundary" if isinstance(root, Call) and root.callee == "framework" else "unknown"


def _class_side(example: Example, written: str) -> Side:
    name = written.removeprefix("::")
    known = example.words["boundaries"] | example.words["http-clients"]
    if name in known or (name.rpartition("::")[2].isupper() and "::" in name):
        return "boundary"
    if own := example.app.own_class(written, example.test.namespace):
        return "boundary" if own.is_client else "inside"
    if name.endswith(("::Config", "::Configuration")) or name in ("Settings", "Config"):
        return "boundary"
    if name.startswith(_FRAMEWORK) or name.endswith("Controller"):
        return "inside"
    outside = known | example.words["service-clients"] | example.words["standard-constants"]
    if name.partition("::")[0] in outside or example.app.is_from_gem(name):
        return "boundary"
    made = (
        call.receiver.name
        for call in example.test.calls
        if call.name == "create!" and call.receiver
    )
    factories = (
        call.args[0].string for call in example.test.calls if call.origin == "record" and call.args
    )
    is_model = name in made or name in {
        (factory or "").title().replace("_", "") for factory in factories
    }
    return "inside" if is_model or name.endswith(_OWN_KINDS) else "unknown"
