"""The roles of JavaScript's calls, with those of Node and the DOM."""

from string import ascii_uppercase

from speclint.model.roles import RoleTable

_ADDERS = "push unshift add set"
_ASKING = " ".join(f"{verb}{letter}*" for verb in ("is", "has") for letter in ascii_uppercase)
_FILE_READS = "readFile readFileSync readJson readJsonSync"
_FILE_WRITES = "writeFile* appendFile* mkdir* mkdtemp* chdir outputFile*"
LISTENERS = "on once addListener addEventListener prependListener prependOnceListener"

ROLES = RoleTable(
    methods={
        "constructor": "new",
        "size": "length",
        "view": "keys values entries map sort toSorted reverse toReversed",
        "filter": "filter",
        "collection": "filter",
        "matcher": "objectContaining arrayContaining stringContaining stringMatching",
        "lookup": "[] at get",
        "predicate": f"includes startsWith endsWith some every has test equals {_ASKING}",
        "every": "every",
        "comparison": "includes startsWith endsWith",
        "output": "log debug info warn error trace",
        "exit": "exit",
        "parser": "json parse",
        "mutator": f"{_ADDERS} pop shift splice sort reverse fill delete clear",
        "adder": _ADDERS,
        "setter": "*=",
        "listener": LISTENERS,
        "file-test": "existsSync",
        "search": "indexOf search includes startsWith endsWith",
        "file-read": _FILE_READS,
        "file-write": _FILE_WRITES,
        "call-log": "calls args getCalls",
        "call-arguments": "lastCall firstCall secondCall getCall",
        "call-count": "callCount toHaveBeenCalledTimes toBeCalledTimes",
        "call-order": "toHaveBeenNthCalledWith nthCalledWith callOrder",
    },
    functions={
        "view": "keys values entries from",
        "import": "import require",
        "predicate": _ASKING,
        "copy": "structuredClone",
        "file-test": "existsSync",
        "file-read": _FILE_READS,
        "file-write": _FILE_WRITES,
    },
    zero_is_false=True,
    handlers_have_types=False,
    has_event_loop=True,
)
