import re

from speclint import Assertion, Call, Fail, Kind, Pass, Rule, Test, Value, Verdicts, has_role

from ._shared.files import files_behind, is_commented, makes_its_own_files, reads_in
from ._shared.steps import own_checks, string_of

_PROSE = re.compile(r"(?i)\.(?:md|mdx|markdown|rst|adoc)$|(?:^|/)(?:README|CHANGELOG)$")
_NOT_THE_DOCS = re.compile(r"(?i)fixture|testdata|golden|snapshot|expected|sample|tmp|temp")
_HELP = "Check a structure or run the examples, and leave the wording to review"


class ProsePin(Rule):
    """The test pins the wording of the project's own docs or skills.

    ## What it does

    Reports a test that reads a committed Markdown or reStructuredText file, and asserts that it
    holds a phrase, lacks one, or has phrases in some order.

    ## Why it matters

    Rewording a sentence breaks the test, and making the sentence untrue does not. It proves that
    someone typed the words, not that they are right or that an agent follows them.

    ## Look-alikes

    Temporary files, checks of parsed fields, examples that are run, and a forbidden word with a
    stated reason are all fine.

    ## Example

    ```python
    from pathlib import Path

    def test_readme_explains_retries():
        assert "retries three times" in Path("README.md").read_text()
    ```

    ## Better

    ```python
    import doctest

    def test_readme_examples_run():
        assert doctest.testfile("README.md").failed == 0
    ```
    """

    slug = "prose-pin"
    priority = "low"
    kinds = (Kind("wording", "It looks for words in a committed page."),)

    def check_test(self, test: Test) -> Verdicts:
        excused = None
        for check in own_checks(test):
            page = _page_behind(check)
            if not page:
                continue
            if makes_its_own_files(test):
                return (Pass(f"`{page}` is a file that the test makes", near_miss=True),)
            if check.negated and (check.message or is_commented(test)):
                excused = Pass("it forbids a word, and says why", near_miss=True)
                continue
            what = "the order of phrases" if check.kind == "ordering" else "the wording"
            message = f"The test pins {what} of `{page}`"
            return (Fail(check.span.first_line(), message, _HELP, kind="wording"),)
        return (excused,) if excused else ()


def _page_behind(check: Assertion) -> str:
    """Returns the committed page in which a check looks for words."""
    actual = check.actual
    if actual is None or check.kind not in ("containment", "pattern", "ordering", "truthiness"):
        return ""
    if not (reads := reads_in(actual)):
        return ""
    parts = list(actual.parts())
    if check.kind in ("ordering", "truthiness"):
        sought = [part.args[0] for part in parts if part.args and has_role(part, "search")]
    else:
        sought = [v.receiver or v if v.form == "element" else v for v in check.expected]
    texts = (string_of(part) for v in sought for part in v.parts() if part.origin == "literal")
    if not any(text and re.search(r"[A-Za-z]{2}", text) for text in texts):
        return ""
    for read in reads:
        pages = files_behind(read, _PROSE)
        transformed = any(_digests(part, read) for part in parts if isinstance(part, Call))
        if pages and not transformed and not files_behind(read, _NOT_THE_DOCS):
            return pages[0].string or ""
    return ""


def _digests(call: Call, read: Value) -> bool:
    """Returns whether a call parses the page, or hands it to the code under test as its input."""
    is_given = any(part is read for argument in call.args for part in argument.parts())
    return is_given and (call.callee != "builtin" or has_role(call, "parser"))
