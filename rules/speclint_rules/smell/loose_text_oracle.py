import re
from dataclasses import replace

from speclint import (
    Assertion,
    Criteria,
    Fail,
    Kind,
    Pass,
    Rule,
    Sample,
    Test,
    Unsure,
    Value,
    Verdicts,
)

from ._shared.steps import CANNOT_FAIL, own_checks, plain, short_name, string_of
from ._shared.words import words

_HELP = "Check an error class, an exit code or a parsed field, or match the whole message"
_SAMPLE = """from tool import main

def test_{}(capsys):
    main(["{}"])
    assert "{}" in capsys.readouterr().out
"""


class LooseTextOracle(Rule):
    """A word or two of a log or a message is the only sign of the outcome.

    ## What it does

    Asks about a test that only looks for a word or two, such as `success`, `valid` or `error`, in a
    log, in printed output or in the message of a generic error.

    ## Why it matters

    The opposite message matches too: `valid` is in `invalid`, and `error` is in `0 errors`. The
    test passes for the outcome that it was written to catch.

    ## Look-alikes

    A loose match is fine beside a specific error class, an exit code or a parsed field, and so is a
    whole message.

    ## Example

    ```python
    from tool import main

    def test_accepts_the_config(capsys):
        main(["check", "good.toml"])
        assert "valid" in capsys.readouterr().out
    ```

    ## Better

    ```python
    from tool import main

    def test_accepts_the_config(capsys):
        assert main(["check", "good.toml"]) == 0
    ```
    """

    slug = "loose-text-oracle"
    yields_to = (*CANNOT_FAIL, "vacuous-assertion")
    kinds = (Kind("short-phrase", "A word or two is the only check.", "question"),)
    criteria = Criteria(
        1,
        "The test's only check is a short phrase in a log, in output or in a generic error. Fail "
        "if a message about the opposite outcome, or about another failure, would plausibly hold "
        "the phrase too. Pass if only the right outcome would print it.",
        (
            Sample("fail", "tests/test_cli.py", _SAMPLE.format("backs_up", "backup", "backup")),
            Sample("pass", "tests/test_cli.py", _SAMPLE.format("shows_help", "--help", "Usage")),
        ),
    )

    def check_test(self, test: Test) -> Verdicts:
        checks = [
            _unwrapped(candidate) for candidate in own_checks(test) if not _only_captures(candidate)
        ]
        generic = any(_is_generic_error(test, check) for check in checks)
        found = [(check, _short_phrase(test, check, generic)) for check in checks]
        loose = [(check, text) for check, text in found if text]
        if not loose:
            return ()
        others = [check for check, text in found if not text and not _is_bare_error(test, check)]
        if others or len(loose) > 2:
            return (Pass("other checks stand beside its loose match", near_miss=True),)
        check, text = loose[0]
        message = f"`{text}` is the only sign of the outcome, and other messages hold it too"
        fault = Fail(check.span.first_line(), message, _HELP, kind="short-phrase")
        return (Unsure(f"Would a message about another outcome also hold `{text}`?", fault),)


def _only_captures(check: Assertion) -> bool:
    """Returns whether it only marks a failure, or collects the log for a later check."""
    return check.kind == "failure" or (check.kind == "other" and "logs" in check.matcher.lower())


def _unwrapped(check: Assertion) -> Assertion:
    """Returns `any(word in line for line in log)` as the search that it is."""
    actual = check.actual
    items = actual.args[0] if actual and actual.name == "any" and actual.args else None
    if items is None or items.form != "comprehension" or items.args[0].name != "in":
        return check
    sought, text = items.args[0].args
    return replace(check, kind="containment", actual=text, expected=(sought,))


def _short_phrase(test: Test, check: Assertion, generic: bool) -> str:
    """Returns the word or two that a check looks for in a log, in output or in a generic error."""
    if check.negated or check.actual is None:
        return ""
    sought = list(check.expected)
    if check.kind == "raises":
        sought = [
            part for part in sought if part.form == "pattern" and _is_generic_error(test, check)
        ]
    elif check.kind == "interaction" or check.matcher == "output":
        links = (link for link in check.chain if link.name in ("with", "output"))
        sought = [
            argument for link in links for argument in link.args if argument.form == "pattern"
        ]
        if check.matcher != "output" and not _is_stream(test, check):
            return ""
    elif check.kind not in ("containment", "pattern") or not (
        _is_stream(test, check) or (generic and _is_error_text(check.actual))
    ):
        return ""
    text = string_of(sought[0]) if len(sought) == 1 else None
    return text if text and re.fullmatch(r"[A-Za-z][a-z]+(?: [A-Za-z]+)?|[A-Z]+", text) else ""


def _is_stream(test: Test, check: Assertion) -> bool:
    """Returns whether a log or output made the value, whatever the test calls it."""
    value = plain(check.actual) if check.actual else None
    links = [link for part in (value, *value.args[:1]) for link in part.chain()] if value else []
    names = [link.name for link in links]
    names += [link.frame.name for link in links if link.frame.kind == "helper"]
    return not test.file.vocabulary["output-streams"].isdisjoint(words(" ".join(names)))


def _is_error_text(value: Value) -> bool:
    return any(
        link.name in ("message", "str", "value", "exception") for link in plain(value).chain()
    )


def _is_generic_error(test: Test, check: Assertion) -> bool:
    classes = [expected for expected in check.expected if expected.form != "pattern"]
    generic = test.file.vocabulary["generic-errors"]
    return check.kind == "raises" and all(short_name(error) in generic for error in classes)


def _is_bare_error(test: Test, check: Assertion) -> bool:
    return (
        _is_generic_error(test, check)
        and len(check.expected) <= 1
        and not check.negated
        and (all(expected.form != "pattern" for expected in check.expected))
    )
