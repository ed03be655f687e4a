from http import HTTPStatus

from speclint import Criteria, Fail, Kind, Related, Rule, Sample, Test, Unsure, Verdicts

from ._shared.files import is_shared_with_other_files
from ._shared.steps import CANNOT_FAIL, own_checks, own_steps, plain, terms_in
from ._shared.words import words

_STATUSES = frozenset(HTTPStatus)
_HELP = "Rename the test if the title is wrong, or change the test if the title is right"
_CRITERIA = """Take the title, with those of its groups, as a claim about the code under test. \
Fail if the test could pass while that claim is false. Picture the simplest break of exactly that \
behaviour (the step is left out, the filter or the sort is dropped, the argument is ignored) and \
trace the test against it, with its real data. Look for these in particular:
- A check demands another outcome than the title, or the title's outcome is never checked.
- The setup misses the case or the code path that the title names, so the result has another cause.
- The data cannot tell right from wrong: values that are equal, already in order, or the default.
- A negative check holds anyway: it names a value, a spelling or a record that could never appear.
- A check is satisfied by something else: other text on the page, a substring, the setup, or \
another error. Or it reads the wrong item.
- The action or a check never runs: a lazy `let` or result that nothing forces, a loop over what \
the setup leaves empty, a coroutine that nothing awaits.
- A stub, a helper or a matcher accepts anything, or the checked object is always true.
Name the bug that gets through, and start the reason with `Rename` (the title is wrong), \
`Strengthen` (a check or an input is missing) or `Investigate` (unclear which). Pass if the code \
checks the claim in other words, if the title is merely terse, or if the test only leaves out \
cases that its title does not name."""
_SAMPLE = """RSpec.describe "Sessions" do
  it "redirects a guest" do
    get "/account"
    expect({}).to {}
  end
end
"""


class NamingLies(Rule):
    """The title promises one thing, and the assertions check another.

    ## What it does

    Asks of every test whether it could pass while its title is false: its setup misses the case,
    its data cannot tell right from wrong, or its check holds for another reason. Only a reader can
    tell, so without a judge the tests are not assessed. The answer names the bug that gets through,
    and says whether to rename the test, strengthen it or investigate.

    A title that ends in a truth value or holds a status code, in a test that expects another, is
    listed as a question of its own.

    ## Why it matters

    People read titles to learn what is covered. Either this title misleads them, or the test
    enshrines the very bug that it was written to catch.

    ## Look-alikes

    Terse titles, synonyms, negative cases and words that describe the input are fine.

    ## Example

    ```ruby
    RSpec.describe Voucher do
      it "returns true once it has expired" do
        expect(Voucher.new(ends_on: Date.new(2001, 1, 1)).expired?).to be(false)
      end
    end
    ```

    ## Better

    ```ruby
    RSpec.describe Voucher do
      it "returns true once it has expired" do
        expect(Voucher.new(ends_on: Date.new(2001, 1, 1)).expired?).to be(true)
      end
    end
    ```
    """

    slug = "naming-lies"
    yields_to = CANNOT_FAIL
    sees_unincluded = True
    kinds = (
        Kind(
            "other-outcome", "The title names one value, and a check expects another.", "question"
        ),
        Kind("unproven-title", "The test could pass while its title is false.", "reading"),
    )
    criteria = Criteria(
        1,
        _CRITERIA,
        (
            Sample("fail", "spec/session_spec.rb", _SAMPLE.format("User.count", "eq(0)")),
            Sample("pass", "spec/session_spec.rb", _SAMPLE.format("response", "bounce_to_login")),
        ),
    )

    def check_test(self, test: Test) -> Verdicts:
        question = "Could this test pass while its title is false? Which bug gets through?"
        if is_shared_with_other_files(test):
            question += " It is shared, so assume nothing about the setup of those who include it."
        elif test.state != "runs":
            return ()
        title = test.header.first_line()
        for check in own_checks(test):
            expected = plain(check.expected[0]).literal if check.expected else None
            if not check.negated and (named := _other_value_named(test, expected)):
                message = (
                    f"The title says `{named}`, but the test expects `{str(expected).lower()}`"
                )
                fault = Fail(check.span.first_line(), message, _HELP, kind="other-outcome")
                fault = fault._replace(related=[Related(title, "the title")])
                return (Unsure(f"{message}. {question}", fault),)
        message = "This test can pass while its title is false"
        return (Unsure(question, Fail(title, message, _HELP, kind="unproven-title")),)


def _other_value_named(test: Test, expected: object) -> str:
    """Returns a literal of the same sort that the title holds, and the test's code does not."""
    title = words(test.title)
    if isinstance(expected, bool):
        named = [word for word in title[-1:] if word in ("true", "false")]
    elif isinstance(expected, int) and expected in _STATUSES:
        named = [word for word in title if word.isdecimal() and int(word) in _STATUSES]
    else:
        return ""
    if not named or str(expected).lower() in title:
        return ""
    in_code = {term.lower() for term in terms_in(own_steps(test))}
    return named[0] if in_code.isdisjoint(named) else ""
