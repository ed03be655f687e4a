from collections import Counter

from speclint import (
    Criteria,
    Fail,
    Kind,
    Option,
    Pass,
    Rule,
    Sample,
    Test,
    TestFile,
    Unsure,
    Verdicts,
)

from ._shared.steps import own_steps, terms_in
from ._shared.subjects import subjects_of
from ._shared.words import words

_MOST_NAMED = 6
_MOST = 0.6  # a subject with this share of the tests is what the file is about


def _sample(*calls: str) -> str:
    tests = (f"def test_{n}():\n    assert {calls[n % 2]}({n}).size == {n}\n" for n in range(52))
    return f"from app import {', '.join(calls)}\n\n" + "\n".join(tests)


class MonolithicTestFile(Rule):
    """A very large file tests several unrelated things.

    ## What it does

    Asks about a file of over 1,000 lines or 50 tests that divides into two or more subjects, and
    proposes a file for each. A test's subject is the class that it describes, or else the
    production classes and modules that it calls.

    ## Why it matters

    Nobody can find the tests of one subject in it, so they add duplicates. Unrelated changes also
    collide in it, and it cannot be run in parts.

    ## Look-alikes

    A large file about one subject is fine.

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
    kinds = (Kind("several-subjects", "A large file divides into subjects.", "question"),)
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
        running = [test for test in tests if test.state == "runs"]
        parts = _divide(running)
        if len(parts) < 2 or _uses_its_name(file, running):
            return (Pass("the file is large, but about one subject", near_miss=True),)
        named = ", ".join(f"`{name}` ({size} tests)" for name, size in parts[:_MOST_NAMED])
        message = f"This file of {lines:,} lines and {len(tests):,} tests has {len(parts)} subjects"
        help = f"Split it into a file each for {named}"
        fault = Fail(file.first_line, message, help, kind="several-subjects")
        return (Unsure(f"Are this file's subjects unrelated? They are {named}.", fault),)


def _divide(tests: list[Test]) -> list[tuple[str, int]]:
    """Returns the subjects, each with its number of tests."""
    left = [names for test in tests if (names := subjects_of(test))]
    total, parts = len(left), []
    while left:
        [(name, size)] = Counter(name for names in left for name in sorted(names)).most_common(1)
        if size > total * _MOST:
            return [(name, size)]
        if size < total * 0.05:
            break
        parts.append((name, size))
        left = [names for names in left if name not in names]
    return parts


def _uses_its_name(file: TestFile, tests: list[Test]) -> bool:
    """Returns whether most tests use a word of the file's name."""
    name = words(file.path.rpartition("/")[2].rpartition(".")[0])
    stems = [word.removesuffix("s")[:6] for word in name if word not in ("test", "tests", "spec")]
    texts = [" ".join([test.name, *terms_in(own_steps(test))]).lower() for test in tests]
    return any(sum(stem in text for text in texts) > len(tests) * _MOST for stem in stems)
