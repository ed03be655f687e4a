import re

from speclint import Assertion, Fail, Pass, Related, Rule, Test, Value, Verdicts

from ._files import TEMPORARY, Named, files_behind, is_explained, makes_its_own_files, reads_in
from ._steps import own_checks, values_in

_DATA = re.compile(
    r"(?i)\.(?:\w*json\w?|csv|tsv|ya?ml|xml|txt|gpx|xlsx?|parquet|dat|log|toml|sql)$"
)
_DATA_FOLDER = re.compile(r"(?i)fixture|data|sample|resource|support|\bfiles\b")
_HELP = "Derive the value from the data, name it, or say in a comment why it is right"


class MysteryGuest(Rule):
    """An expected value comes from a data file, and nothing says why it is right.

    ## What it does

    Reports a test that loads a committed data file and expects a bare number or string, which
    neither the title, a name, a comment nor the test's own code accounts for.

    ## Why it matters

    When the test fails, nobody can tell whether the code or the number is wrong without studying
    the file. The usual repair is to paste in the new result.

    ## Look-alikes

    A value that is derived, named, explained or written in the test's own input is fine. This one
    stands only in the assertion.

    ## Example

    ```python
    from shop import load_orders

    def test_skips_refunds():
        assert len(load_orders("tests/fixtures/orders.csv")) == 37
    ```

    ## Better

    ```python
    from shop import load_orders

    def test_skips_refunds():
        rows, refunds = 40, 3
        assert len(load_orders("tests/fixtures/orders.csv")) == rows - refunds
    ```
    """

    slug = "mystery-guest"
    priority = "low"

    def check_test(self, test: Test) -> Verdicts:
        for check in own_checks(test):
            expected = _bare_literal(check)
            data = _data_behind(test, check) if expected else None
            if expected is None or data is None or makes_its_own_files(test):
                continue
            if _is_accounted_for(test, check, expected):
                return (Pass("the test says where its expected value comes from", near_miss=True),)
            name = data.name.rpartition("/")[2]
            message = f"`{expected.span.brief(30)}` depends on `{name}`, and nothing here says why"
            related = [Related(data.value.span.first_line(), "the data file")]
            return (Fail(check.span.first_line(), message, _HELP, related=related),)
        return ()


def _bare_literal(check: Assertion) -> Value | None:
    if check.kind not in ("equality", "change") or check.negated or len(check.expected) != 1:
        return None
    value = check.expected[0]
    if value.form != "literal" or not check.span.contains(value.span):
        return None
    if isinstance(value.literal, str):  # a sentence is the code's own message
        is_datum = value.name == "string" and re.fullmatch(r"[^\s/]+(?: \S+)?", value.literal)
        return value if is_datum else None
    is_status = "status" in check.actual_span.text
    return value if value.literal not in (None, 0, 1) and not is_status else None


def _data_behind(test: Test, check: Assertion) -> Named | None:
    """A committed data file that the checked value, or the action that changes it, is made from."""
    sources = [check.actual] if check.actual else []
    if check.kind == "change":
        sources += [
            call
            for call in test.calls
            if check.span.contains(call.span) or check.span.contains(call.entry_span)
        ]
    for source in sources:
        if files := files_behind(source, _DATA):
            names = (
                part.string or part.name for part in source.parts() if part.form != "attribute"
            )
            around = " ".join(names).replace(files[0].name.rpartition("/")[2], "")
            if not TEMPORARY.search(around) and (reads_in(source) or _DATA_FOLDER.search(around)):
                return files[0]
    return None


def _is_accounted_for(test: Test, check: Assertion, expected: Value) -> bool:
    text = str(expected.literal).lower()
    if test.docstring or check.message or is_explained(test, check.span.line):
        return True
    if is_explained(test, test.line + 1) or text in test.name.lower():
        return True
    others = values_in(step for step in test.steps if step is not check)
    return any(
        one is not expected
        and one.form == "literal"
        and (
            one.literal == expected.literal
            or (expected.string and text in (one.string or "").lower())
        )
        for one in others
    )
