"""Finds a test's writes to the state of the whole process, and whether anything undoes them."""

from typing import NamedTuple

from speclint import AnyStep, Binding, Call, Test, Value, classes_defined_in, has_role
from speclint_rules.smell._shared.steps import inputs_of, is_literal, short_name


class Write(NamedTuple):
    step: Call | Binding
    holder: str  # the environment, a class, a module, or the global variable itself
    key: str  # a key or an attribute; empty for the whole holder
    value: Value | None  # None if it removes the key

    @property
    def target(self) -> str:
        """Returns what is written to, as code would name it."""
        if self.key and self.step.name != f"{self.key}=":
            return f'{self.holder}["{self.key}"]'
        return f"{self.holder}.{self.key}".rstrip(".")

    def overlaps(self, other: "Write") -> bool:
        """Returns whether the two write to one place, or one to a part of the other's."""
        shorter, longer = sorted((self.path, other.path), key=len)
        return longer.startswith(shorter)

    def may_be_undone_by(self, other: "Write") -> bool:
        """Returns whether they overlap, or set one key of holders that may be one object."""
        return self.overlaps(other) or bool(self.key and self.key == other.key)

    @property
    def path(self) -> str:
        return f"{self.holder}.{self.key}".rstrip(".") + "."


def path_of(value: Value) -> str:
    """Returns the dotted path of a member of a class or a module, or else an empty string."""
    *members, root = value.chain()
    is_plain = all(link.form in ("attribute", "call") and not link.args for link in members)
    if root.form != "constant" or root.args or not is_plain:
        return ""
    return ".".join([root.name, *(link.name for link in reversed(members))])


def write_by(test: Test, step: AnyStep) -> Write | None:
    """Returns the step as a write, if it sets a global, or a member of a class or a module."""
    if isinstance(step, Binding):
        is_global = step.scope == "global" and step.name.startswith("$")
        return Write(step, step.name, "", step.value) if is_global else None
    if not isinstance(step, Call) or step.receiver is None or step.receiver.origin == "record":
        return None
    if not has_role(step, "setter", "mutator") or not (holder := path_of(step.receiver)):
        return None
    vocabulary = test.file.vocabulary
    key = (step.args[0].string if step.args else None) or ""
    value = step.args[-1] if step.args and has_role(step, "setter", "adder") else None
    if holder in vocabulary["environments"]:
        return Write(step, holder, key, None if value is None or is_literal(value, None) else value)
    if not has_role(step, "setter"):
        return None if value else Write(step, holder, key, None)
    if step.name != "[]=":
        key = key if len(step.args) > 1 else step.name.removesuffix("=")
    names = (holder, short_name(step.root), key, *holder.split("."))
    # What a method gives may be a new object each time, unless it is known to hold settings.
    getters = {link.name for link in step.receiver.chain() if link.form == "call"}
    is_lasting = getters <= vocabulary["settings-holders"]
    if key and is_lasting and vocabulary["self-resetting"].isdisjoint(names):
        return Write(step, holder, key, value)
    return None


def is_for_its_own_use(test: Test, write: Write) -> bool:
    """Returns whether the test makes the change for itself, not to tidy or set up a suite."""
    step, root = write.step, write.step.frame.root
    if write.value is None or _is_cleanup(write) or root.everywhere or root.sharing == "suite":
        return False
    if root.kind == "definition" or (root.kind == "before" and root.source is not test.span.source):
        return False
    is_stubbed = any(double.method == step.name for double in test.doubles)
    may_not_run = any(guard.kind in ("callback", "raises") for guard in step.guards)
    is_test_class = write.holder.partition(".")[0] in classes_defined_in(test.file)
    return not (is_stubbed or may_not_run or is_test_class)


def why_restored(test: Test, write: Write, writes: list[Write]) -> str:
    """Returns how the test may put back what a write changed, or an empty string."""
    last_check = max([write.step.order, *(c.order for c in test.assertions if c.in_body)])
    for other in writes:
        if other is write or not other.overlaps(write):
            continue
        root = other.step.frame.root
        if root.everywhere or (root.kind == "before" and root.source is not test.span.source):
            return "a hook sets it for each test"
        is_stated = other.value is not None and other.value.origin == "literal"
        if _is_cleanup(other) or other.step.order > (last_check if is_stated else write.step.order):
            return "it puts it back"
    for double in test.doubles:
        path = f"{path_of(double.target)}.{double.method}".rstrip(".") if double.target else ""
        if double.kind == "constant" and write.path.startswith((f"{path}.", f"{double.method}.")):
            return "a stub restores it"
    tidier = next((call for call in test.calls if _may_tidy(test, call, write, last_check)), None)
    return f"`{tidier.name}` may restore it" if tidier else ""


def _is_cleanup(write: Write) -> bool:
    """Returns whether it runs after the test, or writes what was read from the same place."""
    step, value = write.step, write.value
    if step.phase == "teardown" or any(guard.kind == "finally" for guard in step.guards):
        return True
    return value is not None and is_read_of(value, write)


def _may_tidy(test: Test, call: Call, write: Write, last_check: int) -> bool:
    """Returns whether code that was not read works on the same state, once the test is done."""
    owner = write.holder.partition(".")[0]
    if not test.file.vocabulary["state-restorers"].isdisjoint((call.name, call.root.name)):
        given = [part for value in inputs_of(call) for part in value.parts()]
        return any(part.string == write.key or part.name.startswith(owner) for part in given)
    if call.phase == "teardown" and call.callee == "unresolved":
        return True
    is_late = call.order > last_check or call.frame.root.everywhere
    is_on_owner = call.root.form == "constant" and write.path.startswith(f"{call.root.name}.")
    return is_late and is_on_owner and call.callee == "production" and not has_role(call, "setter")


def is_read_of(value: Value, write: Write) -> bool:
    """Returns whether a value is read straight from the place that a write changes."""
    if not write.key:
        return value.form == "unknown" and value.name == write.holder
    if isinstance(value, Call) and value.receiver and value.args:
        is_by_key = value.args[0].string == write.key and not has_role(value, "setter")
        return is_by_key and write.path.startswith(f"{path_of(value.receiver)}.")
    return value.name.endswith(write.key) and f"{path_of(value)}." == write.path
