"""Checks that RSpec, Minitest, Mocha and Ruby's own library take and then ignore."""

from collections.abc import Iterator, Mapping

from speclint.interpret.dead_checks import mark_dead_checks
from speclint.interpret.dead_checks.marking import Dead, dead_assertion
from speclint.languages.ruby.libraries import slips
from speclint.languages.ruby.libraries.fixes import add_fixes
from speclint.languages.ruby.libraries.ignored_arguments import ignored_arguments
from speclint.languages.ruby.tracer import RubyTracer
from speclint.model.context import Frame
from speclint.model.steps import DeadCheck
from speclint.model.tests import Trace
from speclint.model.values import Matcher, Value

# A `do` block after `.to matcher` goes to the matcher, and these never call it.
_BLOCKLESS_MATCHERS = frozenset(
    """eq eql equal be be_a be_an be_kind_of be_instance_of be_an_instance_of be_nil be_truthy
    be_falsey include match match_array contain_exactly start_with end_with have_attributes
    respond_to output to_stdout to_stderr yield_control have_http_status redirect_to by from to
    expects stubs returns""".split()
)
_BLOCKLESS_CLASSES = frozenset({"Tempfile", "File", "IO", "StringIO"})  # `open` takes the block
_VALUE_CHECKS = ("equality", "identity", "truthiness", "containment", "pattern", "type", "presence")
_AGGREGATE = "aggregate_failures"
_REPLACE_THE_BLOCK = ("and_call_original", "and_wrap_original")


def finish_checks(t: RubyTracer, metadata: Mapping[str, str]) -> None:
    """Marks the dead checks of a finished trace, and gives them their fixes."""
    guarded = [check for check in t.trace.assertions if check.context.guards and check.in_body]
    if guarded and _aggregates_failures(t, metadata, guarded[0].frame.root):
        for check in guarded:
            check.failure = "deferred" if check.failure == "assertion" else check.failure
    passes = (
        _in_ignored_blocks,
        ignored_arguments,
        slips.lost_operands,
        slips.misused_blocks,
    )
    add_fixes(t, mark_dead_checks(t.trace, *passes, lambda _: slips.unset_variables(t)))


def _aggregates_failures(t: RubyTracer, metadata: Mapping[str, str], body: Frame) -> bool:
    """Returns whether RSpec may collect the example's failures, so that no `rescue` sees them."""
    if _AGGREGATE in metadata:
        return metadata[_AGGREGATE] != "false"
    return _AGGREGATE in body.span.text or t.scope.suite.library.aggregates_failures


def _in_ignored_blocks(trace: Trace) -> Iterator[Dead]:
    reports: dict[Value, DeadCheck] = {}  # one for each block, at its first check
    for check in trace.assertions:
        for guard in check.context.guards:
            taker = guard.subject if guard.kind == "callback" else None
            if taker is not None and _ignores_its_block(trace, taker):
                dead = dead_assertion(check, "ignored-block", taker.span.first_line(), taker.frame)
                yield Dead(reports.setdefault(taker, dead.check), check)
                break


def _ignores_its_block(trace: Trace, taker: Value) -> bool:
    if not isinstance(taker, Matcher):
        owner = taker.receiver
        return taker.name == "new" and owner is not None and owner.name in _BLOCKLESS_CLASSES
    if taker.name in _BLOCKLESS_MATCHERS:
        return True
    for check in trace.assertions:
        if taker in check.chain:
            is_minitest = check.matcher.startswith(("assert", "refute", "must_", "wont_"))
            if (is_minitest and check.kind in _VALUE_CHECKS) or (
                check.kind == "raises" and check.negated
            ):
                return True
    chains = (double.chain for double in trace.doubles if taker in double.chain[:-1])
    return any(chain[-1].name in _REPLACE_THE_BLOCK for chain in chains)
