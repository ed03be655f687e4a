"""Slips in writing a Ruby check, which leave out a part of what it was meant to look at."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from speclint.interpret.dead_checks.discarded import is_comparison
from speclint.interpret.dead_checks.marking import Dead
from speclint.languages.ruby.syntax.origins import LOOPS
from speclint.languages.ruby.tracer import RubyTracer
from speclint.model.context import DeadReason
from speclint.model.steps import Assertion, DeadCheck
from speclint.model.tests import Trace
from speclint.model.values import Call, Value

# Set by Rails before a test starts.
_FRAMEWORK_VARIABLES = frozenset(
    "@controller @request @response @routes @output_buffer @rendered @view @app".split()
)


def lost_operands(trace: Trace) -> Iterator[Dead]:
    """Yields the `"a"` of `include("a" && "b")`, as `&&` gives only its right side."""
    for check in trace.assertions:
        for side in check.expected:
            is_joined = (side.form, side.name) == ("operator", "and")
            if is_joined and check.span.contains(side.span) and is_text(side.args[0]):
                yield beside(check, "lost-operand", side.args[0])


def misused_blocks(trace: Trace) -> Iterator[Dead]:
    """Yields a `do` block that goes to `assert`, and a comparison that ends an error's block."""
    for check in trace.assertions:
        block = check.chain[-1].block if check.chain and check.kind == "raises" else None
        if block and block.form == "function" and block.args and is_comparison(block.args[0]):
            result = block.args[0]
            yield Dead(DeadCheck(result.at, result.context, check.order, "discarded"))
        elif (loop := _loop_without_its_block(trace, check)) is not None:
            yield Dead(DeadCheck(check.at, check.context, check.order, "stolen-block", None, loop))


def unset_variables(t: RubyTracer) -> Iterator[Dead]:
    """Yields the checks on an instance variable that nothing in the test's reach assigns."""
    for check in t.trace.assertions:
        if check.frame.kind != "body" or check.kind not in ("equality", "identity", "containment"):
            continue
        for side in (check.actual, *check.expected):
            if side is not None and _is_unset(t, check, side):
                yield beside(check, "unset-variable", side)


def _is_unset(t: RubyTracer, check: Assertion, value: Value) -> bool:
    name = value.name
    if value.form != "unknown" or not re.fullmatch(r"@\w+", name) or name in _FRAMEWORK_VARIABLES:
        return False
    if t.scope.incomplete or any(binding.name == name for binding in t.trace.bindings):
        return False
    # Code that was not followed may set it: a callback, a mixin, or a helper out of sight.
    if any(map(_may_assign, t.trace.calls)):
        return False
    is_nil_check = value is check.actual and all(side.name == "nil" for side in check.expected)
    if is_nil_check and re.search(rf"{name}\b", t.file.source.text.replace(check.span.text, "")):
        return False  # it stands for "that callback did not run"
    assigned = re.compile(
        rb"%b\b\s*(?:\|\||,[^\n]*)?=[^=~>]|:%b\b" % (name.encode(), name.encode())
    )
    library = t.scope.suite.library
    return not any(assigned.search(library.workspace.view.data(path)) for path in library.paths)


def _may_assign(call: Call) -> bool:
    is_own_method = call.receiver is None and call.callee == "production" and call.name != "assigns"
    return is_own_method or call.callee == "unresolved" or call.name == "instance_variable_set"


def _loop_without_its_block(trace: Trace, check: Assertion) -> Call | None:
    node = check.at
    block = node.child_by_field_name("block") if isinstance(node, Node) else None
    if block is None or block.type != "do_block" or check.kind not in ("truthiness", "presence"):
        return None
    is_last = (call for call in trace.calls if call.name in LOOPS and call.block is None)
    before = range(block.start_byte - 2, block.start_byte + 1)
    return next((c for c in is_last if c.frame is check.frame and c.at.end_byte in before), None)


def is_text(value: Value) -> bool:
    is_string = (value.form, value.name) == ("literal", "string")
    return is_string or value.form in ("template", "pattern")


def beside(check: Assertion, reason: DeadReason, part: Value) -> Dead:
    """Returns the report for one part of a check. The rest of the check stays alive."""
    return Dead(DeadCheck(check.at, check.context, check.order, reason, None, part))
