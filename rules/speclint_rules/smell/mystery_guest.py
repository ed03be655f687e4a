import re

from speclint import (
    Assertion,
    Criteria,
    Fail,
    Kind,
    Pass,
    Related,
    Rule,
    Sample,
    Test,
    Unsure,
    Value,
    Verdicts,
)

from ._shared.files import files_behind, is_commented, is_temporary, makes_its_own_files, reads_in
from ._shared.steps import label, own_checks, values_in

_DATA = re.compile(
    r"(?i)\.(?:\w*json\w?|csv|tsv|ya?ml|xml|txt|gpx|xlsx?|parquet|dat|log|toml|sql)$"
)
_DATA_FOLDER = re.compile(r"(?i)fixture|data|sample|resource|support|\bfiles\b")
_HELP = "Derive the value from the data, name it, or say in a comment why it is right"
_SAMPLE = """from shop import load_orders

def test_{}():
    assert load_orders("tests/fixtures/orders.csv").{} == {}
"""


class MysteryGuest(Rule):
    """An expected value comes from a data file, and nothing says why it is right.

    ## What it does

    Asks about a test that loads a committed data file and expects a bare number or string,
    which neither the title, a name, a comment nor the test's own code accounts for.

    ## Why it matters

    When the test fails, nobody can tell whether the code or the number is wrong without studying
    the file. The usual repair is to paste in the new result.

    ## Look-alikes

    A value that is derived, named, explained or written in the test's own input is fine.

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
    kinds = (Kind("unexplained-value", "An expected value rests on a data file.", "question"),)
    criteria = Criteria(
        1,
        "The test expects a bare value that depends on a data file. Fail if a reader could not "
        "tell from the test why this value is right, or what about the data matters. Pass if the "
        "title or the names account for it, or if it plainly just reads one field of the file.",
        (
            Sample("fail", "tests/test_orders.py", _SAMPLE.format("skips_some", "total", 9137)),
            Sample("pass", "tests/test_orders.py", _SAMPLE.format("spans_a_week", "days", 7)),
        ),
    )

    def check_test(self, test: Test) -> Verdicts:
        for check in own_checks(test):
            expected = _bare_literal(check)
            data = _data_behind(test, check) if expected else None
            if expected is None or data is None or makes_its_own_files(test):
                continue
            if _is_accounted_for(test, check, expected):
                return (Pass("the test says where its expected value comes from", near_miss=True),)
            name = (data.string or "").rpartition("/")[2]
            message = f"`{expected.span.brief(30)}` depends on `{name}`, and nothing here says why"
            related = [Related(data.span.first_line(), "the data file")]
            fault = Fail(check.span.first_line(), message, _HELP, related=related)
            question = f"Can a reader tell why `{expected.span.brief(30)}` is the right value?"
            return (Unsure(question, fault._replace(kind="unexplained-value")),)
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
    is_status = check.actual is not None and "status" in label(check.actual)
    return value if value.literal not in (None, 0, 1) and not is_status else None


def _data_behind(test: Test, check: Assertion) -> Value | None:
    """Returns the data file that the checked value, or the action that changes it, comes from."""
    sources = [check.actual] if check.actual else []
    if check.kind == "change":
        sources += [
            call
            for call in test.calls
            if check.span.contains(call.span) or check.span.contains(call.entry_span)
        ]
    for source in sources:
        if files := files_behind(source, _DATA):
            parts = (part for part in source.parts() if part.form != "attribute")
            names = [part.string or part.name for part in parts]
            is_data = reads_in(source) or _DATA_FOLDER.search(" ".join(names))
            if is_data and not is_temporary(test, names):
                return files[0]
    return None


def _is_accounted_for(test: Test, check: Assertion, expected: Value) -> bool:
    text = str(expected.literal).lower()
    if check.message or is_commented(test) or text in test.name.lower():
        return True
    others = values_in(step for step in test.steps if step is not check)
    literals = (value for value in others if value is not expected and value.form == "literal")
    return any(
        value.literal == expected.literal
        or (expected.string and text in str(value.literal).lower())
        for value in literals
    )
