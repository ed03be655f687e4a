from collections import Counter

from speclint import Criteria, Fail, Option, Pass, Rule, Sample, Test, TestFile, Unsure, Verdicts

from ._subjects import subjects_of
from ._words import words

_MOST_NAMED = 6
_MOST = 0.6  # a subject with this share of the tests is what the file is about


def _sample(*calls: str) -> str:
    tests = (f"def test_{n}():\n    assert {calls[n % 2]}({n}).size == {n}\n" for n in range(52))
    return f"from app import {', '.join(calls)}\n\n" + "\n".join(tests)


class MonolithicTestFile(Rule):
    """A very large file tests several unrelated things.

    ## What it does

    Reports a file of over 1,000 lines or 50 tests that divides into three or more subjects with few
    tests in common, and proposes a file for each. A test's subject is the class that it describes,
    or else the production classes and modules that it calls. With two subjects, or with subjects
    that overlap, it asks.

    ## Why it matters

    Nobody can find the tests of one subject in it, so they add duplicates. Unrelated changes also
    collide in it, and it cannot be run in parts.

    ## Look-alikes

    A large file about one subject is fine. In this one no subject covers most of the tests.

    ## Example

    ```toml title="speclint.toml"
    [rules.monolithic-test-file]
    max-tests = 2
    ```

    ```ruby
    RSpec.describe(Cart) { it("starts empty") { expect(Cart.new.size).to eq(0) } }
    RSpec.describe(Mailer) { it("has a sender") { expect(Mailer.sender).to eq("desk") } }
    RSpec.describe(Tax) { it("is a fifth") { expect(Tax.on(10)).to eq(2) } }
    ```

    ## Better

    ```ruby title="spec/cart_spec.rb"
    RSpec.describe(Cart) { it("starts empty") { expect(Cart.new.size).to eq(0) } }
    ```
    """

    slug = "monolithic-test-file"
    max_lines = Option(1000, "A file with more lines than this is large.")
    max_tests = Option(50, "A file with more tests than this is large.")
    criteria = Criteria(
        1,
        "A large test file uses several subjects. Fail if they are unrelated, so that a reader "
        "would look for their tests in separate files. Pass if they are parts of one feature.",
        (
            Sample("fail", "tests/test_misc.py", _sample("Thumbnail", "TaxReturn")),
            Sample("pass", "tests/test_misc.py", _sample("HttpRequest", "HttpResponse")),
        ),
    )

    def check_file(self, file: TestFile) -> Verdicts:
        tests = [test for test in file.tests if not test.included_at]
        lines = file.source.line_count
        if lines <= self.max_lines and len(tests) <= self.max_tests:
            return ()
        parts, shared = _divide([test for test in tests if test.state == "runs"])
        if len(parts) < 2 or _lives_up_to_its_name(file, tests):
            return (Pass("the file is large, but about one subject", near_miss=True),)
        named = ", ".join(f"`{name}` ({size} tests)" for name, size in parts[:_MOST_NAMED])
        message = f"This file of {lines:,} lines and {len(tests):,} tests has {len(parts)} subjects"
        fault = Fail(file.source.line_span(1), message, f"Split it into a file each for {named}")
        # `SlugField` and `DateField` are likely kin.
        names = Counter(word for name, _ in parts for word in set(words(name.rpartition("::")[2])))
        if len(parts) > 2 and shared < 0.1 and max(names.values(), default=0) * 2 <= len(parts):
            return (fault,)
        return (Unsure(f"Are this file's subjects unrelated? They are {named}.", fault),)


def _divide(tests: list[Test]) -> tuple[list[tuple[str, int]], float]:
    """The subjects, each with its number of tests, and the share of tests that have several."""
    uses = [set(subjects_of(test)) for test in tests]
    left = [names for names in uses if names]
    total, parts = len(left), []
    while left:
        counts = Counter(name for names in left for name in sorted(names))
        [(name, size)] = counts.most_common(1)
        if size > total * _MOST:
            return [(name, size)], 0
        if size < total * 0.05:
            break
        parts.append((name, size))
        left = [names for names in left if name not in names]
    chosen = {name for name, _ in parts}
    return parts, sum(len(names & chosen) > 1 for names in uses) / max(total, 1)


def _lives_up_to_its_name(file: TestFile, tests: list[Test]) -> bool:
    """Whether most tests mention what the file is named for."""
    name = words(file.path.rpartition("/")[2].rpartition(".")[0])
    stems = [word.removesuffix("s")[:6] for word in name if word not in ("test", "tests", "spec")]
    texts = [f"{test.name} {test.span.text}".lower() for test in tests]
    return any(sum(stem in text for text in texts) > len(tests) * _MOST for stem in stems)
