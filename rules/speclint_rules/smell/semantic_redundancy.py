from collections.abc import Iterator, Sequence

from speclint import (
    Criteria,
    Fail,
    FileSummary,
    Pass,
    Related,
    SuiteFault,
    SuiteRule,
    Test,
    TestFile,
    TestSummary,
    Verdicts,
)

from ._twins import is_comparable, twins_in
from ._words import phrase, says

_SPELLINGS = r"syntax|do end|braces|paren\w*|(?:single|double) quot\w+|hash rockets?"
_REPEATS = r"again|twice|second (?:time|run)"
_CHECKS_ISOLATION = (
    r"(?:test|example|fixture) isolation|(?:between|across) (?:tests|examples)"
    r"|(?:previous|next|other|later|successive|subsequent) (?:test|example)s?"
)
_MERGE = "Merge the two, or make the difference between them plain"


class SemanticRedundancy(SuiteRule):
    """A test does exactly what another test does.

    ## What it does

    Reports a test with the same setup, calls and assertions as an earlier one, up to the names of
    its local variables. Setup is what really runs, so a `let` that is never used is no difference.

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
    RSpec.describe Postage do
      it "is free for members" do
        expect(Postage.for(member: true)).to eq(0)
      end

      it "costs 4 for guests" do
        expect(Postage.for(member: true)).to eq(0)
      end
    end
    ```

    ## Better

    ```ruby
    RSpec.describe Postage do
      it "is free for members" do
        expect(Postage.for(member: true)).to eq(0)
      end

      it "costs 4 for guests" do
        expect(Postage.for(member: false)).to eq(4)
      end
    end
    ```
    """

    slug = "semantic-redundancy"
    default = True
    priority = "high"
    yields_to = ("rotten-green",)
    criteria = Criteria(
        1,
        "Two tests are nearly the same, or one makes only assertions that the other makes too. "
        "Fail if no bug could break the first test and leave the other green, and the first "
        "states no rule of its own. Pass if they differ in an input, a boundary, a code path or a "
        "layer, or if the smaller test documents a separate promise.",
    )

    def check_file(self, file: TestFile) -> Verdicts:
        for first, *copies in twins_in(file):
            for copy in copies:
                if _repeats_on_purpose(first, copy) or _tries_a_spelling(first, copy):
                    yield Pass(f"`{copy.name}` repeats a test on purpose", near_miss=True)
                    continue
                message, help = _wording(copy, first, f"line {first.line}")
                twin = Related(first.header.first_line(), "the same test")
                yield Fail(copy.header.first_line(), message, help, related=[twin], tests=[copy])

    def summarise_test(self, test: Test) -> object:
        from ._sketch import sketch

        return sketch(test) if is_comparable(test) else None

    def check_suite(self, files: Sequence[FileSummary]) -> Iterator[SuiteFault]:
        from ._likeness import near_copies, of, subsets

        firsts: dict[str, TestSummary] = {}
        for test in (test for file in files for test in file.tests):
            first = firsts.setdefault(of(test).exact, test)
            path, line = first.location[:2]
            if path != test.location.path and not _repeats_on_purpose(first, test):
                message, help = _wording(test, first, f"{path}:{line}")
                yield SuiteFault(test, message, help, [(first, "the same test")])
        distinct = list(firsts.values())
        asked = set()
        for pairs, relation in (
            (subsets(distinct), "makes only assertions that are also made by"),
            (near_copies(distinct), "is nearly the same as"),
        ):
            for test, other in pairs:
                if test.location not in asked:
                    asked.add(test.location)
                    message = f"This test {relation} `{other.title or other.name}`"
                    question = f"T{message[1:]}. Is it redundant?"
                    yield SuiteFault(test, message, _MERGE, [(other, "the other test")], question)


def _wording(copy: Test | TestSummary, first: Test | TestSummary, place: str) -> tuple[str, str]:
    message = f"This test has the same setup, calls and assertions as the one at {place}"
    if phrase(copy.name) == phrase(first.name):
        return message, "Delete one of the two"
    return (
        f"{message}, `{first.name if first.title == copy.title else first.title or first.name}`",
        "The titles differ, so one was probably meant to test something else: "
        "make each test do what its title says",
    )


def _repeats_on_purpose(first: Test | TestSummary, copy: Test | TestSummary) -> bool:
    """Whether the copy is there to show that the first run left nothing behind."""
    is_rerun = says(phrase(copy.title), _REPEATS) and not says(phrase(first.title), _REPEATS)
    return is_rerun or says(phrase(copy.name), _CHECKS_ISOLATION)


def _tries_a_spelling(first: Test, copy: Test) -> bool:
    """Whether the two are written in different ways, and their titles say that this is why."""
    if first.body is None or copy.body is None or first.body.text.split() == copy.body.text.split():
        return False
    return says(phrase(f"{first.title} {copy.title}"), _SPELLINGS)
