from speclint import Criteria, Kind, Rule, Sample, TestFile, Verdicts

from .leak import leaks
from .shared_value import changed_values
from .shared_variable import reassigned_variables

_CRITERIA = """The test changes state that outlives it. Fail only if you can say which result \
changes: another test that is shown reads the state, itself or through the code that it calls, and \
would behave differently alone or in another order; or the change replaces or switches off \
production behaviour that any later test would rely on. Pass if the call only reads, if the state \
goes back to its default or a saved value, if each test that needs it sets it first, if the tests \
are plainly written as one sequence, or if nothing shown depends on the value that is left."""
_SAMPLE = """from shop import Catalogue

catalogue = Catalogue()

def test_first():
    catalogue.{}("tea")
    assert catalogue.is_open()

def test_second():
    assert catalogue.names() == []
"""


class SharedState(Rule):
    """One test changes state that others depend on.

    ## What it does

    Reports a change that outlives its test, when another test in the file checks the same state and
    never sets it. The state may be an environment variable, a global, an attribute of a production
    class or module, or a collection that is made once for a module, a class or a group.

    It asks when no such test is in sight, since most leaks are read by nobody. It also asks when
    code that was not read may undo the change: a decorator, a base class, a plugin's fixture, or a
    helper file that names the same state. The question shows the test most likely to be affected.

    ## Why it matters

    The result then depends on which tests ran before. Such a suite passes in one order and fails
    in another, or alone, or in parallel.

    ## Look-alikes

    Values that are only read, or are built for each test, are fine. So is a change that is stubbed,
    or restored by the test, a hook or a fixture.

    ## Example

    ```python
    import os
    from mailer import Mailer

    def test_reads_the_sender():
        os.environ["SENDER"] = "desk@example.com"
        assert Mailer.from_environment().sender == "desk@example.com"

    def test_has_no_sender_by_default():
        assert Mailer(os.environ.get("SENDER")).sender is None
    ```

    ## Better

    ```python
    from mailer import Mailer

    def test_reads_the_sender(monkeypatch):
        monkeypatch.setenv("SENDER", "desk@example.com")
        assert Mailer.from_environment().sender == "desk@example.com"
    ```
    """

    slug = "shared-state"
    default = True
    kinds = (
        Kind("leak-is-read", "Process state is never restored, and another test checks it."),
        Kind("leak", "Process state is never restored, and a test may depend on it.", "question"),
        Kind("shared-value", "A value that is made once is changed, and another test checks it."),
        Kind("shared-variable", "One test assigns a variable that another reads.", "question"),
    )
    criteria = Criteria(
        2,
        _CRITERIA,
        (
            Sample("fail", "tests/test_catalogue.py", _SAMPLE.format("add")),
            Sample("pass", "tests/test_catalogue.py", _SAMPLE.format("record_to_syslog")),
        ),
    )

    def check_file(self, file: TestFile) -> Verdicts:
        tests = [test for test in file.tests if test.state == "runs"]
        return (*leaks(tests), *changed_values(tests), *reassigned_variables(tests))
