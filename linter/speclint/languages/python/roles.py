"""The roles of Python's calls, with those of Django, SQLAlchemy and pandas."""

from speclint.model.roles import RoleTable

_ADDERS = "append appendleft extend insert add update setdefault"
_CONVERTERS = "list tuple set frozenset dict sorted reversed enumerate zip"

ROLES = RoleTable(
    methods={
        "size": "count __len__",
        "view": "keys values items copy tolist values_list iterrows itertuples",
        "filter": "filter exclude",
        "collection": "keys values items split splitlines findall finditer glob rglob iterdir",
        "iterator": "finditer glob rglob iterdir",
        "matcher": "approx",
        "query": "all filter filter_by exclude order_by query where values_list",
        "lookup": "[] get first last",
        "predicate": """startswith endswith exists is_* has_* can_* isdigit isalpha isalnum isupper
            islower isspace issubset issuperset isdisjoint""",
        "comparison": """startswith endswith allclose isclose array_equal array_equiv equals
            issubset issuperset isdisjoint approx""",
        "output": "debug info warn warning error exception critical log print_exc print_exception",
        "copy": "copy model_copy",
        "parser": "json",
        "mutator": f"""{_ADDERS} pop popitem popleft remove discard clear sort reverse
            __delitem__ __delattr__""",
        "adder": _ADDERS,
        "setter": "*= __setitem__ __setattr__",
        "reload": "refresh_from_db",
        "factory": "create build",
        "saver": "create save full_clean commit flush refresh",
        "block-check": "assertLogs assertNoLogs assertWarns assertWarnsRegex assertNumQueries",
        "file-test": "exists is_file isfile",
        "search": "index rindex find search startswith endswith",
        "file-read": "read read_text read_bytes readlines open",
        "file-write": "write write_text write_bytes writelines touch mkdir mkdtemp chdir dump",
        "call-log": "call_args_list await_args_list mock_calls method_calls",
        "call-arguments": "call_args await_args",
        "call-count": "call_count await_count",
        "call-order": "assert_has_calls assert_has_awaits",
    },
    functions={
        "size": "len",
        "view": f"{_CONVERTERS} iter",
        "filter": "filter",
        "collection": f"{_CONVERTERS} map filter range glob",
        "iterator": "map filter zip finditer iglob",
        "import": "import __import__ import_module",
        "lookup": "next",
        "lazy": "map filter",
        "predicate": "isinstance issubclass hasattr callable bool all any is_* has_* can_*",
        "comparison": "isinstance issubclass callable",
        "output": "print pprint",
        "exit": "exit _exit quit",
        "copy": "copy deepcopy",
        "parser": "loads load safe_load",
        "setter": "setattr",
        "reflection": "getattr setattr delattr",
        "file-read": "open",
    },
    classes_are_called=True,
    zero_is_false=True,
    empty_is_false=True,
)
