"""Finds writes to the state of the whole process, and whether anything undoes them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from speclint import Binding, Call, Test, Value

from ._steps import short_name

_SETTINGS = ("config", "configuration", "settings")
TIDIES = r"reset|restore|clean|clear|reload|isolat|preserv|sandbox"


class Write(NamedTuple):
    step: Call | Binding
    holder: str  # `ENV`, a class, a module, or the variable itself
    key: str  # a key or an attribute; empty for the whole holder
    removes: bool = False

    @property
    def target(self) -> str:
        if self.key and self.step.name != f"{self.key}=":
            return f'{self.holder}["{self.key}"]'
        return f"{self.holder}.{self.key}".rstrip(".")

    @property
    def value(self) -> Value | None:
        step = self.step
        return step.value if isinstance(step, Binding) else step.args[-1] if step.args else None

    @property
    def holder_word(self) -> str:
        return re.split(r"\.|::", self.holder)[-1]


def write_by(test: Test, call: Call) -> Write | None:
    """A call that sets a key of the environment, or an attribute of a class or a module."""
    links = list(call.chain())[1:]
    root = links[-1]
    if root.form != "constant" or root.args or not all(map(_is_part, links[:-1])):
        return None
    holder = ".".join(one.name for one in reversed(links))
    vocabulary = test.file.vocabulary
    sets = call.name.endswith("=")
    key = (call.args[0].string if call.args else None) or ""
    if holder in vocabulary["environments"]:
        adds = call.name in ("update", "setdefault", "store", "merge!")
        return Write(call, holder, key, not (adds or (sets and call.args[-1].name != "nil")))
    names = (holder, root.name, short_name(root), call.name[:-1], *(one.name for one in links))
    if call.name in ("__delattr__", "__delitem__", "delete", "pop") and call.args:
        return Write(call, holder, key or call.args[0].name, removes=True)
    # `User.current` and its kin are nearly always kept for one request or one test.
    if (
        not sets
        or call.name.startswith("current")
        or not vocabulary["self-resetting"].isdisjoint(names)
    ):
        return None
    if call.name == "[]=":
        is_table = key and short_name(links[0])[:1].isupper()  # others may only look like one
        return Write(call, holder, key) if is_table else None
    return Write(call, holder, call.name[:-1])


def _is_part(link: Value) -> bool:
    """Whether a step along a chain stays within the state of the class that it starts from."""
    return link.form == "attribute" or (link.name in _SETTINGS and not link.args)


def is_own_doing(test: Test, write: Write) -> bool:
    """Whether the test makes this change for its own ends, and not to tidy up or set up a suite."""
    step, root = write.step, write.step.frame.root
    if write.removes or root.everywhere or root.kind in ("after", "definition"):
        return False
    if _is_ensured(write):
        return False
    if root.sharing == "suite" or (root.kind == "before" and root.source is not test.span.source):
        return False
    if _is_the_tests_own_class(test, write):
        return False
    is_stubbed = any(double.method == step.name for double in test.doubles)
    return not (
        is_stubbed
        or _puts_back(write)
        or any(g.kind in ("callback", "raises") for g in step.guards)
    )


def _is_the_tests_own_class(test: Test, write: Write) -> bool:
    """A class that the file defines, and that every test which names it sets up for itself."""
    name = re.split(r"\.|::", write.holder)[0]
    if re.search(rf"\bclass {re.escape(name)}\b", write.step.frame.span.text):
        return True
    file, key = test.file, ("defines the class", name)
    if key not in file.memo:
        defined = re.search(rf"\b(?:class|module) {re.escape(name)}\b", file.source.text)
        file.memo[key] = defined is not None
    if not file.memo[key]:
        return False
    users = (text for other in test.file.tests if name in (text := other.span.text))
    return all(f"{write.target} =" in text for text in users)


def why_restored(test: Test, write: Write, writes: list[Write]) -> str:
    """How the test puts back what a write changed, or nothing if it does not."""
    end = max(write.step.order, *(one.order for one in test.assertions if one.in_body), -1)
    for other in writes:
        if other is write or other.holder != write.holder:
            continue
        root, is_same = other.step.frame.root, other.key in (write.key, "") or not write.key
        is_inherited = root.kind == "before" and root.source is not test.span.source
        if is_same and (
            root.everywhere or is_inherited or root.kind in ("after", "around", "fixture")
        ):
            return "a hook sets it again"
        undoes = other.removes or (other.value is not None and other.value.origin != "literal")
        is_late = other.step.order > (write.step.order if undoes else end)
        if _puts_back(other) or (is_same and (is_late or _is_ensured(other))):
            return "the test puts it back"
    restorers = "|".join(test.file.vocabulary["state-restorers"])
    mention = rf"(?<!\w)(?:{re.escape(write.holder_word)}|{re.escape(write.key or write.holder)})\b"
    spans = [test.span, *(one.span for one in test.reaches)]
    spans += [span for group in test.groups for span in (group.header, *group.opaque)]
    if any(
        re.search(rf"\b(?:{restorers})\b[^\n]*(?:\(\s*[^\n]*)?{mention}", s.text) for s in spans
    ):
        return "a helper restores it"
    for double in test.doubles:
        if double.kind == "constant" and double.target and double.target.name == write.holder:
            return "a stub restores it"
    if any(re.search(mention, text) for text in test.metadata.values()):
        return "a decorator restores it"
    return _tidier(test, write, end)


def _tidier(test: Test, write: Write, end: int) -> str:
    """Code that is not read, and whose name or place says that it may undo the write."""
    for call in test.calls:
        owner = call.root
        is_near = (
            write.holder.startswith(owner.name)
            if owner.form == "constant"
            else call.callee != "builtin"
        )
        is_around = call.order > end or not call.in_body or call.receiver is None
        if is_near and is_around and re.search(TIDIES, call.name):
            return f"`{call.name}` may restore it"
        names = (short_name(one) for one in call.chain())
        if call.order > end and write.key and write.key in names:
            return "later code works on it again"
        if call.callee == "unresolved" and call.frame.root.kind in ("around", "after"):
            return f"`{call.name}` may restore it"
    for frame in test.reaches:
        if frame.kind == "helper" and re.search(TIDIES, frame.name):
            return f"`{frame.name}` may restore it"
    return ""


def _puts_back(write: Write) -> bool:
    """Whether it writes a value that was read from the same place earlier."""
    step, value = write.step, write.value
    if value is None or value.origin == "literal":
        return False
    if value.span.line == step.span.line:
        return value.form == "unknown"
    names = {one.string or short_name(one) for one in value.parts()}
    return write.holder_word in names and (not write.key or write.key in names)


def _is_ensured(write: Write) -> bool:
    """Whether it stands in a `finally` or an `ensure`, which the model gives no guard."""
    return any(re.match(r"\s*(?:finally|ensure)\b", text) for text in enclosing_lines(write))


def enclosing_lines(write: Write) -> Iterator[str]:
    """The lines that open each block around a write, within its test, hook or helper."""
    span = write.step.span
    lines = span.source.line_span(write.step.frame.span.line, span.line).text.split("\n")
    depth = len(lines[-1]) - len(lines[-1].lstrip())
    for text in reversed(lines[1:-1]):
        opens = text.strip()[:1] not in ("", ")", "#")
        if opens and (indent := len(text) - len(text.lstrip())) < depth:
            yield text
            depth = indent
