"""Who answers a Ruby call, and where its result comes from."""

from speclint.analysis.constants import same
from speclint.interpret.state import Stub
from speclint.interpret.values import Keywords, merged_origin
from speclint.languages.ruby.tracer import RubyTracer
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
_KEEPS_RECORD = _words("reload tap itself")


def classify(
    t: RubyTracer, receiver: Value, name: str, args: tuple[Value, ...], keywords: Keywords
) -> tuple[Callee, Origin]:
    origin, form = receiver.origin, receiver.form
    if form == "constant" and not receiver.args:
        namespace = receiver.name.partition("::")[0]
        if namespace == "Open3" or name == "popen":  # it starts a program, as backticks do
            return "builtin", "production"
        if origin == "unknown":
            return "builtin", _standard_origin(receiver.name, name, args)
        if namespace in t.vocabulary["framework-constants"] and not _is_tested(t, namespace):
            return "framework", "record" if name in t.vocabulary["factories"] else "unknown"
        return "production", "record" if name in _MAKES_RECORD else "production"
    if origin == "response" or origin == "file":
        return "framework" if origin == "response" else "builtin", origin
    if _is_own_data(receiver):
        if name in _CORE_METHODS:
            if form in ("list", "mapping") and name not in MUTATORS and is_collector(receiver):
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


def _is_tested(t: RubyTracer, library: str) -> bool:
    """Returns whether a body runs in the library's own specs. Groups share hooks, so none does."""
    return t.context.frame.root.kind == "body" and t.scope.described.partition("::")[0] == library


def is_collector(collection: Value) -> bool:
    """Returns whether it starts empty, and so may be there for code out of sight to fill."""
    return not collection.args and collection.frame.kind != "helper"


def _is_own_data(value: Value) -> bool:
    held = value.receiver if value.form == "changed" and value.receiver else value
    return held.origin == "literal" or held.form in ("list", "mapping", "template")


def _is_list_item(receiver: Value, name: str) -> bool:
    return name in ("first", "last", "second", "[]") and receiver.name.endswith(("_list", "_pair"))


def _standard_origin(owner: str, name: str, args: tuple[Value, ...]) -> Origin:
    if name in _READS_FILE and owner in ("File", "IO", "YAML", "JSON", "CSV"):
        return "file"
    origin = merged_origin(args)
    return origin if origin in ("response", "file", "production") else "unknown"


def is_stub_target(stub: Stub, receiver: Value) -> bool:
    target = stub.target
    if stub.double.any_instance:
        return bool(class_of(receiver)) and _is_named(class_of(receiver), target.name)
    if target is receiver:
        return True
    # A reader that is spelt alike gives one object; a constructor or a query gives a new one.
    readers = (link for link in target.chain() if link.form == "call")
    fresh = any(link.args or link.name in ("new", "dup", *_MAKES_RECORD) for link in readers)
    return not fresh and same(target, receiver)


def _is_named(first: str, other: str) -> bool:
    return f"::{first}".endswith(f"::{other}") or f"::{other}".endswith(f"::{first}")


def class_of(value: Value) -> str:
    """Returns the name of a value's class, if it shows."""
    if value.form != "call":
        return ""
    if value.receiver is not None and value.receiver.form == "constant":
        makes_one = value.name == "new" or value.name in _MAKES_RECORD
        if makes_one:
            return value.receiver.name
    if value.origin == "record" and value.args and value.name in ("create", "build"):
        return (value.args[0].string or "").title().replace("_", "")
    return ""
