import re

from speclint import (
    Assertion,
    Binding,
    Call,
    Criteria,
    DeadCheck,
    Fail,
    NotApplicable,
    Option,
    Pass,
    Related,
    Rule,
    Sample,
    Test,
    TestFile,
    Unsure,
    Verdict,
    Verdicts,
)
from speclint_rules.smell._dead_checks import explain
from speclint_rules.smell._intent import (
    hints_at_smoke_test,
    is_meant_to_be_dropped,
    is_scratch,
    is_smoke_test,
    may_raise_on_failure,
    says_not_raising,
    why_empty,
)

_EXPECTED_NAME = r"expect|want|result|output"
_RUNS_CODE = r"compile|import|require|load|exec|eval|run|call|output|open|system|lint"
_ONLY_WORKS = re.compile(
    r"\b(?:renders|returns)(?: successfully| ok| fine| cleanly| immediately| early)?$"
)
_AS_A_NOUN = r"\b(?:follow\w*|handl\w+|allows|accepts|the|of|with|without|for|on|no|many) \w+"
_GIVES_A_RESULT = r"(?:\A|\n)\s*return [\"'{]"
_SMOKE_TEST = "Is running without an error all that this test claims?"
_ADD_A_CHECK = "Assert the outcome, or say in the title that not raising is the point"


class RottenGreen(Rule):
    """A test that passes although none of its checks can run.

    ## What it does

    Follows a test through its hooks, helpers, fixtures and lambdas, and reports:

    - a dead check, even beside live ones: an `expect` with no matcher, a comparison that is thrown
      away, or an assertion after `return`, after the raising call, or under a rescue that drops it;
    - an empty body;
    - no assertion at all, when the test also runs no production code, leaves a result unread, or
      has a title that promises an outcome (`outcome-verbs` in `[vocabulary]`);
    - a test that the runner never runs: a shadowed name, an uncollected class, an unloaded file.

    Any other test without an assertion is undecided, since most are deliberate smoke tests. So is
    one whose unread results look like a habit: several of them, a new object, or a one-letter name.

    ## Why it matters

    The test stays green whatever the code does, and it tells each reader that the behaviour is
    covered.

    ## Look-alikes

    Checks in helpers, hooks, lambdas and callbacks count, as do message expectations and browser
    calls that raise. A title or comment may say that not raising is the point.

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
    priority = "low"
    sees_unincluded = True
    require_assertion = Option(False, "Fail every test that asserts nothing, smoke tests too.")
    criteria = Criteria(
        1,
        "No assertion was found in this test. Pass it if a helper that it calls evidently asserts, "
        "or if it is a smoke test: its title claims only that the code runs, loads or accepts its "
        "input, and an exception would fail it. Fail it if its title claims an outcome that could "
        "be wrong while the test still passes.",
        [
            Sample("pass", "spec/a_spec.rb", 'describe(Kiln) { it("boots") { Kiln.boot } }'),
            Sample("fail", "spec/a_spec.rb", 'describe(Kiln) { it("heats to 900") { Kiln.boot } }'),
        ],
    )

    def check_file(self, file: TestFile) -> Verdicts:
        if file.never_loaded and file.groups:
            message = f"These examples never run: {file.never_loaded}"
            yield Fail(file.groups[0].header, message, "Rename the file to end in `_spec.rb`")

    def check_test(self, test: Test) -> Verdicts:
        if test.never_runs:
            message = f"This test never runs: {test.never_runs.message}"
            yield Fail(test.header, message, "Make it run, or delete it", related=[test.never_runs])
            return
        dead = [check for check in test.dead_checks if not is_meant_to_be_dropped(test, check)]
        if test.state == "unincluded":  # only its own text is certain without an includer
            dead = [check for check in dead if test.span.contains(check.span)]
        if dead:
            dead = [check for check in dead if not _is_run_for_its_effects(test, check)]
        if dead:
            yield from map(explain, {check.span: check for check in dead}.values())
        elif suspect := next((c for c in test.suspect_checks if c.in_body), None):
            yield Unsure("Was this meant as a check that can fail?", explain(suspect))
        elif test.empty and not _hooks_check(test):
            fault = Fail(test.header, "This test is empty", "Write it, or mark it as pending")
            purpose = why_empty(test)
            yield Unsure(f"Is this test empty on purpose, {purpose}?", fault) if purpose else fault
        elif test.state == "unincluded":
            yield NotApplicable("it is judged where it is included")
        elif any(_is_for(test, check) for check in test.assertions):
            yield Pass("it has a check that can run")
        else:
            yield self._without_assertions(test)

    def _without_assertions(self, test: Test) -> Verdict:
        if test.purpose in ("benchmark", "type-check", "fuzz"):
            return Pass(f"a {test.purpose} test needs no assertion", near_miss=True)
        if says_not_raising(test) and not self.require_assertion:
            return Pass("it says that not raising is the point", near_miss=True)
        fault = Fail(test.header, "This test asserts nothing", _ADD_A_CHECK)
        calls = [call for call in test.calls if not call.frame.root.everywhere]
        if unknown := next((call for call in calls if call.callee == "unresolved"), None):
            return Unsure(f"Does `{unknown.name}` assert, or is this a smoke test?", fault)
        if test.body and re.search(_GIVES_A_RESULT, test.body.text):
            return Unsure("Is this a test, and not a function that is only named like one?", fault)
        defines = any(binding.value.form == "class" for binding in test.bindings)
        if not defines and not any(map(_touches_production, calls)):
            return fault._replace(message="This test asserts nothing and runs no production code")
        if any(one.kind == "http" and one.in_body for one in test.doubles):
            return Unsure(_SMOKE_TEST, fault)  # a request that misses the stub raises
        changed = {link for call in calls if call.name == "[]=" for link in call.chain()}
        unchanged = (one for one in test.bindings if one.value not in changed)
        if results := list(filter(_is_unread_result, unchanged)):
            unread = results[0]
            message = f"This test asserts nothing, and never reads `{unread.name}`"
            related = [Related(unread.span.first_line(), "never read")]
            fault = fault._replace(message=message, related=related)
            may_be_smoke = hints_at_smoke_test(test) or (
                unread.scope == "local" and is_scratch(results)
            )
            return Unsure(_SMOKE_TEST, fault) if may_be_smoke else fault
        if test.assertions:
            return Unsure("Do the suite's own hooks check what this test claims?", fault)
        if (verb := _promised_outcome(test)) and not may_raise_on_failure(test):
            return fault._replace(message=f"The title says `{verb}`, but nothing checks that")
        return fault if self.require_assertion else Unsure(_SMOKE_TEST, fault)


def _is_run_for_its_effects(test: Test, dead: DeadCheck) -> bool:
    """A test that says that a question raises or reports nothing has no use for the answer."""
    if dead.reason != "discarded":
        return False
    checks = [check for check in test.assertions if _is_for(test, check)]
    if not checks:
        return says_not_raising(test)
    is_action = isinstance(dead.value, Call) and checks[0].order > dead.value.order
    return is_action and is_smoke_test(test)


def _promised_outcome(test: Test) -> str:
    """The verb of a title that says what comes out. To render, and no more, is not to raise."""
    title = re.sub(r"should (\w+)", r"\1s", test.title.replace("_", " ").lower())
    words = re.sub(_AS_A_NOUN, "", _ONLY_WORKS.sub("", title)).split()
    return next((word for word in words if word in test.file.vocabulary["outcome-verbs"]), "")


def _is_unread_result(binding: Binding) -> bool:
    if binding.read or binding.frame.kind != "body" or binding.name.startswith("_"):
        return False
    if binding.scope == "parameter":
        return re.search(_EXPECTED_NAME, binding.name) is not None
    value = binding.value
    return binding.scope == "local" and value.in_body and value.origin in ("production", "response")


def _is_for(test: Test, check: Assertion) -> bool:
    """A check that a whole suite's setup makes on every test says little about one of them."""
    root = check.context.frame.root
    return not root.everywhere or root.source.path == test.file.path


def _touches_production(call: Call) -> bool:
    if call.callee == "production" or call.origin in ("response", "record"):
        return True
    return bool(re.search(_RUNS_CODE, call.name)) or any(
        one.origin == "production" or (one.form == "parameter" and one.origin != "literal")
        for one in call.args
    )


def _hooks_check(test: Test) -> bool:
    """Whether an empty body may be the way to run checks that its hooks make on purpose."""
    return any(
        _is_for(test, check)
        and (
            check.frame.root.kind != "before"
            or check.kind == "interaction"
            or not check.frame.caller
        )
        for check in test.assertions
    )
