"""Who answers a Ruby call, and where its result comes from."""

from speclint.analysis.constants import same
from speclint.interpret.recorder import merged_origin
from speclint.languages.ruby.tracer import Keywords, Tracer
from speclint.model.steps import Double
from speclint.model.values import Call, Callee, Origin, Value


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


LOOPS = _words(
    """each each_with_index each_with_object each_pair each_key each_value each_char each_line
    each_slice each_cons each_entry each_byte each_index reverse_each find_each with_index times
    upto downto step map collect flat_map filter_map zip select filter reject find detect all?
    any? none? sum count sort_by group_by min_by max_by partition inject reduce index_by to_h
    transform_values transform_keys foreach"""
)
MUTATORS = _words(
    """<< push append unshift prepend concat insert []= store merge! update delete delete_at
    delete_if clear pop shift replace add compact! uniq! sort! reverse! reject! select! map!
    deep_merge! gsub! sub! strip! slice! except! flatten! shuffle! force_encoding"""
)
# Core methods. Any other method of a literal may be the project's own extension of its class.
_CORE_METHODS = (
    LOOPS
    | MUTATORS
    | _words(
        """[] freeze dup clone to_s to_sym to_a to_i to_f size length first last keys values
        fetch dig merge slice except sort reverse uniq compact flatten join split strip chomp
        upcase downcase lines chars product take drop min max include? key? empty? nil? to_set
        to_json present? blank?"""
    )
)
_MAKES_RECORD = _words(
    """create create! find find_by find_by! first first! last last! take find_or_create_by
    find_or_create_by! find_or_initialize_by sole find_sole_by"""
)
_READS_FILE = _words("read binread readlines load_file safe_load_file open foreach")
_CALLS_SEARCHED = 200
_DEEPEST_ITEM = 4
_KEEPS_RECORD = _words("reload tap itself")


def classify(
    t: Tracer, receiver: Value, name: str, args: tuple[Value, ...], keywords: Keywords
) -> tuple[Callee, Origin]:
    origin, form = receiver.origin, receiver.form
    if form == "constant" and not receiver.args:
        namespace = receiver.name.partition("::")[0]
        if origin == "unknown":
            return "builtin", _standard_origin(receiver.name, name, args)
        if namespace in t.dialect.vocabulary["framework-constants"] and not _is_tested(
            t, namespace
        ):
            return "framework", "record" if name in t.dialect.vocabulary["factories"] else "unknown"
        return "production", "record" if name in _MAKES_RECORD else "production"
    if origin == "response" or origin == "file":
        return "framework" if origin == "response" else "builtin", origin
    if origin == "literal" or form in ("list", "mapping", "template"):
        if name in _CORE_METHODS:
            if form in ("list", "mapping") and has_escaped(t, receiver):
                return "builtin", "unknown"
            return "builtin", merged_origin((receiver, *args, *keywords.values()))
    elif origin == "double":
        stub = receiver.stub if isinstance(receiver, Call) else None
        answer = stub.returns[0] if stub and stub.returns else receiver
        if answer.form == "double" or (answer.origin == "literal" and name in _CORE_METHODS):
            return "double", "double"
    elif origin == "record" and (name in _KEEPS_RECORD or _is_list_item(receiver, name)):
        return "production", "record"
    elif isinstance(receiver, Call) and receiver.callee == "builtin":
        if name in _READS_FILE and receiver.root.name in ("Pathname", "File", "Tempfile"):
            return "builtin", "file"
        if origin == "unknown":
            return "builtin", "unknown"
    if name in _READS_FILE and receiver.root.name in ("Rails", "file_fixture"):
        return "builtin", "file"
    return "production", "record" if name in ("create", "create!") else "production"


def _is_tested(t: Tracer, library: str) -> bool:
    """In a test library's own specs. Hooks do not count, since groups share their steps."""
    return t.context.frame.root.kind == "body" and t.scope.described.partition("::")[0] == library


def has_escaped(t: Tracer, collection: Value) -> bool:
    """Whether code that is not followed has been handed a list or hash, and may have changed it."""
    for call in t.trace.calls[-_CALLS_SEARCHED:]:
        if call.callee != "builtin":
            for one in (*call.args, *call.keywords.values()) if call.keywords else call.args:
                if one is collection or (one.args and _holds(one, collection)):
                    return True
    # One that starts empty is there to be filled, perhaps by code that is not followed.
    stubbed = (value for double in t.trace.doubles for value in double.returns)
    is_collector = not collection.args and collection.frame.kind != "helper"
    return is_collector or collection in stubbed or len(t.trace.calls) > _CALLS_SEARCHED


def _holds(holder: Value, item: Value, depth: int = _DEEPEST_ITEM) -> bool:
    if item in holder.args:
        return True
    is_searched = depth and holder.form in ("list", "mapping")
    return bool(is_searched) and any(_holds(one, item, depth - 1) for one in holder.args)


def _is_list_item(receiver: Value, name: str) -> bool:
    return name in ("first", "last", "second", "[]") and receiver.name.endswith(("_list", "_pair"))


def _standard_origin(owner: str, name: str, args: tuple[Value, ...]) -> Origin:
    if name in _READS_FILE and owner in ("File", "IO", "YAML", "JSON", "CSV"):
        return "file"
    origin = merged_origin(args)
    return origin if origin in ("response", "file", "production") else "unknown"


def stub_for(stubs: tuple[Double, ...], receiver: Value, call: Call) -> Double | None:
    """The latest stub that is sure to answer a call."""
    for stub in reversed(stubs):
        start: Value | None = receiver
        for message in reversed(stub.method.split(".")[:-1]):
            start = start.receiver if start and start.name == message else None
        if stub.target is None or start is None or not _is_target(stub, stub.target, start):
            continue
        wanted = next((link for link in stub.chain if link.name == "with"), None)
        if wanted is not None and not (
            len(wanted.args) == len(call.args) and all(map(same, wanted.args, call.args))
        ):
            return None
        certain = stub.guards == call.guards[: len(stub.guards)]
        return stub if certain and not stub.calls_original else None
    return None


def _is_target(stub: Double, target: Value, receiver: Value) -> bool:
    if stub.any_instance:
        return bool(class_of(receiver)) and _is_named(class_of(receiver), target.name)
    if target is receiver:
        return True
    # A reader that is spelt alike gives one object; a constructor or a query gives a new one.
    readers = (link for link in target.chain() if link.form == "call")
    fresh = any(link.args or link.name in ("new", "dup", *_MAKES_RECORD) for link in readers)
    return not fresh and same(target, receiver)


def _is_named(one: str, other: str) -> bool:
    return f"::{one}".endswith(f"::{other}") or f"::{other}".endswith(f"::{one}")


def class_of(value: Value) -> str:
    """The name of a value's class, if it shows."""
    if value.form != "call":
        return ""
    if value.receiver is not None and value.receiver.form == "constant":
        makes_one = value.name == "new" or value.name in _MAKES_RECORD
        if makes_one:
            return value.receiver.name
    if value.origin == "record" and value.args and value.name in ("create", "build"):
        return (value.args[0].string or "").title().replace("_", "")
    return ""
