import re

from speclint import (
    Assertion,
    Criteria,
    Fail,
    Group,
    Kind,
    Pass,
    Rule,
    Sample,
    Test,
    TestFile,
    Unsure,
    Verdicts,
)

from ._shared.intent import states_intent
from ._shared.steps import own_checks, plain, string_of

_TAG = re.compile(r"</?[a-zA-Z][\w:-]*(?:[ />]|$)|(?<![\w-])[a-z][a-z-]*=\\?[\"']")
_JSON_PAIR = re.compile(r'"\w+\\?"\s*:')
_LONG = 100
_RUN = 3
_HELP = "Parse it, and check the elements or fields that matter"
_SAMPLE = """from site import {0}

def test_{1}():
    page = {0}(name="Ada")
    assert '<div class="card">' in page
    assert '<b class="name">Ada</b>' in page
    assert '<i class="pad"></i>' in page
"""


class PresentationCoupled(Rule):
    """The test compares markup or serialised data as text.

    ## What it does

    Reports equality with a long piece of HTML, XML or JSON, and a run of three or more substring
    checks for tags, attributes or JSON keys in one text. It asks unless the text is an HTTP
    response, since the exact text of a helper or an exporter may be the product.

    ## Why it matters

    A new class, a reordered attribute or a change of spacing breaks the test, though nothing that a
    user relies on has changed. A substring can also match in the wrong place.

    ## Look-alikes

    In snapshot tests and tests of a formatter the text is the product.

    ## Example

    ```python
    def test_lists_the_order(client):
        page = client.get("/orders/1").text
        assert '<td class="item">Tea</td>' in page
        assert '<td class="count">2</td>' in page
        assert '<td class="price">6.00</td>' in page
    ```

    ## Better

    ```python
    from bs4 import BeautifulSoup

    def test_lists_the_order(client):
        page = BeautifulSoup(client.get("/orders/1").text)
        assert [cell.text for cell in page.select("td")] == ["Tea", "2", "6.00"]
    ```
    """

    slug = "presentation-coupled"
    kinds = (
        Kind("whole-text", "It compares a long piece of markup or data as text."),
        Kind("substrings", "It looks for three or more tags or keys in one text."),
    )
    criteria = Criteria(
        1,
        "The test compares markup or serialised data as text. Fail if it cares about the content, "
        "so that a harmless change of layout would break it. Pass if producing exactly this text "
        "is the job of the code under test.",
        (
            Sample("fail", "tests/test_card.py", _SAMPLE.format("card_helper", "shows_the_name")),
            Sample(
                "pass", "tests/test_card.py", _SAMPLE.format("card_builder", "emits_theme_tags")
            ),
        ),
    )

    def check_test(self, test: Test) -> Verdicts:
        found = _as_text(own_checks(test))
        if found is None:
            return ()
        check, message, kind = found
        fault = Fail(check.span.first_line(), message, _HELP, kind=kind)
        if check.actual and plain(check.actual).origin == "response":
            return (fault,)
        places: list[Test | Group | TestFile] = [test, *test.groups, test.file]
        if any(states_intent(named, "exact-text") for named in places):
            return (Pass("the text itself is the product", near_miss=True),)
        return (Unsure("Is the exact text incidental to what this test is about?", fault),)


def _as_text(checks: list[Assertion]) -> tuple[Assertion, str, str] | None:
    runs: dict[str, list[Assertion]] = {}
    for check in checks:
        if check.negated or check.kind not in ("equality", "containment", "pattern"):
            continue
        for text in filter(None, map(string_of, check.expected)):
            tags, pairs = len(_TAG.findall(text)), len(_JSON_PAIR.findall(text))
            kind = "markup" if tags >= pairs else "serialised data"
            if check.kind == "equality":
                if len(text) >= _LONG and max(tags, pairs) >= _RUN and text.lstrip()[0] in "<{[":
                    message = f"The test compares {len(text):,} characters of {kind} as text"
                    return check, message, "whole-text"
            elif tags or pairs:
                run = runs.setdefault(check.actual_span.brief(), [])
                run.append(check)
                if len(run) == _RUN:
                    message = f"A run of substring checks reads {kind} that could be parsed"
                    return run[0], message, "substrings"
    return None
