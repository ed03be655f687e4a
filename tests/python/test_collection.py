import pytest

TEST = "def test_yield():\n    assert weigh() == 1\n"
CUSTOM = """
def check_yield(): pass
def test_yield(): pass
class PressSuite:
    def check_state(self): pass
"""


def states(file):
    return {test.name: test.state for test in file.tests}


@pytest.mark.parametrize(
    ("path", "collected"),
    [
        ("tests/test_press.py", True),
        ("press_test.py", True),
        ("tests/helpers.py", False),
        ("tests/conftest.py", False),
        ("build/tests/test_press.py", False),
        ("orchard/tests.py", False),
    ],
)
def test_files_are_collected_by_name(read, path, collected):
    assert (read(TEST, path=path) is not None) == collected


def test_unittests_discovery_takes_only_test_cases(read):
    code = TEST + "class Pressing(unittest.TestCase):\n    def test_state(self): pass\n"
    [test] = read(code, path="orchard/tests.py").tests
    assert (test.name, test.framework) == ("Pressing::test_state", "unittest")


INI = "python_files = check_*.py\npython_classes = *Suite\npython_functions = check_ verify_\n"
TOML = 'python_files = ["check_*.py"]\npython_classes = ["*Suite"]\npython_functions = "check_"\n'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pytest.ini", f"[pytest]\n{INI}"),
        ("tox.ini", f"[tox]\nenvlist = py\n[pytest]\n{INI}"),
        ("setup.cfg", f"[tool:pytest]\n{INI}"),
        ("pyproject.toml", f"[tool.pytest.ini_options]\n{TOML}"),
        ("pyproject.toml", f"[tool.pytest]\n{TOML}"),
        ("pytest.toml", f"[pytest]\n{TOML}"),
    ],
)
def test_pytests_settings_choose_files_classes_and_functions(read, name, text):
    file = read(CUSTOM, {name: text}, "tests/check_press.py")
    assert list(states(file)) == ["check_yield", "PressSuite::check_state"]
    assert read(TEST) is None


@pytest.mark.parametrize(
    "files",
    [
        {"pytest.ini": "", "setup.cfg": f"[tool:pytest]\n{INI}"},
        {"pyproject.toml": "[tool.pytest"},
        {"pyproject.toml": "[tool]\npytest = 3"},
        {"tox.ini": "pytest"},
    ],
)
def test_empty_or_malformed_settings_leave_the_defaults(read, files):
    assert list(states(read(TEST, files))) == ["test_yield"]


@pytest.mark.parametrize(
    "files",
    [
        {"pytest.ini": "[pytest]\nnorecursedirs = old*"},
        {"pytest.ini": "[pytest]\naddopts = -q --ignore=tests/older"},
        {"pytest.ini": "[pytest]\nnorecursedirs = older", "tests/older/pytest.ini": "[pytest]"},
        {"tests/conftest.py": "collect_ignore = ['older']"},
        {"conftest.py": "collect_ignore_glob = ['*_press.py']"},
    ],
)
def test_ignored_files_are_left_out(read, files):
    assert read(TEST, files, "tests/older/test_press.py") is None


def test_norecursedirs_holds_within_testpaths(read):
    files = {"pytest.ini": "[pytest]\ntestpaths = checks\nnorecursedirs = checks/samples"}
    assert read(TEST, files, "checks/samples/test_press.py") is None
    assert read(TEST, files, "checks/test_press.py") is not None


def test_a_project_template_is_left_out(read):
    assert read(TEST, {}, "{{project}}/tests/test_press.py") is None


def test_testpaths_leave_out_stray_files_unless_they_are_named(read):
    settings = {"pytest.ini": "[pytest]\ntestpaths = checks"}
    assert read(TEST, settings, "orchard/test_client.py") is None
    assert read(TEST, settings, "orchard/test_client.py", named=True).tests
    assert read(TEST, settings, "checks/test_press.py").tests
    assert read(TEST, settings, "integration_tests/test_press.py").tests


def test_header_is_the_def_line_and_span_has_the_decorators(read):
    marks = "@pytest.mark.slow\n@pytest.mark.timeout(3)\n"
    [test] = read(marks + 'async def test_a(x: int) -> None:\n    "Why."\n').tests
    assert (test.span.line, test.line) == (2, 4)
    assert test.header.text == "async def test_a(x: int) -> None:"
    assert test.metadata == {"slow": "true", "timeout": "3"}
    assert (test.docstring, test.empty) == ("Why.", True)


def test_only_unconditional_skips_count(read):
    file = read("""
        later = pytest.mark.skip(reason="later")
        @later
        def test_alias(): pass
        @pytest.mark.xfail(reason="known")
        def test_xfail(): pass
        def test_call():
            pytest.skip("no")
        @unittest.skip("no")
        class TestAll:
            def test_one(self): pass
        @pytest.mark.xfail(weigh(), reason="sometimes")
        def test_conditional_xfail(): pass
        @pytest.mark.skipif(weigh(), reason="sometimes")
        def test_skipif(): pass
        @pytest.fixture
        def test_data(): pass
    """)
    assert list(states(file).values()) == ["skipped"] * 4 + ["runs"] * 2


def test_a_mixins_test_appears_again_for_each_class_that_collects_it(read):
    shared = "class Pressing:\n    def test_yield(self): pass\n    def test_state(self): pass\n"
    file = read(
        """
        from shared import Pressing
        class Draining:
            def test_empty(self): pass
        class TestApples(Draining, Pressing):
            test_state = None
        """,
        {"tests/shared.py": shared},
    )
    found = [
        (t.name, t.state, t.span.path, t.included_at and t.included_at.line) for t in file.tests
    ]
    assert found == [
        ("Draining::test_empty", "unincluded", "tests/test_press.py", None),
        ("TestApples::test_empty", "runs", "tests/test_press.py", 6),
        ("TestApples::test_yield", "runs", "tests/shared.py", 6),
    ]


def test_a_class_that_another_file_inherits_is_not_dead(read):
    code = "class Pressing:\n    def test_yield(self): assert weigh()\n"
    assert read(code).tests[0].never_runs is not None
    [test] = read(code, {"tests/test_pears.py": "class TestPears(test_press.Pressing): pass"}).tests
    assert (test.state, test.never_runs) == ("unincluded", None)


def test_the_arms_of_a_condition_do_not_shadow_each_other(read):
    first, other = read(
        "if weigh():\n    def test_a(): pass\nelse:\n    def test_a(): pass\n"
    ).tests
    assert (first.never_runs, other.never_runs) == (None, None)
    assert first.group is not other.group


def test_parameter_sets_are_the_bounded_product_of_the_marks(traced):
    test = traced("""
        SIZES = [1, pytest.param(2, id="two"), pytest.param(3, marks=[pytest.mark.xfail])]
        @pytest.mark.parametrize("size", SIZES)
        @pytest.mark.parametrize(("fruit", "ripe"), [("apple", True), ["pear", False]])
        def test_a(size, fruit, ripe): pass
    """)
    rows = {tuple(row[name].literal for name in ("fruit", "size")) for row in test.parameter_sets}
    assert rows == {("apple", 1), ("apple", 2), ("pear", 1), ("pear", 2)}
    marks = "".join(f"@pytest.mark.parametrize('p{n}', [1, 2, 3, 4])\n" for n in range(20))
    assert len(traced(marks + "def test_a(): pass").parameter_sets) == 1024
