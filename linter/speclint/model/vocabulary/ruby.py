"""RSpec, Minitest and the gems that come with them."""

WORDS = {
    "example-groups": """describe context feature example_group fdescribe fcontext ffeature
        xdescribe xcontext xfeature""",
    "shared-groups": "shared_examples shared_examples_for shared_context",
    "examples": """it specify example scenario its focus fit fspecify fexample fscenario fits
        xit xspecify xexample xscenario xits skip pending""",
    "lazy-lets": "let given subject",
    "eager-lets": """let! given! subject! let_once let_it_be let_it_be_with_reload
        let_it_be_with_refind fab!""",
    "nested-inclusions": "it_behaves_like it_should_behave_like",
    # Calls that assert, beside any whose name starts with `assert` or `refute`.
    "assertion-helpers": """run_test! verify_method_call must_be_called validate_response
        validate_response! expect_offense expect_no_offenses expect_correction
        expect_no_corrections dont_allow""",
    # Calls that assert nothing, and whose code is not in the project.
    "framework-helpers": """puts p pp print printf sleep rand srand require require_relative load
        warn format sprintf binding freeze_time travel travel_to travel_back unfreeze_time
        attributes_for attributes_for_list generate headers cookies session flash request
        with_request_url routes main_app url_for polymorphic_url polymorphic_path dom_id dom_class
        fixture_file_upload sign_in sign_out login_as logout clear_enqueued_jobs
        clear_performed_jobs enqueued_jobs performed_jobs queue_adapter host! https! reset!
        stub_template allow_message_expectations_on_nil current_path current_url current_scope
        anything any_args no_args hash_including hash_excluding hash_not_including array_including
        instance_of kind_of duck_type boolean a_request block_given? __method__ __dir__ Array
        Integer Float String Hash Rational Complex BigDecimal Pathname URI stub_model mock_model
        hide_const catch throw capture_io capture_subprocess_io name instance_variable_get
        instance_variable_set""",
    # Calls that assert nothing, and that run or return the code under test.
    "production-runners": """assigns controller helper view render render_inline render_preview
        perform_enqueued_jobs follow_redirect! subscribe perform transmissions""",
    "browser-actions": """visit click_on click_link click_button click_link_or_button fill_in
        select unselect check uncheck choose attach_file all first within within_frame
        within_window within_fieldset within_table switch_to_window window_opened_by go_back
        go_forward refresh execute_script evaluate_script scroll_to send_keys save_page
        save_screenshot driven_by using_session using_wait_time fill_in_rich_text_area""",
    # These raise unless they find what they are given, so on their own they are checks.
    "browser-finders": """find find_field find_link find_button find_by_id accept_alert
        accept_confirm accept_prompt dismiss_confirm dismiss_prompt""",
    "matchers": """eq eql equal be be_a be_an include match match_array contain_exactly
        start_with end_with cover change raise_error raise_exception throw_symbol respond_to
        satisfy output exist yield_control yield_with_args yield_with_no_args
        yield_successive_args receive receive_messages receive_message_chain redirect_to
        render_template route_to belong_to allow_value validate_presence_of validate_uniqueness_of
        validate_length_of validate_numericality_of validate_inclusion_of""",
    "double-makers": """double instance_double class_double object_double spy instance_spy
        class_spy object_spy mock stub stub_everything""",
    "factories": """create create_list create_pair build build_list build_pair build_stubbed
        build_stubbed_list Fabricate""",
    "response-readers": "response last_response page rendered",
    # Predicates that are called for what they do, not for what they answer.
    "acting-predicates": "valid? invalid? validate? save? stale? attached? compile?",
    # A title with one of these promises an outcome that only an assertion can show.
    "outcome-verbs": """returns redirects renders creates updates deletes sends enqueues increases
        decreases""",
    "standard-constants": """Array Base64 BigDecimal CGI CSV Class Comparable Date DateTime Digest
        Dir ENV ERB Encoding Enumerable Exception File FileUtils Float Hash IO Integer JSON Kernel
        Marshal Math Module Mutex Nokogiri Numeric Object Oj Open3 OpenSSL OpenStruct Pathname Proc
        Process Queue Random Range Rational Regexp RuntimeError SecureRandom Set StandardError
        String StringIO Struct Symbol Tempfile Thread Time Timeout URI YAML Zlib""",
    "framework-constants": """Capybara DatabaseCleaner Fabricate FactoryBot FactoryGirl Faker
        FFaker Minitest Mocha RSpec Timecop VCR WebMock Warden""",
}
