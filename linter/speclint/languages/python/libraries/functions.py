"""What calls into pytest, mock and the standard library mean."""

from tree_sitter import Node

from speclint.interpret.escape import escape
from speclint.interpret.values import Keywords, merged_origin
from speclint.languages.python.libraries.doubles import (
    MAKERS,
    Patcher,
    make_mock,
    replace,
    start,
    target_of,
)
from speclint.languages.python.libraries.expectations import expect, warn_as_error
from speclint.languages.python.scopes import Fixture, Reference, TestSelf
from speclint.languages.python.syntax.literals import pattern
from speclint.languages.python.syntax.members import member
from speclint.languages.python.syntax.targets import set_member
from speclint.languages.python.tracer import PythonTracer
from speclint.model.values import Call, Callee, Origin, Value

_EXPECTATIONS = {
    "raises": "raises",
    "RaisesExc": "raises",
    "RaisesGroup": "raisesgroup",
    "warns": "warns",
    "deprecated_call": "deprecatedcall",
}
_PATCHES = frozenset({"object", "dict", "multiple"})
# Built-in functions that depend on their arguments alone, and leave them as they are.
PURE = frozenset(
    """len str repr int float bool list tuple set frozenset dict sorted reversed enumerate zip sum
    min max abs round all any isinstance issubclass hasattr callable type range
    bytes print""".split()
)
_READS_FILES = frozenset({"open", "read_text", "read_bytes"})
# Code that is loaded, evaluated or started from text or a path is the project's, as is a server.
_RUNS_THE_PROJECT = frozenset(
    """exec eval __import__ import_module reload exec_module load_module run_path run_module
    importorskip walk_packages resolve_name testmod testfile urlopen system popen""".split()
)
_STARTS_THE_PROJECT = frozenset({"subprocess", "doctest", "runpy"})
# Those names, so that every other call is passed over with one look-up.
SPECIAL = frozenset(
    {*_EXPECTATIONS, *_PATCHES, *MAKERS, "patch", "spy", "fail", "skip", "xfail", "exit"}
    | {"skipTest", "setattr", "getattr", "simplefilter", "filterwarnings", "compile", "list"}
    | {"set", "range", "type", "cast", "run"}
)


def special(
    t: PythonTracer,
    node: Node,
    owner: Value | None,
    name: str,
    args: tuple[Value, ...],
    keywords: Keywords,
) -> Value | None:
    """Returns the result of a call that is more than a step, or None for any other."""
    if owner is None:
        return _builtin(t, node, name, args, keywords)
    prefix = _library_name(owner)
    if prefix == "pytest" or isinstance(owner, TestSelf):
        return _outcome(t, node, owner, name, args, keywords)
    if "mock" in prefix or prefix.startswith(("asynctest", "pretend")):
        escape(t, (*args, *keywords.values()), None)
        return _mock(t, node, owner, name, args, keywords)
    if name == "setattr" and prefix in ("monkeypatch", "MonkeyPatch", "context") and len(args) > 1:
        escape(t, (*args, *keywords.values()), None)
        target, attribute, rest = target_of(t, args, len(args) > 2 or "value" in keywords)
        replace(t, node, target, attribute, rest[0] if rest else keywords["value"])
        return t.nil(node)
    if prefix == "warnings" and name in ("simplefilter", "filterwarnings"):
        action = args[0] if args else keywords.get("action")
        if action is not None and action.string == "error":
            warn_as_error(t, node, name)
    elif prefix == "subprocess" and "check" in keywords and keywords["check"].literal is True:
        call = library_call(t, node, owner, name, args, keywords, "builtin")
        t.assertion(node, "other", "check", call).failure = "error"
        return call
    elif prefix == "re" and name == "compile" and len(args) == 1 and args[0].string is not None:
        return pattern(args[0])
    elif prefix == "typing" and name == "cast" and len(args) == 2:
        return args[1]
    return None


def _library_name(owner: Value) -> str:
    if owner.form == "attribute" and isinstance(owner.receiver, Fixture):  # `mocker.patch`
        return f"{owner.receiver.name}.{owner.name}"
    if isinstance(owner, Reference | Fixture | Call) and owner.callee in ("framework", "builtin"):
        return owner.name
    return owner.name if owner.form == "unknown" and owner.name == "monkeypatch" else ""


def _outcome(
    t: PythonTracer,
    node: Node,
    owner: Value,
    name: str,
    args: tuple[Value, ...],
    keywords: Keywords,
) -> Value | None:
    is_pytest = not isinstance(owner, TestSelf)
    if name == "fail":
        failure = t.assertion(node, "failure", "pytest.fail" if is_pytest else name, None)
        failure.message = args[0] if args else next(iter(keywords.values()), None)
        failure.failure = "runner" if is_pytest else "assertion"
        t.ended = "raise"
    elif name == "skipTest" or (is_pytest and name in ("skip", "xfail", "exit")):
        t.exit(node, "skip")
    elif is_pytest and name in _EXPECTATIONS:
        call = t.matcher(node, name, owner, args, keywords)
        return expect(t, call, _EXPECTATIONS[name])
    else:
        return None
    return t.unknown(node)


def _mock(
    t: PythonTracer,
    node: Node,
    owner: Value,
    name: str,
    args: tuple[Value, ...],
    keywords: Keywords,
) -> Value | None:
    if name in MAKERS:
        return make_mock(t, node, name, args, keywords)
    if name in ("patch", "spy") or (name in _PATCHES and owner.name.endswith("patch")):
        if _library_name(owner).startswith(("requests_mock", "respx_mock", "httpx_mock")):
            return None
        patcher = Patcher(
            "unknown", node, t.context, name, owner, args, keywords, "framework", t.order
        )
        return start(t, patcher) if isinstance(owner.root, Fixture) else patcher
    return None


def _builtin(
    t: PythonTracer, node: Node, name: str, args: tuple[Value, ...], keywords: Keywords
) -> Value | None:
    if name == "dict" and not args:
        return t.mapping(node, keywords)
    if name in ("list", "set") and not args:
        return t.sequence(node, name, ())
    if name == "range" and args and all(arg.name == "integer" for arg in args):
        bounds = [arg.literal for arg in args if isinstance(arg.literal, int)]
        is_filled = len(bounds) <= 3 and 0 not in bounds[2:] and bool(range(*bounds))
        return t.sequence(node, name, args) if is_filled else t.sequence(node, "tuple", ())
    if name == "type" and len(args) == 1 and isinstance(args[0], TestSelf):
        return t.test_class
    attribute = args[1].string if len(args) > 1 else None
    if name == "getattr" and attribute and len(args) == 2:
        return member(t, node, args[0], attribute)
    if name == "setattr" and attribute and len(args) == 3:
        set_member(t, node, args[0], attribute, args[2])
        return t.nil(node)
    return None


def library_call(
    t: PythonTracer,
    node: Node,
    owner: Value | None,
    name: str,
    args: tuple[Value, ...],
    keywords: Keywords,
    callee: Callee,
) -> Call:
    """Records a call into a library, and returns it with the origin of what it was given."""
    given = (*args, *keywords.values()) if keywords else args
    origin: Origin = merged_origin(given if owner is None else (owner, *given))
    if owner is None and name in PURE:
        return t.call(node, name, None, args, keywords, callee, origin)
    home = owner.name if owner else ""
    if (name in _RUNS_THE_PROJECT and home != "platform") or home in _STARTS_THE_PROJECT:
        callee = origin = "production"
    elif name in _READS_FILES and origin != "production":
        origin = "file"
    elif origin == "double" or (origin == "literal" and owner is None):
        origin = "unknown"
    return t.call(node, name, owner, args, keywords, callee, origin)
