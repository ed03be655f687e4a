"""pytest, unittest and the libraries that come with them."""

WORDS: dict[str, str] = {
    # Functions and methods that assert, beside those whose name starts with `assert`.
    "python-assertions": """
        eq_ ok_ fnmatch_lines fnmatch_lines_random re_match_lines re_match_lines_random
        no_fnmatch_line no_re_match_line raise_for_status check_call check_returncode
        verifyObject verifyClass verifyZeroInteractions verifyNoMoreInteractions
        should_receive should_call check_estimator check_grad gradcheck successResultOf
        failureResultOf mpl_image_compare image_comparison check_figures_equal
        waitSignal waitSignals waitUntil waitCallback ShouldRaise ShouldWarn
    """,
    # Whatever is called on these modules and fixtures asserts.
    "python-checkers": """
        approvaltests pytest_check pytest_check.check check data_regression dataframe_regression
        file_regression image_regression ndarrays_regression num_regression assert_snapshot
        django_assert_num_queries django_assert_max_num_queries
    """,
    # Packages that serve tests, and so are not the code under test.
    "python-test-libraries": """
        pytest _pytest unittest unittest2 mock asynctest pytest_mock pytest_asyncio pytest_check
        pytest_lazy_fixtures pytest_lazyfixture pytest_cases hypothesis parameterized ddt nose
        testtools testfixtures freezegun time_machine faker responses respx requests_mock
        httpretty vcr moto dirty_equals inline_snapshot syrupy hamcrest assertpy flaky allure
        approvaltests mockito flexmock pretend typing_extensions six
    """,
    # Fixtures of pytest and its plugins, which neither assert nor run the code under test.
    "python-fixtures": """
        cache capfd capfdbinary caplog capsys capsysbinary capteesys doctest_namespace
        monkeypatch pytestconfig record_property record_testsuite_property record_xml_attribute
        recwarn request subtests tmp_path tmp_path_factory tmpdir tmpdir_factory mocker
        class_mocker module_mocker package_mocker session_mocker anyio_backend event_loop
        unused_tcp_port worker_id db transactional_db settings rf mailoutbox freezer
        time_machine faker fs requests_mock responses respx_mock httpx_mock snapshot
    """,
    # Plugins' fixtures that drive the code under test, and do not assert.
    "python-driver-fixtures": """
        benchmark client async_client admin_client admin_user django_user_model live_server
        pytester testdir page browser selenium aiohttp_client script_runner
    """,
    # Base classes that add nothing to unittest's but what `assert…` names.
    "python-test-cases": """
        TestCase IsolatedAsyncioTestCase SimpleTestCase TransactionTestCase LiveServerTestCase
        StaticLiveServerTestCase APITestCase APISimpleTestCase APITransactionTestCase
        APILiveServerTestCase AsyncTestCase AsyncHTTPTestCase AioHTTPTestCase
    """,
    # Their methods that do not assert.
    "python-test-case-methods": """
        addCleanup addAsyncCleanup addClassCleanup addTypeEqualityFunc doCleanups enterContext
        enterAsyncContext enterClassContext id shortDescription subTest setUp tearDown setUpClass
        tearDownClass asyncSetUp asyncTearDown setUpTestData settings modify_settings
        captureOnCommitCallbacks useFixture mktemp get_url
    """,
}
