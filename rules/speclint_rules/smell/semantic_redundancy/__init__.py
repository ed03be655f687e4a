from collections.abc import Iterator, Sequence

from speclint import (
    Criteria,
    FileSummary,
    Kind,
    Sample,
    SuiteFault,
    SuiteRule,
    Test,
    TestFile,
    TestSummary,
    Verdicts,
)

from .near_copy import near_copies, sketch, sketch_of, subsets
from .repeated_case import ask_about_repeat
from .twin import ask_about, is_comparable, twins_in, wording
from .unedited_copy import unedited_copy

_MERGE = "Merge the two, or make the difference between them plain"
_CRITERIA = """Two tests are the same, nearly the same, or one makes only assertions that the \
other makes too.
If they are exactly the same, read both titles, with those of their groups. Fail if the titles \
name different cases and the code is that of only one: the other's input, condition or action is \
never set up or run, or its outcome is another. Pass if the titles say the same in other words, \
even when both tests check it loosely. Pass if the code makes both titles true, even though one \
test is redundant, or if the test is repeated on purpose.
Otherwise, fail if no bug could break the first test and leave the other green, and the first \
states no rule of its own. Pass if they differ in an input, a boundary, a code path or a layer, or \
if the smaller test documents a separate promise."""
_SAMPLE = """from post import price

def test_a_light_letter_costs_one():
    assert price(grams=20) == 1

def test_{}():
    assert price(grams=20) == 1
"""


class SemanticRedundancy(SuiteRule):
    """A test does exactly what another test does.

    ## What it does

    Finds twins: tests with the same setup, calls and assertions, up to the names of their local
    variables. Setup is what really runs, so a `let` that is never used is no difference, and
    neither is moving a step into a helper.

    Each twin is a question, since one check can make two titles true. If the titles differ in a
    word or two and the code holds only one of them, it names the test whose word is missing. The
    rule also asks about an action and its check that one test holds twice in a row.

    `check` compares the tests of one file. `audit` also compares across files, and asks about near
    copies and about tests whose assertions are all made by another.

    ## Why it matters

    A copy under a new title was usually meant to test something else, and never changed. The suite
    then lists a behaviour that nothing checks.

    ## Look-alikes

    One body under different hooks, `let`s, parameters, metadata or base classes is two tests. These
    are all compared, and a test is reported only when none of them differs.

    ## Example

    ```ruby
    RSpec.describe Till do
      it "accepts a credit card" do
        expect(Till.accepts?(:credit)).to be(true)
      end

      it "accepts a debit card" do
        expect(Till.accepts?(:credit)).to be(true)
      end
    end
    ```

    ## Better

    ```ruby
    RSpec.describe Till do
      it "accepts a credit card" do
        expect(Till.accepts?(:credit)).to be(true)
      end

      it "accepts a debit card" do
        expect(Till.accepts?(:debit)).to be(true)
      end
    end
    ```
    """

    slug = "semantic-redundancy"
    default = True
    yields_to = ("rotten-green",)
    kinds = (
        Kind("unedited-copy", "The title names one case, and the code another.", "question"),
        Kind("twin", "Two tests are the same, and a title may name a missing case.", "question"),
        Kind("repeated-case", "A test runs one case twice in a row, unchanged.", "question"),
        Kind("subset", "In `audit`: another test makes all of its assertions.", "question"),
        Kind("near-copy", "In `audit`: another test is nearly the same.", "question"),
    )
    criteria = Criteria(
        1,
        _CRITERIA,
        (
            Sample(
                "fail", "tests/test_post.py", _SAMPLE.format("members_get_the_same_rate_abroad")
            ),
            Sample("pass", "tests/test_post.py", _SAMPLE.format("the_lowest_band_is_one_coin")),
        ),
    )

    def check_file(self, file: TestFile) -> Verdicts:
        for twins in twins_in(file):
            faults = {test: unedited_copy(test, twins) for test in twins}
            yield from filter(None, faults.values())
            others = [test for test in twins if faults[test] is None]
            yield from (ask_about(copy, others[0]) for copy in others[1:])
        yield from filter(None, map(ask_about_repeat, filter(is_comparable, file.tests)))

    def summarise_test(self, test: Test) -> object:
        return sketch(test) if is_comparable(test) else None

    def check_suite(self, files: Sequence[FileSummary]) -> Iterator[SuiteFault]:
        firsts: dict[str, TestSummary] = {}
        seen = set()  # `check_file` has compared the twins within each file
        for test in (test for file in files for test in file.tests):
            identity = sketch_of(test).identity
            first = firsts.setdefault(identity, test)
            if first is not test and (identity, test.location.path) not in seen:
                message, help, question = wording(test, first, "{}:{}".format(*first.location))
                yield SuiteFault(test, message, help, [(first, "the same test")], question, "twin")
            seen.add((identity, test.location.path))
        distinct = list(firsts.values())
        asked = set()
        for kind, pairs, relation in (
            ("subset", subsets(distinct), "makes only assertions that are also made by"),
            ("near-copy", near_copies(distinct), "is nearly the same as"),
        ):
            for test, other in pairs:
                if test.location not in asked:
                    asked.add(test.location)
                    message = f"This test {relation} `{other.title or other.name}`"
                    related = [(other, "the other test")]
                    question = f"{message}. Is it redundant?"
                    yield SuiteFault(test, message, _MERGE, related, question, kind)
