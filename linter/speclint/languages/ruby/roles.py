"""The roles of Ruby's calls, with those of Rails."""

from speclint.model.roles import RoleTable

_ADDERS = "<< push append unshift prepend insert add concat merge! store"
_VIEWS = """each each_with_index with_index each_pair each_key each_value each_slice map collect
    pluck to_a to_h to_set keys values sort sort_by reverse shuffle uniq zip
    with_indifferent_access symbolize_keys deep_symbolize_keys stringify_keys"""
_FACTORIES = "create build build_stubbed"
_FILTERS = "select reject filter filter_map find_all grep grep_v compact take drop"
_VARIABLE_ACCESS = (
    "instance_variable_get instance_variable_set class_variable_get class_variable_set"
)

ROLES = RoleTable(
    methods={
        "constructor": "new",
        "size": "size length count",
        "view": f"{_VIEWS} dup clone freeze",
        "filter": f"{_FILTERS} except slice without",
        "collection": f"{_VIEWS} {_FILTERS} where flat_map flatten split scan chars lines",
        "matches": "css xpath scan",
        "boolean": "exists? exist? empty? any? all? none? present? blank? nil? valid? invalid?",
        "text": "to_s to_json inspect message body",
        "class-of": "class",
        "query": "all where order pluck find find_by find_each includes joins unscoped",
        "lookup": "[] fetch dig first last",
        "predicate": "*?",
        "comparison": """include? eql? equal? is_a? kind_of? instance_of? match? key? has_key?
            start_with? end_with? respond_to? between?""",
        "output": "puts print debug info warn error fatal",
        "every": "all?",
        "copy": "dup clone deep_dup",
        "parser": "parsed_body",
        "mutator": f"""{_ADDERS} update pop shift delete delete_at delete_if clear replace sort!
            reverse! map! reject! select! uniq! compact! shuffle!""",
        "adder": _ADDERS,
        "setter": "*= instance_variable_set class_variable_set",
        "reload": "reload",
        "factory": f"{_FACTORIES} create!",
        "saver": "create create! save save! validate validate! valid? invalid?",
        "validation-errors": "errors",
        "quiet-lookup": "[] dig",
        "file-test": "exist? file?",
        "reflection": f"send __send__ {_VARIABLE_ACCESS}",
        "variable-access": _VARIABLE_ACCESS,
        "search": "index rindex include? match? start_with? end_with?",
        "file-read": "read binread readlines open foreach load_file safe_load_file",
        "file-write": "write binwrite touch mkdir_p mktmpdir chdir dump",
        "call-count": "exactly times twice thrice",
        "call-order": "ordered in_sequence",
        "call-chain": "stub_chain",
    },
    functions={
        "file-read": "open",
        "call-chain": "receive_message_chain",
        "view": "Array",
        "matches": "css_select",
        "collection": "Array *_list *_pair",
        "import": "require require_relative",
        "predicate": "*?",
        "parser": "parse load safe_load",
        "output": "puts print p pp warn",
        "exit": "exit exit!",
        "factory": _FACTORIES,
        "saver": "create",
        "block-check": """change output yield_control have_enqueued_job have_enqueued_mail
            assert_output assert_silent assert_difference assert_no_difference assert_changes
            assert_no_changes assert_emails assert_no_emails assert_enqueued_jobs
            assert_no_enqueued_jobs assert_enqueued_with must_output""",
    },
)
