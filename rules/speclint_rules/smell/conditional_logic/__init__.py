from speclint import (
    Assertion,
    Criteria,
    Exit,
    Fail,
    Gap,
    Kind,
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
    sign_in_around,
)

from .accepted_failure import accepted_failure
from .branch import branch
from .callback import unrequired_callback, unrequired_stub
from .empty_loop import empty_loop, unsized_result
from .handler import handler

_QUESTION = "Which bug would let this test pass without reaching its check?"


class ConditionalLogic(Rule):
    """A test that can pass without reaching any of its checks.

    ## What it does

    Follows each path through a test, for each of its parameter sets. It reports checks that run
    only in the handler of an error that nothing requires, or behind a condition that never holds.
    It asks about any other path without a check, such as a loop over a result that may be empty.

    ## Why it matters

    The bug that the test is there to catch is often what sends it down the silent path: nothing is
    raised, or the list comes back empty.

    ## Look-alikes

    A branch is fine when every arm asserts or fails, or beside a check that always runs. So are
    loops over the test's own data or a constant, loops over a result whose size a test beside it
    checks, and branches that only build a value.

    ## Example

    ```ruby
    RSpec.describe Kiln do
      it "names the cracked shelf" do
        Kiln.new.fire(:wet)
      rescue Kiln::Cracked => error
        expect(error.shelf).to eq(2)
      end
    end
    ```

    ## Better

    ```ruby
    RSpec.describe Kiln do
      it "names the cracked shelf" do
        expect { Kiln.new.fire(:wet) }.to raise_error(Kiln::Cracked, /shelf 2/)
      end
    end
    ```
    """

    slug = "conditional-logic"
    default = True
    priority = "high"
    yields_to = ("rotten-green", "tautology-theatre")
    kinds = (
        Kind("handler", "The only checks are in a handler, and nothing fails if no error comes."),
        Kind("dead-branch", "The checks are behind a condition that does not hold."),
        Kind("accepted-failure", "An `else` only confirms the failure that its `if` tests for."),
        Kind("callback", "The only checks are in a listener or a stub that need not be called."),
        Kind("branch", "One arm of a condition checks nothing.", "question"),
        Kind("empty-loop", "The checks are on each item of what may be empty.", "question"),
    )
    criteria = Criteria(
        1,
        "Some path through this test reaches no assertion. Fail it if broken production code could "
        "send it down that path, so that it passes while its title is false. Pass it if the test's "
        "own setup guarantees that the assertion runs, if the condition is about the platform or "
        "the environment, or if the silent path is an outcome that the title accepts. A loop over "
        "checked-in data, settings or a registry is a pass, and so is a parameter set that is "
        "there to show that the code does not raise.",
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
        checks = [check for check in test.assertions if not _is_part_of_setup(test, check)]
        if not checks:
            yield NotApplicable("it has no assertion")
        elif test.purpose == "fuzz":
            yield Pass("a fuzz test takes whatever path its input leads to")
        elif verdict := unrequired_callback(test, checks) or unrequired_stub(test, checks):
            yield verdict
        elif not any(map(is_unconditional, checks)):
            yield _follow_paths(test, checks)
        elif fault := unsized_result(test, checks):
            yield Unsure(_QUESTION, fault, "beside-other-checks")
        else:
            yield Pass("one of its checks always runs")


def _is_part_of_setup(test: Test, check: Assertion) -> bool:
    root = check.frame.root
    if root.kind == "body":
        has_others = check is not test.assertions[-1]
        return has_others and sign_in_around(test, check) is not None
    return root.everywhere or (root.kind == "before" and check.kind != "interaction")


def _follow_paths(test: Test, checks: list[Assertion]) -> Verdict:
    steps: list[Assertion | Exit] = [*checks]
    steps += [step for step in test.steps if isinstance(step, Exit) and step.in_body]
    paths = [(given, gaps(steps, given)) for given in test.parameter_sets or ({},)]
    none_checks = all(any(gap.kind == "never" for gap in found or ()) for _, found in paths)
    doubt = None
    for given, found in paths:
        faults = [_fault(test, gap, given, none_checks) for gap in found or ()]
        if not faults or None in faults:  # one check that is sure to run is enough
            continue
        judged = [fault for fault in faults if fault]
        unproven = next((fault for fault, is_proven in judged if not is_proven), None)
        if unproven is None:
            return judged[0][0]
        doubt = doubt or unproven
    if doubt:
        return Unsure(_QUESTION, doubt)
    return accepted_failure(checks) or Pass("every path reaches a check", near_miss=True)


def _fault(test: Test, gap: Gap, given: Parameters, none_checks: bool) -> tuple[Fail, bool] | None:
    """Returns the fault and whether the code proves it, or None if the gap is harmless."""
    if gap.kind == "loop":
        return empty_loop(test, gap)
    return handler(test, gap) if gap.kind == "handler" else branch(test, gap, given, none_checks)
