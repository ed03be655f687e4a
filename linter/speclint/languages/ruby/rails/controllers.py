"""A controller's action, with the filters that run for it."""

import re
from functools import partial
from typing import NamedTuple

from speclint.languages.ruby.rails.code import AppCode
from speclint.languages.ruby.rails.literals import strings
from speclint.languages.ruby.rails.outbound import AppMethod, OutboundTracer, find_method, is_short
from speclint.languages.ruby.rails.outline import ClassOutline, Macro
from speclint.model.rails import Action, OutboundCall

_HALTS = re.compile(r"\b(?:head|render|redirect_to|raise|\w*authenticate\w*)\b")
_FILTERS = frozenset(
    f"{prefix}{when}_action"
    for prefix in ("", "prepend_", "append_", "skip_")
    for when in ("before", "around", "after")
)


class _Declaration(NamedTuple):
    macro: Macro
    names: list[str]
    only: list[str] | None
    excepted: list[str]
    always: bool  # it has no `if` or `unless`


def read_action(
    code: AppCode, controller: str, action: str, clients: frozenset[str]
) -> Action | None:
    definition = code.find(code.words.camelize(f"{controller}_controller"))
    if definition is None:
        return None
    tracer = OutboundTracer(code, clients)
    outbound: list[OutboundCall] = []
    filters = _filters(code, definition, action)
    for name, (home, macro, always) in filters.items():
        if method := find_method(code, definition, name, False):
            outbound += tracer.calls_from(method, True, always)
        elif block := macro.node.child_by_field_name("block"):
            outbound += tracer.calls_from(AppMethod(definition, home, block), True, always)
    span = None
    if method := find_method(code, definition, action, False):
        span = method.home.source.span(method.node)
        outbound += tracer.calls_from(method, False, True)
    own = (
        definition.source.span(definition.methods[name])
        for name in filters
        if name in definition.methods
    )
    halting = (
        [code for code in own if is_short(code) and _HALTS.search(code.text)] if outbound else []
    )
    outbound = [call._replace(code=(*halting, *call.code)) for call in outbound]
    names = tuple(name for name in filters if not name.startswith("block "))
    return Action(definition.name, span, names, tuple(outbound))


def _filters(
    code: AppCode, controller: ClassOutline, action: str
) -> dict[str, tuple[ClassOutline, Macro, bool]]:
    """Returns each filter of an action, parents' first, and whether it always runs."""
    found: dict[str, tuple[ClassOutline, Macro, bool]] = {}
    for home in reversed(code.lineage(controller)):
        declared = code.project.memo(("filters", home), partial(_declared, home))
        for macro, names, only, excepted, always in declared:
            applies = (only is None or action in only) and action not in excepted
            for name in names:
                if not macro.name.startswith("skip_"):
                    found.pop(name, None)  # declaring a filter again replaces it
                    if applies:
                        found[name] = home, macro, always
                elif applies and name in found and always:
                    del found[name]
                elif applies and name in found:
                    found[name] = (*found[name][:2], False)
    return found


def _declared(home: ClassOutline) -> list[_Declaration]:
    return [
        _Declaration(
            macro,
            strings(macro.args) or [f"block {home.name} {macro.node.start_byte}"],
            strings(macro.options["only"]) if "only" in macro.options else None,
            strings(macro.options.get("except")),
            not macro.options.keys() & {"if", "unless"},
        )
        for macro in home.calls(_FILTERS)
    ]
