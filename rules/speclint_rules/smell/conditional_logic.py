from speclint import (
    Assertion,
    Criteria,
    Exit,
    Gap,
    NotApplicable,
    Parameters,
    Pass,
    Rule,
    Sample,
    Test,
    Unsure,
    Verdict,
    Verdicts,
    gaps,
    is_unconditional,
    same,
    sign_in_around,
    supply_of,
)
from speclint_rules.smell._gaps import (
    accepted_failure,
    explain,
    is_oversight,
    only_chooses_to_raise,
)
from speclint_rules.smell._handlers import expects_the_error, raises_by_itself
from speclint_rules.smell._loops import is_known_filled, is_written_empty, may_hide_a_bug


class ConditionalLogic(Rule):
    """A test that can pass without reaching any of its checks.

    ## What it does

    Follows each path through a test, for each of its parameter sets, and reports:

    - checks that run only in an exception handler, or behind a condition that never holds;
    - an `else` that accepts the very failure that the `if` was written to catch;
    - checks that all sit in a loop, or an `all`, over a result whose size is never checked;
    - a parameter set that takes a path with no check.

    A loop is reported only if its collection is what the test's own call or request gave back, or
    rows that only that call can have stored, and no other test in the file needs it to
    hold something.

    Any other path without a check is undecided. So are a loop over fixtures or settings, a loop
    that only forbids something or that acts on each item, a loop in a smoke test, a handler in
    a test that allows the code to succeed, one around a bare import, and one that only steps past
    an error which the test beside it expects.

    ## Why it matters

    The bug that the test is there to catch is often what sends it down the silent path: nothing is
    raised, or the list comes back empty.

    ## Look-alikes

    A branch is fine when every arm asserts or fails, or beside a check that always runs. So are
    loops over the test's own data or a constant, and branches that only build a value.

    ## Example

    ```ruby
    RSpec.describe Kiln do
      it "logs each firing as done" do
        Kiln.new.fire_all.each { |firing| expect(firing).to be_done }
      end
    end
    ```

    ## Better

    ```ruby
    RSpec.describe Kiln do
      it "logs each firing as done" do
        expect(Kiln.new.fire_all.map(&:done?)).to eq([true, true])
      end
    end
    ```
    """

    slug = "conditional-logic"
    default = True
    yields_to = ("rotten-green", "tautology-theatre")
    criteria = Criteria(
        1,
        "Some path through this test reaches no assertion. Fail it if broken production code could "
        "send it down that path, so that it passes while its title is false. Pass it if the test's "
        "own setup guarantees that the assertion runs, if the condition is about the platform or "
        "the environment, or if the silent path is an outcome that the title accepts.",
        [
            Sample(
                "fail",
                "spec/a_spec.rb",
                'describe(Kiln) { it("returns a hot probe") '
                "{ probe = Kiln.probe; expect(probe.degrees).to eq(900) if probe } }",
            ),
            Sample(
                "pass",
                "spec/a_spec.rb",
                'describe(Kiln) { it("uses a forward slash on Unix") '
                '{ expect(Kiln.log).to eq("a/b") unless Gem.win_platform? } }',
            ),
        ],
    )

    def check_test(self, test: Test) -> Verdicts:
        checks = _own_checks(test)
        if not checks:
            yield NotApplicable("it has no assertion")
        elif any(map(is_unconditional, checks)):
            yield Pass("one of its checks always runs")
        elif test.purpose == "fuzz":
            yield Pass("a fuzz test takes whatever path its input leads to", near_miss=True)
        else:
            yield _follow_paths(test, checks)


def _own_checks(test: Test) -> list[Assertion]:
    """Without the checks that setup code makes on itself."""
    checks = [
        check
        for check in test.assertions
        if (root := check.context.frame.root).kind == "body"
        or (not root.everywhere and (root.kind != "before" or check.kind == "interaction"))
    ]
    if checks and any(guard.kind == "handler" for guard in checks[-1].guards):
        return [check for check in checks if not sign_in_around(test, check)]
    return checks


def _follow_paths(test: Test, checks: list[Assertion]) -> Verdict:
    steps: list[Assertion | Exit] = [*checks]
    steps += [step for step in test.steps if isinstance(step, Exit) and step.in_body]
    doubt = None
    paths = [(parameters, gaps(steps, parameters)) for parameters in test.parameter_sets or ({},)]
    never_checks = bool(test.parameter_sets) and all(
        any(gap.kind == "never" for gap in found or ()) for _, found in paths
    )
    for parameters, found in paths:
        if not found or any(is_known_filled(test, gap) for gap in found):
            continue
        if any(raises_by_itself(test, gap) for gap in found):
            continue
        if only_chooses_to_raise(test, found, never_checks):
            continue
        uncertain = [gap for gap in found if not _is_certain(test, gap, checks, parameters)]
        if any(not same(gap.collection, found[0].collection) for gap in found):
            uncertain = uncertain or list(found)  # several things must come back empty at once
        gap = (uncertain or found)[0]
        if not uncertain and not (gap.kind != "loop" and _may_check_elsewhere(test, gap)):
            return explain(test, gap, parameters)
        doubt = doubt or explain(test, gap, parameters)
    if doubt:
        return Unsure("Could broken code make this test pass without reaching a check?", doubt)
    return accepted_failure(checks) or Pass("every path reaches a check", near_miss=True)


def _may_check_elsewhere(test: Test, gap: Gap) -> bool:
    """Whether an unresolved helper, called for what it does, lies on the silent path."""
    used = {part for call in test.calls for part in (call.receiver, *call.args)}
    used |= {binding.value for binding in test.bindings}
    start = gap.check.order if gap.kind == "handler" else -1  # what comes first sets up the error
    return any(
        call.callee == "unresolved"
        and call.in_body
        and call.order > start
        and gap.guard not in call.guards
        and call not in used
        for call in test.calls
    )


def _is_certain(test: Test, gap: Gap, checks: list[Assertion], parameters: Parameters) -> bool:
    if gap.kind == "handler":
        return expects_the_error(test, gap, checks)
    if gap.kind == "never":
        return is_oversight(test, gap, parameters) and not _opts_out(gap, parameters)
    if gap.collection is None:
        return False
    if is_written_empty(test, gap.collection):
        return True
    is_produced = supply_of(gap.collection, parameters) == "production"
    return is_produced and may_hide_a_bug(test, gap, checks)


def _opts_out(gap: Gap, parameters: Parameters) -> bool:
    """`None` for the expected value is how a row says that running the code is enough."""
    condition = gap.guard.subject if gap.guard else None
    if condition is None or (condition.form, condition.name) != ("operator", "is not"):
        return False
    given = parameters.get(condition.args[0].name)
    return given is not None and given.name == "nil" and condition.args[0] in gap.check.expected
