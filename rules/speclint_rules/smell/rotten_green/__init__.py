from speclint import (
    Criteria,
    Kind,
    NotApplicable,
    Option,
    Pass,
    Rule,
    Sample,
    Test,
    TestFile,
    Verdicts,
)
from speclint_rules.smell.rotten_green.dead_checks import dead_checks
from speclint_rules.smell.rotten_green.empty_test import empty_test, is_empty
from speclint_rules.smell.rotten_green.lost_case import lost_cases
from speclint_rules.smell.rotten_green.never_run import never_run, omitted
from speclint_rules.smell.rotten_green.no_assertion import live_checks, no_assertion
from speclint_rules.smell.rotten_green.unread_result import unread_result


class RottenGreen(Rule):
    """A test that passes although a check in it cannot run, or that never runs itself.

    ## What it does

    Follows a test through its hooks, helpers, fixtures and lambdas. It reports a check that the
    language or the runner keeps from failing the test, even beside live ones, and a test that the
    runner passes over without saying so.

    It asks about a test with no assertion, since many are smoke tests. It also asks where nothing
    may be lost: a result that is dropped when the call may be made for its effect, a bare `expect`
    around the action, or a check on the result of the call that must raise.

    ## Why it matters

    The test stays green whatever the code does, and it tells each reader that the behaviour is
    covered.

    ## Look-alikes

    Checks in helpers, hooks, lambdas and callbacks count, as do message expectations and browser
    calls that raise. A title or a comment that says that not raising is the point spares a test
    the question about its missing assertion. It never hides a finding.

    ## Example

    ```ruby
    RSpec.describe Kiln do
      it "refuses a cold start" do
        expect { Kiln.new(degrees: 4).fire }
      end
    end
    ```

    ## Better

    ```ruby
    RSpec.describe Kiln do
      it "refuses a cold start" do
        expect { Kiln.new(degrees: 4).fire }.to raise_error(Kiln::TooCold)
      end
    end
    ```
    """

    slug = "rotten-green"
    default = True
    priority = "critical"
    sees_unincluded = True
    kinds = (
        Kind("no-matcher", "An expectation and its matcher, or its block, are never joined."),
        Kind("discarded-check", "A comparison, a predicate or an exception is thrown away."),
        Kind("misspelt-assertion", "An assertion is misspelt, misused or never called."),
        Kind("ignored-argument", "A check is given an expected value that it never looks at."),
        Kind("unset-variable", "A check compares with an instance variable that nothing sets."),
        Kind("unverified-mock", "The test expects a call of a mock, and never verifies the mock."),
        Kind("unreachable-check", "A check comes after an exit, or after the call that raises."),
        Kind("uncalled-check", "A check is in a function or a block that nothing calls."),
        Kind("swallowed-check", "A handler or a matcher catches the check's failure and drops it."),
        Kind("unconnected-mock", "A mock must get no call, and nothing but the test holds it."),
        Kind("not-awaited", "Nothing awaits a coroutine or a promise, so the test goes on."),
        Kind("shadowed-test", "A later test of the same name replaces this one."),
        Kind("copied-test", "The same, where the two are identical.", default=False),
        Kind("uncollected-test", "The runner passes over a test, its class or its file."),
        Kind("focused-test", "`only` is left on a test, so the runner skips the others."),
        Kind("uncalled-hook", "A hook holds a check, and the runner never calls it."),
        Kind("lost-case", "A repeated key drops a case, or a literal overwrites each one."),
        Kind("empty-test", "The body runs no code, and nothing shows a reason for that."),
        Kind("unread-result", "A result and its expected value are named, and never compared."),
        Kind("swallowed-action", "The test has no check, and drops any error from its action."),
        Kind("no-assertion", "The test has no check, so only an error can fail it.", "question"),
    )
    require_assertion = Option(False, "Fail every test that asserts nothing, smoke tests too.")
    criteria = Criteria(
        1,
        "No assertion was found in this test, or none for the result that the question names. "
        "Fail it if you can name a bug that gets through: its title claims an outcome that could "
        "be wrong while the test still passes, or the dropped result was evidently meant to be "
        "checked. Pass it if a helper, a stub or an argument evidently does the checking, if the "
        "call is made for its effect, or if it is a smoke test: its title claims only that the "
        "code runs, loads or accepts its input, and an exception would fail it. Pass an empty "
        "test that switches off an inherited one, that is there to run its setup, or whose own "
        "text says that it is empty or retired: it misleads nobody.",
        [
            Sample("pass", "spec/a_spec.rb", 'describe(Kiln) { it("boots") { Kiln.boot } }'),
            Sample("fail", "spec/a_spec.rb", 'describe(Kiln) { it("heats to 900") { Kiln.boot } }'),
        ],
    )

    def check_file(self, file: TestFile) -> Verdicts:
        return map(omitted, file.omissions)

    def check_test(self, test: Test) -> Verdicts:
        if test.never_runs:
            yield never_run(test, test.never_runs)
            return
        yield from lost_cases(test)
        if dead := dead_checks(test):
            yield from dead
        elif test.state == "unincluded" and not test.empty:
            yield NotApplicable("it is judged where it is included")
        elif live_checks(test):
            yield unread_result(test) or Pass("it has a check that can run")
        elif test.purpose != "test":
            yield Pass(f"a {test.purpose} test needs no assertion", near_miss=True)
        elif is_empty(test):
            yield empty_test(test)
        else:
            yield no_assertion(test, self.require_assertion)
