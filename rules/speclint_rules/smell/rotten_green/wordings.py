"""Each reason why a check is dead, in words."""

from typing import NamedTuple

from speclint import DeadReason


class Wording(NamedTuple):
    kind: str
    message: str  # takes the check's `{code}`, and the `{name}` and the text of its `{value}`
    help: str
    cause: str = ""  # a label for `DeadCheck.cause`


WORDINGS: dict[DeadReason, Wording] = {
    "no-matcher": Wording(
        "no-matcher",
        "This expectation has no matcher, so it checks nothing",
        "Finish it with a matcher",
    ),
    "no-block": Wording(
        "no-matcher",
        "`{code}` guards no code, so it checks nothing",
        "Put the code that it should watch inside it",
    ),
    "matcher-in-block": Wording(
        "no-matcher",
        "The matcher is inside `expect`, so the expectation is never applied",
        "Close `expect` first, then apply the matcher to it",
    ),
    "plain-method": Wording(
        "no-matcher",
        "An ordinary method is called on the expectation, so no matcher runs",
        "Apply a matcher instead",
    ),
    "unapplied-matcher": Wording(
        "no-matcher",
        "The matcher `{code}` is never applied",
        "Give it its own expectation, or join the two with `.and`",
    ),
    "called-early": Wording(
        "no-matcher",
        "`{code}` is given a call's result, and passes because that cannot be called",
        "Make the call inside a block that expects the error",
    ),
    "unset-variable": Wording(
        "unset-variable",
        "Nothing sets `{name}` for this test, so it is nil",
        "Use the value that the test means",
    ),
    "ignored-argument": Wording(
        "ignored-argument",
        "`{value}` is a second locator, and is ignored",
        "Pass it by a keyword, such as `text:`",
    ),
    "ignored-option": Wording(
        "ignored-argument",
        "This check never looks at `{name}`",
        "Check that value with an assertion or a selector that reads it",
    ),
    "overwritten-case": Wording(
        "lost-case",
        "`{code}` replaces the value of each case before anything reads it",
        "Remove the assignment",
    ),
    "lost-operand": Wording(
        "ignored-argument",
        "`{value}` is never checked, as `&&` gives only its right side",
        "Check each value by itself",
    ),
    "stolen-block": Wording(
        "uncalled-check",
        "The `do` block goes to the assertion and not to `{name}`, so it never runs",
        "Write the block in braces",
    ),
    "discarded": Wording(
        "discarded-check",
        "The result of `{code}` is thrown away, so it cannot fail the test",
        "Assert the result",
    ),
    "unraised": Wording("discarded-check", "This exception is built but never raised", "Raise it"),
    "uncalled-mock": Wording(
        "misspelt-assertion", "This assertion is named but never called", "Add the parentheses"
    ),
    "assigned-mock": Wording(
        "misspelt-assertion", "This assertion is assigned to, and never called", "Call it"
    ),
    "misspelt-mock": Wording(
        "misspelt-assertion",
        "A mock has no assertion `{name}`, so this checks nothing",
        "Call one of the mock's own assertions",
    ),
    "no-calls": Wording(
        "misspelt-assertion",
        "Any calls include those of an empty list, so this checks nothing",
        "Assert that the mock was not called",
    ),
    "unconnected": Wording(
        "unconnected-mock",
        "The code under test never gets this mock, so it cannot call it",
        "Pass the mock in, or patch it in place",
        "made here",
    ),
    "later-case": Wording(
        "unreachable-check",
        "The block ends at its first error, so a later case of `{code}` is not tried",
        "Expect the error for each case by itself",
    ),
    "in-thread": Wording(
        "swallowed-check",
        "This check runs in a thread, so its failure does not reach the test",
        "Keep the value, and check it after joining the thread",
    ),
    "after-return": Wording(
        "unreachable-check",
        "This check is never reached",
        "Remove the early exit, or the check",
        "the code always leaves here",
    ),
    "after-raise": Wording(
        "unreachable-check",
        "This check comes after the call that raises, so it never runs",
        "Move it out of the block that expects the error",
        "the block ends here",
    ),
    "interrupted": Wording(
        "unreachable-check",
        "This check is skipped when its block raises, and the test expects it to",
        "Put the check for the error inside this one",
        "the error is expected here",
    ),
    "never-called": Wording(
        "uncalled-check",
        "This code is in a function that is never called",
        "Make the test reach the function, or move the code into the test",
        "defined here",
    ),
    "ignored-block": Wording(
        "uncalled-check",
        "This check is in a block that its receiver never calls",
        "Move the check out of the block",
        "this ignores the block",
    ),
    "never-iterated": Wording(
        "uncalled-check",
        "This check is in a lazy iterator that nothing reads, so it never runs",
        "Use a loop",
    ),
    "never-awaited": Wording(
        "not-awaited",
        "Nothing awaits this call, so the test goes on without it",
        "Await it",
    ),
    "too-late": Wording(
        "not-awaited",
        "The test ends before the checks in this callback run",
        "Await each step in the test's own body",
    ),
    "unknown-matcher": Wording(
        "misspelt-assertion",
        "There is no assertion `{name}`, so this checks nothing",
        "Use one of the library's own assertions",
    ),
    "swallowed": Wording(
        "swallowed-check",
        "If this check fails, the failure is caught and dropped",
        "Catch only the error that you expect, or move the check out of the protected code",
        "caught here",
    ),
}
