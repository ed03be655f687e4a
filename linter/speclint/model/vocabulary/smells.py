"""Names from languages and libraries that the smell rules look for."""

WORDS: dict[str, str] = {
    # Exception classes that catch nearly every crash, and those that say little on their own.
    "broad-errors": "Exception BaseException StandardError",
    "generic-errors": "Exception BaseException StandardError RuntimeError SystemExit",
    # Classes of which every value is an instance, and matchers that equal every value.
    "root-classes": "object Object BasicObject",
    "wildcard-matchers": "ANY anything",
    "unordered-matchers": """
        match_array contain_exactly assertCountEqual assertItemsEqual assert_same_elements
        """,
    # Checks of a type that a subclass fails.
    "exact-type-matchers": """
        be_instance_of be_an_instance_of assert_instance_of must_be_instance_of
        """,
    # What people write for `assert_called_once` and its kin. A mock makes up any attribute.
    "invented-mock-attributes": """
        called_once called_with called_once_with not_called any_call has_calls awaited_once
        awaited_with awaited_once_with not_awaited
        """,
    # Calls that give something only if exactly what was asked for is there.
    "exact-finders": """
        find find_by find_by_id detect where filter select first_or_none one_or_none get_by
        match fullmatch search findall scan =~ index at_css at_xpath css xpath find_spec which
        """,
    "environments": "ENV os.environ process.env",
    # Methods that change their receiver, or their first word, beside the language's own.
    "mutators": "add register set put increment insert record enqueue append push",
    # Methods that give the same settings object each time.
    "settings-holders": "config configuration settings",
    # Helpers that put back whatever they are given.
    "state-restorers": """
        monkeypatch patch mocker addCleanup addClassCleanup addfinalizer enterContext stub_const
        ClimateControl with_env with_modified_env override_settings
        """,
    # Holders and attributes that their framework resets, or that every test sets the same way.
    "self-resetting": """
        Current RequestStore Thread Fiber Capybara Faker PaperTrail ActsAsTenant Apartment
        sys.modules flask.g flask.session flask.request flask.current_app
        queue_adapter deliveries delivery_method current current_user current_tenant
        return_value side_effect test_mode
        """,
    # What makes a test depend on its own name, so that two equal bodies are two tests.
    "name-dependent": """
        snapshot match_snapshot vcr cassette golden approvals data_regression file_regression
        assertMatchSnapshot assert_matches_snapshot datadir image_comparison mpl_image_compare
        toThrowErrorMatchingSnapshot toHaveScreenshot matchSnapshot expect.getState t.name this.test
        currentTest task.name testInfo.title
        toMatchSnapshot request.node request.function _testMethodName self.id PYTEST_CURRENT_TEST
        inspect.stack currentframe _getframe example.description example.full_description
        example.metadata current_example __method__ caller caller_locations
        """,
    # Words in the names of what gives a log or printed output.
    "output-streams": """
        stdout stderr out err output log logs logger caplog capsys capfd capture readouterr io
        """,
    # Words in the names of temporary files and folders.
    "temporary-files": "tmp temp tmpdir tempdir tempfile temporary isolated destination",
    # Words in the names of what answers HTTP requests or commands in place of the real thing.
    "interceptors": "webmock vcr cassette responses respx httpretty requests_mock fake_process",
    "public-underscores": """
        _asdict _replace _fields _field_defaults _make _meta _state _default_manager _base_manager
        _name_ _value_ _missing_ _get_current_object _repr_html_ _getframe _exit _destroy _id
        """,
    # Private in Ruby itself, and used to arrange or tidy a test.
    "reflection-methods": """
        remove_const const_set define_method remove_method undef_method alias_method include
        prepend extend attr_accessor attr_reader attr_writer public private binding
        remove_instance_variable remove_class_variable
        """,
    # `Owner.call`, `Owner.*` or a bare call.
    "process-calls": """
        subprocess.run subprocess.call subprocess.check_call subprocess.check_output
        subprocess.Popen subprocess.getoutput subprocess.getstatusoutput os.system os.popen os.fork
        asyncio.create_subprocess_exec asyncio.create_subprocess_shell pexpect.spawn
        system spawn ` Kernel.system Kernel.spawn Process.spawn IO.popen PTY.spawn Open3.*
        child_process.* execa.*
        """,
    "socket-calls": """
        socket.socket socket.create_connection socket.create_server asyncio.open_connection
        asyncio.start_server urllib.request.urlopen http.server.HTTPServer requests.get
        requests.post requests.put requests.patch requests.delete httpx.get httpx.post
        TCPSocket.* TCPServer.* UDPSocket.* UNIXSocket.* UNIXServer.* Socket.tcp Net::HTTP.get
        Net::HTTP.get_response Net::HTTP.post Net::HTTP.post_form Net::HTTP.start
        net.connect net.createServer http.request http.get https.request https.get
        """,
    "browser-calls": """
        selenium.webdriver.Chrome selenium.webdriver.Firefox selenium.webdriver.Remote
        selenium.webdriver.Edge selenium.webdriver.Safari playwright.sync_api.sync_playwright
        playwright.async_api.async_playwright Selenium::WebDriver.for Ferrum::Browser.new
        Watir::Browser.new visit puppeteer.launch playwright.chromium.launch
        """,
}
