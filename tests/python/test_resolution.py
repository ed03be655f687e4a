import pytest

from speclint.analysis.instances import is_instance


def marks(test):
    """The arguments of each `weigh`, in run order."""
    return [call.args[0].literal for call in test.calls if call.name == "weigh"]


def test_fixtures_and_hooks_run_in_pytests_order(traced):
    conftest = """
        import pytest
        from orchard import weigh
        pytest_plugins = ["tests.plugin"]
        @pytest.fixture(autouse=True)
        def clean():
            weigh("autouse")
            yield
            weigh("autouse ends")
        @pytest.fixture
        def crate(): weigh("outer crate")
    """
    plugin = """
        from pytest import fixture
        from orchard import weigh
        @fixture(scope="session", name="cellar")
        def make_cellar(): weigh("session")
    """
    test = traced(
        """
        @pytest.fixture
        def crate(crate):
            yield weigh("crate")
            weigh("crate ends")
        class Base:
            def setup_method(self): weigh("base")
        @pytest.mark.usefixtures("cellar")
        class TestPress(Base):
            @classmethod
            def setup_class(cls): weigh("class")
            def setup_method(self):
                super().setup_method()
                weigh("method")
            def teardown_method(self): weigh("method ends")
            def test_a(self, crate): weigh("body")
        """,
        {"conftest.py": conftest, "tests/plugin.py": plugin},
    )
    assert marks(test) == [
        *("session", "class", "autouse", "base", "method", "outer crate", "crate", "body"),
        *("method ends", "crate ends", "autouse ends"),
    ]
    assert [call.order for call in test.calls] == sorted(call.order for call in test.calls)
    frames = {frame.name: (frame.sharing, frame.everywhere) for frame in test.reaches}
    assert (frames["cellar"], frames["clean"]) == (("suite", False), ("test", True))


def test_a_parameter_overrides_a_fixture_unless_it_is_indirect(read):
    direct, indirect, plain = read("""
        @pytest.fixture
        def crate(request): return Press(request.param)
        @pytest.mark.parametrize("crate", [1])
        def test_a(crate): assert crate
        @pytest.mark.parametrize("crate", [2], indirect=True)
        def test_b(crate): assert crate
        def test_c(crate): assert crate
    """).tests
    assert direct.assertions[0].actual.form == "parameter"
    assert [argument.literal for argument in indirect.assertions[0].actual.args[0].args] == [2]
    assert plain.assertions[0].actual.args[0].form == "attribute"


@pytest.mark.parametrize(
    ("statement", "call"),
    [
        ("from tests.helpers import check", "check"),
        ("from .helpers import check as verify", "verify"),
        ("from .helpers import *", "check"),
        ("from . import helpers", "helpers.check"),
        ("import tests.helpers", "tests.helpers.check"),
        ("from tests import check", "check"),
    ],
)
def test_helpers_are_followed_through_imports(traced, statement, call):
    others = {
        "tests/helpers.py": "def check(x): assert x",
        "tests/__init__.py": "from .helpers import check",
    }
    [check] = traced(f"{statement}\ndef test_a(): {call}(weigh())", others).assertions
    assert (check.span.path, check.actual.name) == ("tests/helpers.py", "weigh")
    assert check.entry_span.text == f"{call}(weigh())"


def test_production_code_is_never_followed(traced):
    test = traced("def test_a(): weigh()", {"orchard.py": "def weigh(): assert 1"})
    assert (test.assertions, test.calls[0].callee) == ([], "production")


def test_a_librarys_own_test_module_is_production_code(traced):
    code = "from orchard.test import Client\ndef test_a(): Client()"
    test = traced(code, {"orchard/test.py": "def Client(): assert 1"})
    assert (test.assertions, test.calls[0].callee) == ([], "production")


def test_a_helper_that_only_raises_does_not_hide_the_rest_of_the_test(traced):
    test = traced("def client(): raise ImportError\ndef test_a():\n  client()\n  assert weigh()")
    assert len(test.assertions) == 1


def test_a_context_manager_class_checks_on_its_way_out(traced):
    test = traced("""
        class Quiet:
            def __enter__(self): weigh("enter")
            def __exit__(self, *error): assert weigh("exit")
        def test_a():
            with Quiet(): weigh("body")
    """)
    assert (marks(test), len(test.assertions)) == (["enter", "body", "exit"], 1)


def test_a_path_that_is_built_and_read_gives_a_files_content(traced):
    test = traced("def test_a(tmp_path): assert (tmp_path / 'a').read_text()")
    assert (test.calls[0].callee, test.calls[0].origin) == ("framework", "file")


@pytest.mark.parametrize(
    "body",
    [
        "class Cider(metaclass=Press): pass",
        "importlib.util.spec_from_file_location('a', 'b').loader.exec_module(None)",
        "subprocess.check_output(['orchard'])",
        "def work(): weigh()\n    threading.Thread(target=work).start()",
        "Press.litres",
    ],
)
def test_indirect_ways_to_run_production_code(traced, body):
    test = traced(f"import importlib, subprocess, threading\ndef test_a():\n    {body}\n")
    assert "production" in [call.callee for call in test.calls]


def test_each_call_has_its_callee(traced):
    test = traced("""
        from os.path import join as glue
        from .gone import helper
        def test_a(tmp_path, cellar):
            glue("a"); len([]); tmp_path.mkdir(); mock.Mock().go()
            helper(); cellar.go(); Press().go()
    """)
    assert [(call.name, call.callee) for call in test.calls[:8]] == [
        *(("join", "builtin"), ("len", "builtin"), ("mkdir", "framework"), ("go", "double")),
        *(("helper", "unresolved"), ("go", "unresolved")),
        *(("Press", "production"), ("go", "production")),
    ]
    assert test.calls[0].receiver.name == "os.path"


def test_cycles_and_multiplying_helpers_end(traced):
    helpers = "".join(f"def h{n + 1}(): h{n}(); h{n}()\n" for n in range(25))
    test = traced(
        f"from .a import loop\ndef h0(): assert weigh(); h25()\n{helpers}"
        "@pytest.fixture\ndef x(y): pass\n@pytest.fixture\ndef y(x): pass\n"
        "def test_a(x): h25(); loop()",
        {"tests/a.py": "from .b import loop", "tests/b.py": "from .a import loop"},
    )
    assert 0 < len(test.assertions) < 100
    assert test.calls[-1].callee == "unresolved"


def test_patch_decorators_supply_their_mocks_from_the_bottom_up(traced):
    test = traced("""
        @mock.patch("orchard.scale.read", return_value=3)
        class Case(unittest.TestCase):
            @mock.patch("orchard.LIMIT", 5)
            @mock.patch.object(Press, "run")
            def test_a(self, run, read):
                run.assert_called()
                read.assert_called()
    """)
    patches = [double for double in test.doubles if double.target.form == "constant"]
    patched = [(double.kind, double.target.name, double.method) for double in patches]
    assert patched == [
        ("stub", "orchard.Press", "run"),
        ("constant", "orchard", "LIMIT"),
        ("stub", "orchard.scale", "read"),
    ]
    assert [check.actual.name for check in test.assertions] == ["object", "patch"]


def test_module_and_class_variables_are_one_value_for_all_tests(read):
    writer, reader = read("""
        SEEN = []
        COUNT = 0
        class TestPress:
            def test_a(self):
                global COUNT
                SEEN.append(1)
                COUNT += 1
                type(self).last = 1
            def test_b(self): assert SEEN
    """).tests
    seen = reader.assertions[0].actual
    assert writer.calls[0].receiver is seen
    assert (seen.frame.kind, seen.root.form) == ("definition", "list")
    assert [(binding.name, binding.scope) for binding in writer.bindings] == [
        ("COUNT", "global"),
        ("last", "shared"),
    ]


def test_bindings_know_whether_they_are_read(traced):
    test = traced("""
        def test_a():
            unused = weigh()  # unused
            filled = {}
            filled["a"] = 1
            shown = weigh()
            print(f"{shown}")
    """)
    assert {binding.name: binding.read for binding in test.bindings} == {
        "unused": False,
        "filled": False,
        "shown": True,
    }


def test_guards_lead_from_the_body_to_the_check(traced):
    test = traced("""
        def test_a():
            if weigh():
                return
            for bottle in Press():
                try:
                    weigh()
                except KeyError:
                    weigh(lambda: pytest.fail())
    """)
    guards = test.assertions[0].guards
    assert [guard.kind for guard in guards] == ["branch", "loop", "handler", "callback"]
    assert (guards[0].negated, guards[0].written) == (True, False)


@pytest.mark.parametrize(
    ("expression", "answer"),
    [
        ("'a', str", True),
        ("b'a', str", False),
        ("True, (str, int)", True),
        ("frozenset(), tuple | list", False),
        ("{}, Refusal", False),
        ("Refusal(), Refusal", True),
        ("1, KeyError", False),
        ("1, Press", None),
        ("weigh(), int", None),
    ],
)
def test_isinstance_is_decided_for_the_tests_own_data(traced, expression, answer):
    test = traced(f"class Refusal: pass\ndef test_a(): isinstance({expression})")
    assert is_instance(*test.calls[-1].args) is answer


def test_a_cached_result_does_not_outlive_a_change_to_a_helper(project):
    files = {
        f"tests/test_{n}.py": "from helpers import check\ndef test_a(): check()\n" for n in "ab"
    }
    project.write({**files, "tests/helpers.py": "from deeper import check\n"})
    project.write({"tests/deeper.py": "import orchard\ndef check(): assert orchard.weigh()\n"})
    assert project.findings("--select", "rotten-green") == []
    project.write({"tests/deeper.py": "def check(): pass\n"})
    assert len(project.findings("--select", "rotten-green")) == 2


SHARED_CHECKS = """
    class Checks:
        kilos = 1
        def setup_method(self):
            self.press = self.make()
        def make(self):
            return Press()
        def test_weighs(self):
            assert weigh(self.press) == self.kilos

    class TestFirst(Checks):
        pass

    class TestSecond(Checks):
        {}
"""


def inherited_pair(read, override):
    return [test for test in read(SHARED_CHECKS.format(override)).tests if test.included_at]


def test_subclasses_that_resolve_a_test_alike_share_its_trace(read):
    first, second = inherited_pair(read, "colour = 'red'")

    assert first.trace is second.trace


@pytest.mark.parametrize(
    ("override", "difference"),
    [
        ("kilos = 2", "2"),
        ("def make(self): return Press(9)", "9"),
        ("def setup_method(self): self.press = Press(9)", "9"),
        ("def teardown_method(self): weigh(9)", "9"),
        ("@pytest.fixture(autouse=True)\n        def oil(self): weigh(9)", "9"),
        ("pytestmark = pytest.mark.filterwarnings('error')", "filterwarnings"),
    ],
)
def test_a_subclass_that_overrides_what_a_test_uses_has_its_own_trace(read, override, difference):
    def seen_by(test):
        given = [arg for call in test.calls for arg in call.args]
        expected = [value for check in test.assertions for value in check.expected]
        return {str(v.literal) for v in given + expected} | {c.matcher for c in test.assertions}

    first, second = inherited_pair(read, override)

    assert seen_by(second) - seen_by(first) == {difference}
