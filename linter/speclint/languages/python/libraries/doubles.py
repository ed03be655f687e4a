"""Mocks, patches and the calls that they answer."""

from itertools import islice

from speclint.analysis.roles import has_role
from speclint.interpret import stubs
from speclint.interpret.escape import current, escape_data, mark_escaped
from speclint.interpret.state import Stub
from speclint.interpret.stubs import (
    CALLED,
    LONGEST_PATH,
    add_stub,
    answer_of,
    find_stub,
    is_in_force,
    is_same_object,
    keep_stubs,
    steps_back,
)
from speclint.interpret.values import Keywords
from speclint.languages.python.scopes import Class, Function, Instance, Reference, dotted
from speclint.languages.python.tracer import PythonTracer
from speclint.model.source import Extent
from speclint.model.steps import Double, DoubleKind
from speclint.model.values import NO_KEYWORDS, Call, Matcher, Origin, Value

MAKERS = frozenset(
    """Mock MagicMock AsyncMock NonCallableMock NonCallableMagicMock PropertyMock ThreadingMock
    CoroutineMock create_autospec mock_open stub async_stub""".split()
)
# What people write for `assert_called_once` and so on. A mock makes up any attribute.
INVENTED = frozenset(
    """called_once called_with called_once_with not_called any_call has_calls awaited_once
    awaited_with awaited_once_with not_awaited""".split()
)
_RECORDS = frozenset(
    """called call_count call_args call_args_list mock_calls method_calls await_count await_args
    await_args_list spy_return spy_return_list""".split()
)
_SETTINGS = frozenset({"spec", "spec_set", "name", "unsafe", "autospec", "create", "instance"})
_SETTINGS |= {"new", "new_callable", "wraps", "target", "attribute", "raising", "**"}
_ERROR_NAMES = ("Error", "Exception", "Warning")


class Patcher(Matcher):
    """What `patch(...)` returns. It replaces nothing until it is started."""

    __slots__ = ()


def make_mock(
    t: PythonTracer, at: Extent, maker: str, args: tuple[Value, ...], given: Keywords
) -> Value:
    t.state.has_doubles = True
    origin: Origin = "unknown" if "wraps" in given else "double"
    mock = Value("double", origin, at, t.context, maker, None, None, args, given)
    configure_all(t, at, mock, given)
    return mock


def configure_all(t: PythonTracer, at: Extent, mock: Value, settings: Keywords) -> None:
    for path, value in settings.items():
        if path not in _SETTINGS:
            *through, name = path.split(".")
            owner = mock
            for step in through:
                owner = Value("attribute", "double", at, t.context, step, None, owner)
            configure(t, at, owner, name, value)


def configure(t: PythonTracer, at: Extent, owner: Value, name: str, value: Value) -> bool:
    """Records `owner.name = value` if that sets up a mock or replaces a method with one."""
    answers = name in ("return_value", "side_effect")
    if answers or is_mock(owner):
        t.state.has_doubles = True
        root, path = _path(owner)
        path += (CALLED if answers else name,)
        double = _add(
            t, at, "stub", root, ".".join(step for step in path if step != CALLED) or name
        )
        if name != "side_effect":
            double.returns = (value,)
        elif value.form == "list":
            double.returns = value.args
        double.calls_original = name == "side_effect" and _may_run_production(value)
        add_stub(t, Stub(double, root, path))
        return True
    if value.form in ("double", "function") and owner.origin == "production":
        replace(t, at, owner, name, value)
        # Rules need the assignment too if it outlives the test, or is an ordinary setting.
        return value.form == "double" and not isinstance(owner, Reference)
    return False


def _may_run_production(value: Value) -> bool:
    if isinstance(value, Function):
        if not value.args:
            return True
        result = value.args[0]
        is_computed = result.origin == "unknown" and result.form != "unknown"
        if is_computed and all(part.form not in ("call", "attribute") for part in result.parts()):
            return False  # from its arguments alone
        return result.origin not in ("literal", "double")
    if value.name.endswith(_ERROR_NAMES) or has_role(value, "constructor"):  # it is raised
        return False
    return value.form in ("constant", "attribute", "call") and value.origin == "production"


def _add(
    t: PythonTracer, at: Extent, kind: DoubleKind, target: Value | None, method: str
) -> Double:
    double = Double(at, t.context, t.order, kind, target, method)
    t.add_double(double)
    return double


def _path(value: Value) -> tuple[Value, tuple[str, ...]]:
    """Returns a chain's start and the way from there: `m` and `a () b` for `m.a.return_value.b`."""
    root, steps = value, []
    for step, start in islice(steps_back(value), 2 * LONGEST_PATH):
        if root.form == "call" and root.origin != "double":
            break
        steps.append(step)
        root = start or root
    return root, tuple(reversed(steps))


def is_mock(value: Value) -> bool:
    return value.origin == "double" or _path(value)[0].form == "double"


def is_recorded(value: Value) -> bool:
    """Returns whether a value is read from what a mock has recorded of its calls."""
    for _ in range(LONGEST_PATH):
        if value.form == "attribute" and value.name in _RECORDS:
            return value.receiver is not None and _could_be_mock(value.receiver)
        if value.receiver is not None and value.form != "choice":
            value = value.receiver
        elif value.form == "call" and value.name in ("len", "list") and value.args:
            value = value.args[0]
        else:
            break
    return False


def _could_be_mock(value: Value) -> bool:
    return value.form in ("attribute", "constant", "double", "changed") or is_mock(value)


def read_attribute(t: PythonTracer, at: Extent, mock: Value, name: str) -> Value:
    value = Value("attribute", _attribute_origin(t, mock, name), at, t.context, name, None, mock)
    found = find_stub(t, value) if name != "return_value" else None
    stub = found.double if found else None
    if stub and not is_in_force(t, stub):
        value.origin = "unknown"  # it shows whether the code that sets it has run
        return value
    given = stub.returns[0] if stub and stub.returns else None
    if given is not None and given.origin == "production":
        return given
    if given is None or given.form != "literal" or value.origin != "double":
        return value
    call = t.call(at, name, mock, (), NO_KEYWORDS, "double", "double")
    call.stub = stub
    return call


def stop_patches(t: PythonTracer) -> None:
    """Forgets them all: to think that a call is stubbed when it is not is the worse mistake."""
    keep_stubs(t, lambda stub: stub.target.form == "double")


def _attribute_origin(t: PythonTracer, owner: Value, name: str) -> Origin:
    """Returns `double` for an attribute of a mock that has not escaped, and else `unknown`."""
    if name in INVENTED:
        return "double"
    root = _path(owner)[0]
    if name in _RECORDS or root.form != "double":
        return "unknown"
    is_out = root in t.state.changes or root.frame.kind == "definition" or t.deferred
    return "unknown" if is_out and name != "return_value" else "double"


def start(t: PythonTracer, patcher: Call) -> Value:
    """Applies a patch, and gives what it puts in place."""
    t.state.has_doubles = True
    at, args, keywords = patcher.at, patcher.args, patcher.keywords
    if patcher.frame.source is not t.context.frame.source:
        at = t.context.frame.at
    first = args[0] if args else keywords.get("target") or keywords.get("in_dict")
    if first is None:
        return t.unknown(at)
    if patcher.name in ("dict", "multiple"):
        target = named(t, first) if first.string else first
        _add(t, at, "constant", target, "").returns = args[1:]
        escape_data(t, (target,))
        return current(t, target) if target.form == "mapping" else t.unknown(at)
    owner, name, rest = target_of(t, (first, *args[1:]), patcher.name != "patch", keywords)
    new = rest[0] if rest else keywords.get("new")
    if new is None:
        settings = {**keywords, "wraps": first} if patcher.name == "spy" else keywords
        new = make_mock(t, at, patcher.name, (), settings)
    replace(t, at, owner, name, new)
    return new


def target_of(
    t: PythonTracer, args: tuple[Value, ...], has_owner: bool, keywords: Keywords = NO_KEYWORDS
) -> tuple[Value, str, tuple[Value, ...]]:
    """Returns what is patched, which member, and the other arguments."""
    first = args[0]
    if has_owner:
        member = args[1] if len(args) > 1 else keywords.get("attribute")
        return first, (member and member.string) or "", args[2:]
    if first.string is None:
        last = first.args[-1].string if first.form != "call" and first.args else None
        return first, (last or "").rpartition(".")[2], args[1:]
    path, _, name = first.string.rpartition(".")
    return named(t, first, path), name, args[1:]


def named(t: PythonTracer, text: Value, path: str = "") -> Value:
    reference = t.env.module.project.reference(path or text.string or "_", text.at, text.context)
    reference.path = None
    return reference


def replace(t: PythonTracer, at: Extent, owner: Value, name: str, new: Value) -> None:
    t.state.has_doubles = True
    is_callable = new.form in ("double", "function")
    double = _add(t, at, "stub" if is_callable else "constant", owner, name)
    if new.form == "double":
        mark_escaped(t, new)
        answer = answer_of(t, new)
        double.returns = answer.returns if answer else ()
        double.calls_original = new.origin != "double" or bool(answer and answer.calls_original)
    else:
        double.returns = new.args if is_callable else (new,)
        double.calls_original = _may_run_production(new) or not is_callable
    is_class = isinstance(owner, Class) or owner.name.rpartition(".")[2][:1].isupper()
    double.any_instance = is_class and is_callable and owner.form in ("constant", "class")
    add_stub(t, Stub(double, owner, (name, CALLED), new if new.form == "double" else None))


def is_stub_target(stub: Stub, value: Value) -> bool:
    target = stub.target
    if is_same_object(target, value):
        return True
    if isinstance(value, Instance):  # patched on its class
        return target is value.cls
    return value.form == "call" and isinstance(target, Reference) and target.name == dotted(value)


def answer(t: PythonTracer, call: Call) -> None:
    """Marks a call that a mock or a patch answers."""
    receiver = call.receiver
    if receiver is None or not is_mock(receiver) or is_recorded(receiver):
        stubs.answer(t, call)
        return
    stub = find_stub(t, call)
    call.callee, call.origin, call.stub = "double", "double", stub.double if stub else None
    # Production code may have put something of its own in an attribute that was read later.
    is_replaced = call.name == "__call__" and receiver.origin != "double"
    if _path(call)[0].origin != "double" or is_replaced or (stub and stub.double.calls_original):
        call.origin, call.stub = "unknown", None
