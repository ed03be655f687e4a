from collections import Counter
from collections.abc import Iterator, Sequence

from speclint import (
    Criteria,
    Fail,
    FileSummary,
    Kind,
    Related,
    Sample,
    Span,
    SuiteFault,
    SuiteRule,
    Test,
    TestFile,
    Unsure,
    Verdicts,
)

from ._shared.files import is_shared_with_other_files
from ._shared.intent import states_intent
from ._shared.subjects import subjects_of

_MOST_NAMED = 5
_CRITERIA = """Fail if the name in question, or a test's docstring, describes the work that \
produced the test and not what the product does: a ticket, a sprint, a phase, a task, an \
acceptance item, a review, a coverage drive, or a past state of the code ("after the refactor", \
"still works", "new", "v2", "fixed"). Propose a name that states the behaviour. Pass if such words \
are the product's own vocabulary or a public standard, if a reference stands beside a name that \
states the behaviour, or if the name is merely terse."""
_SAMPLE = """from {0} import Run, phases

def test_phase_2():
    assert Run().{1} == 3
"""


class DeliverableFossils(SuiteRule):
    """A test is named for the work that produced it, not for what it checks.

    ## What it does

    Asks of every test whether it is named for a ticket, a sprint, a phase, an acceptance item or a
    past refactor. Only a reader can tell, so without a judge the tests are not assessed. The answer
    proposes a new name.

    A test, a group or a file whose name plainly cites such an item is listed as a question of its
    own. Where several files are organised that way, `audit` proposes a regrouping by subject.

    ## Why it matters

    When the test fails next year, its name says nothing about what broke. Tests of one behaviour
    also end up scattered over the pieces of work that touched it.

    ## Look-alikes

    Standards such as `RFC 3986`, words that the product itself uses, and a reference beside a title
    that states the behaviour are fine.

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
    priority = "low"
    sees_skipped = True
    sees_unincluded = True
    kinds = (
        Kind("work-item", "A name cites a ticket, a sprint or a phase.", "question"),
        Kind("work-name", "A test is named for the work, in any other words.", "reading"),
        Kind("work-layout", "In `audit`: several files are organised by the work.", "question"),
    )
    criteria = Criteria(
        2,
        _CRITERIA,
        (
            Sample("fail", "tests/test_run.py", _SAMPLE.format("billing", "invoice_count")),
            Sample(
                "pass", "tests/test_run.py", _SAMPLE.format("clinical_trial", "second_stage_arms")
            ),
        ),
    )

    def check_test(self, test: Test) -> Verdicts:
        is_cited = states_intent(test, "work-item")
        kind = "work-item" if is_cited else "work-name"
        is_run = test.state == "runs" or is_shared_with_other_files(test)
        is_asked = is_run or (is_cited and test.state == "skipped")
        return (_ask("test", test.header, kind),) if is_asked else ()

    def check_file(self, file: TestFile) -> Verdicts:
        for what, _, span in _named_for_work(file):
            within = [test for test in file.tests if what == "file" or test.span[1] > span[1]]
            evidence = [Related(test.span, "one of its tests") for test in within[:2]]
            yield _ask(what, span, "work-item")._replace(subject=what, evidence=evidence)

    def summarise_file(self, file: TestFile) -> object:
        names = [name for _, name, _ in _named_for_work(file)]
        tests = (test for test in file.tests if names and test.state == "runs")
        subjects = Counter(subject for test in tests for subject in subjects_of(test))
        return names, max(subjects, key=subjects.__getitem__, default="their subject")

    def check_suite(self, files: Sequence[FileSummary]) -> Iterator[SuiteFault]:
        named = [file for file in files if file.facts[0]]
        by_subject: dict[str, list[str]] = {}
        for names, subject in (file.facts for file in named):
            by_subject.setdefault(subject, []).extend(f"`{name}`" for name in names)
        if len(named) > 1:
            moves = [
                f"{', '.join(names[:_MOST_NAMED])} under {subject}"
                for subject, names in list(by_subject.items())[:_MOST_NAMED]
            ]
            yield SuiteFault(
                named[0],
                f"{len(named)} files are organised by ticket or phase",
                f"Regroup the tests by what they check: {'; '.join(moves)}",
                [(file, "organised that way too") for file in named[1:_MOST_NAMED]],
                "Are these files organised by the project's work, and not by its product?",
                "work-layout",
            )


def _named_for_work(file: TestFile) -> Iterator[tuple[str, str, Span]]:
    """Yields the file and the groups that cite a work item: which, its name and its place."""
    if states_intent(file, "work-item"):
        yield "file", file.path.rpartition("/")[2], file.first_line
    for group in file.groups:
        if group.span.source is file.source and states_intent(group, "work-item"):
            yield "group", group.title, group.header


def _ask(what: str, span: Span, kind: str) -> Unsure:
    message = f"This {what} is named for a piece of work, not for a behaviour"
    help = "Name it for what it checks; a comment can cite the work"
    question = f"Is this {what} named for the project's work, and not for its product?"
    return Unsure(question, Fail(span.first_line(), message, help, kind=kind))
