"""The fields of agents, commands and hooks."""

from collections.abc import Iterator

from speclint import Document, Fail, Instructions
from speclint_rules.plugin._shared.parts import hook_tables, hooks_in
from speclint_rules.plugin.plugin_field_value.shapes import Shape, shape_faults, wrong_value

_GROUP = Shape({"matcher": (str,), "hooks": (list,)}, ["hooks"])
_HOOK_TYPES = {"type": (str,), "command": (str,), "timeout": (int, float)}
_HOOK_NEEDS = {"command": ["command"], "prompt": ["prompt"], "agent": ["prompt"], "http": ["url"]}
_IGNORED = "the host ignores it"


def front_matter_faults(document: Instructions) -> Iterator[Fail]:
    fields = document.front_matter.fields
    for key in ("name", "description", "allowed-tools", "tools"):
        field, is_text = fields.get(key), key in ("name", "description")
        if key == "tools" and document.role != "agent":
            continue
        if field and (field.style == "map" or (is_text and isinstance(field.value, list))):
            wanted = "a string" if is_text else "a string or a list"
            yield wrong_value(field.node, f"`{key}`", wanted, _IGNORED)
    absent = {"name", "description"} - fields.keys()
    if document.role == "agent" and document.project is not None and len(absent) == 1:
        [key] = absent
        message = f"The agent has no `{key}`, so Claude Code does not load it"
        yield Fail(document.header, message, f"Add `{key}`", kind="missing-field")


def hook_faults(document: Document) -> Iterator[Fail]:
    for table in hook_tables(document):
        for event, groups in table.entries:
            if not event.value[:1].isupper():  # a note, or another tool's event
                continue
            if groups.style != "list":
                yield wrong_value(groups, f"`{event.value}`", "a list", _IGNORED)
            for group in groups.items:
                yield from shape_faults(group, _GROUP, f"This entry of `{event.value}`", _IGNORED)
                for hook in hooks_in(group):
                    shape = Shape(_HOOK_TYPES, ["type", *_HOOK_NEEDS.get(hook.text("type"), ())])
                    yield from shape_faults(hook, shape, "The hook", _IGNORED)
