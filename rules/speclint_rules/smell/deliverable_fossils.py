import re
from collections.abc import Iterator, Sequence

from speclint import (
    Criteria,
    Fail,
    FileSummary,
    Pass,
    Sample,
    Span,
    SuiteFault,
    SuiteRule,
    Test,
    TestFile,
    Unsure,
    Verdict,
    Verdicts,
)

from ._fossils import Fossil, fossil_in, states_a_behaviour
from ._steps import code_of
from ._subjects import behaviour_of, commonest
from ._words import phrase

_MOST_NAMED = 5
_SAMPLE = """from {0} import Run, phases

def test_phase_2():
    assert Run().{1} == 3
"""


class DeliverableFossils(SuiteRule):
    """A test is named for the work that produced it, not for what it checks.

    ## What it does

    Reports a test, group, docstring or file that is named for a ticket, a sprint, a phase, an
    acceptance item or a past refactor, and proposes a new name. Where several files or groups are
    organised that way, `audit` proposes a regrouping by subject.

    ## Why it matters

    When the test fails next year, its name says nothing about what broke. Tests of one behaviour
    also end up scattered over the pieces of work that touched it.

    ## Look-alikes

    Standards such as `RFC 3986`, words that the product itself uses, and a reference beside a title
    that states the behaviour are fine. This name is none of those.

    ## Example

    ```python
    from shop import Cart

    def test_issue_4127():
        assert Cart([]).total() == 0
    ```

    ## Better

    ```python
    from shop import Cart

    def test_an_empty_cart_costs_nothing():
        assert Cart([]).total() == 0
    ```
    """

    slug = "deliverable-fossils"
    priority = "high"
    sees_skipped = True
    criteria = Criteria(
        1,
        "A name holds a word such as `phase 2` or `task 7`. Fail if it refers to a stage of the "
        "project's own work or to an item in a tracker. Pass if it is the product's vocabulary.",
        (
            Sample("fail", "tests/test_run.py", _SAMPLE.format("billing", "invoice_count")),
            Sample(
                "pass", "tests/test_run.py", _SAMPLE.format("clinical_trial", "second_stage_arms")
            ),
        ),
    )

    def check_test(self, test: Test) -> Verdicts:
        if test.included_at:
            return ()
        fossil, what = fossil_in(test.title), "test"
        if fossil is None and (fossil := _in_docstring(test.docstring, test.title)):
            what = "test's docstring"
        if fossil is None:
            return ()
        draft = behaviour_of(test) if test.state == "runs" else ""
        example = f", as in `{draft}`" if draft else ""
        help = f"Rename it for the behaviour{example}; a comment can cite the work"
        return (_verdict(fossil, what, test.header, help, [test]),)

    def check_file(self, file: TestFile) -> Verdicts:
        for fossil, what, span, tests in _containers(file):
            subject = commonest(test for test in tests if test.state == "runs")
            help = (
                f"Name it for its subject{f', `{subject}`' if subject else ''}, and its behaviour"
            )
            yield _verdict(fossil, what, span, help, tests)

    def summarise_file(self, file: TestFile) -> object:
        return [
            (fossil.text, commonest(test for test in tests if test.state == "runs"))
            for fossil, what, span, tests in _containers(file)
            if isinstance(_verdict(fossil, what, span, "", tests), Fail)
        ]

    def check_suite(self, files: Sequence[FileSummary]) -> Iterator[SuiteFault]:
        by_subject: dict[str, list[tuple[FileSummary, str]]] = {}
        for file in files:
            for text, subject in file.facts:
                by_subject.setdefault(subject or "its subject", []).append((file, f"`{text}`"))
        places = [place for some in by_subject.values() for place in some]
        if len({text for _, text in places}) > 1:
            moves = [
                f"{', '.join(sorted({text for _, text in some})[:_MOST_NAMED])} under {subject}"
                for subject, some in list(by_subject.items())[:_MOST_NAMED]
            ]
            message = f"{len(places)} files or groups are organised by ticket or phase"
            help = f"Regroup the tests by what they check: {'; '.join(moves)}"
            related = [(file, f"organised by {text}") for file, text in places]
            yield SuiteFault(places[0][0], message, help, related)


def _in_docstring(text: str, title: str) -> Fossil | None:
    """A docstring may cite a ticket beside a telling title, but should not track the work."""
    fossil = fossil_in(text.strip().partition("\n")[0])
    if fossil and fossil.kind == "ticket":
        return fossil if fossil.alone and not states_a_behaviour(title) else None
    opens = fossil is not None and phrase(text).startswith(phrase(fossil.text))
    return fossil if fossil and (opens or fossil.alone) else None


def _containers(file: TestFile) -> Iterator[tuple[Fossil, str, Span, list[Test]]]:
    if fossil := fossil_in(file.path.rpartition("/")[2].rpartition(".")[0]):
        yield fossil, "file", file.source.line_span(1), file.tests
    for group in file.groups:
        fossil = fossil_in(group.title) or _in_docstring(group.docstring, group.title)
        if fossil and group.kind != "wrapper" and group.span.path == file.path:
            yield fossil, "group", group.header, [t for t in file.tests if group in t.groups]


def _verdict(fossil: Fossil, what: str, span: Span, help: str, tests: Sequence[Test]) -> Verdict:
    if fossil.kind == "ticket" and not fossil.alone:
        return Pass(f"`{fossil.text}` stands beside a name that states the behaviour", True)
    code = "\n".join(_bare(code_of(test)) for test in tests if test.state == "runs")
    word = rf"\b{fossil.word}s?\b"
    is_used = fossil.text in code if fossil.kind == "ticket" else re.search(word, phrase(code))
    if is_used and fossil.word not in ("after", "before", "post", "pre", "since"):
        return Pass(f"`{fossil.text}` is a word of the product", near_miss=True)
    message = f"This {what} is named for `{fossil.text}`, not for a behaviour"
    fault = Fail(span.first_line(), message, help)
    nearby = re.findall(
        word,
        phrase(
            re.sub(r"(?m)^\s*(?:def|class|it|describe|context)\b.*", "", _bare(span.source.text))
        ),
    )
    if fossil.kind == "stage" and nearby:
        return Unsure(
            f"Is `{fossil.text}` about the project's work, not its product?", fault, fossil.text
        )
    return fault


def _bare(code: str) -> str:
    """Without comments and docstrings, which speak of the work too."""
    return re.sub(r'(?s:""".*?""")|#(?!\{).*', "", code)
