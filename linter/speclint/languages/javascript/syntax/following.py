"""Which of the test code's functions are worth following. The text decides, as that is cheap."""

import re
from typing import Literal

from speclint.interpret.variables import read_lazy
from speclint.languages.javascript.scopes import Class, Function
from speclint.languages.javascript.tracer import Tracer

# What to make of a call: read the function, or take the call for a check or for a mere action.
Treatment = Literal["follow", "check", "action"]

ASSERTS = re.compile(
    rb"expect(?:[A-Z]\w*)?[(<]|expect\.(?:soft|poll|element|fail|unreach|assert|hasAssert)"
    rb"|[aA]ssert\w*[.(<]|\.should\b|\.to\.|fail\(|\.verify|\.done\(|\bt\.[a-z]\w+\("
)
DECLARES = re.compile(rb"(?<![\w$.])(?:it|test|describe|(?:before|after)(?:Each|All)?)(?![\w$])")
_WAITS = re.compile(rb"By[A-Z]\w+\(|waitFor(?!Timeout)")
_TIDIES = re.compile(rb"process\.env|[rR]estore")
_LEAVES = re.compile(rb"throw |\.skip\(")
_CALLED = re.compile(rb"(?<![\w$.])([\w$]+)(?:\.[\w$]+)?\(")
# In bytes. Each test reads a helper anew, so a long one would cost much and show little.
_LONGEST_IDLE_CALLBACK = 100
_LONGEST_IDLE_HELPER = 400
_LONGEST_IMPORTED_HELPER = 2000


def may_check(t: Tracer, function: Function) -> bool:
    """Returns whether a function, or test code that it names, may make a check."""
    module, node = function.env.module, function.node
    if node.id not in module.checking:
        data, known = module.source.data, module.checking
        known[node.id] = function.holds(ASSERTS)
        if not known[node.id]:
            names = dict.fromkeys(_CALLED.findall(data, *node.byte_range))
            known[node.id] = any(_names_a_check(t, function, name.decode()) for name in names)
    return module.checking[node.id]


def _names_a_check(t: Tracer, function: Function, name: str) -> bool:
    if name == "this":
        parsed = function.env.module.parsed
        return parsed.holds(parsed.root, ASSERTS)
    holder = function.env.holder(name)
    if holder is None:
        return False
    value = holder.variables.get(name) or read_lazy(t, holder.lazy_variables[name])
    if value.name == "assert":  # one that was imported by itself, such as `strictEqual`
        return True
    members = value.methods if isinstance(value, Class) else value.keywords
    functions = (found for found in (value, *members.values()) if isinstance(found, Function))
    return any(may_check(t, found) for found in functions)


def treatment_of(t: Tracer, function: Function) -> Treatment:
    """Returns what to make of a call of a helper."""
    if not function.env.is_shared:
        return "follow"
    size = function.node.end_byte - function.node.start_byte
    is_imported = function.env.module is not t.project.module
    if size <= _LONGEST_IDLE_HELPER and (not is_imported or function.holds(_LEAVES)):
        return "follow"
    if t.is_defining:
        return "follow" if function.holds(DECLARES) else "action"
    if may_check(t, function):
        return "check" if is_imported and size > _LONGEST_IMPORTED_HELPER else "follow"
    if function.holds(_TIDIES) and (
        size <= _LONGEST_IDLE_HELPER or t.context.frame.root.kind != "body"
    ):
        return "follow"
    return "check" if function.holds(_WAITS) else "action"


def is_idle_callback(t: Tracer, function: Function) -> bool:
    """Returns whether it is enough to know which variables a callback names."""
    size = function.node.end_byte - function.node.start_byte
    if size <= _LONGEST_IDLE_CALLBACK or may_check(t, function):
        return False
    return not function.holds(_WAITS) and not function.holds(_TIDIES)
