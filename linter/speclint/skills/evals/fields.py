"""What the dialects share: typed fields, ids and input files."""

import posixpath
import re
import warnings
from collections.abc import Callable, Sequence
from hashlib import sha256

from speclint.fs.view import View
from speclint.model.evals import (
    DEFAULT_TIMEOUT_SECONDS,
    CodedCheck,
    Dialect,
    EvalCase,
    EvalFault,
    EvalFile,
    EvalInput,
    holds_placeholder,
)
from speclint.model.source import Source, Span
from speclint.model.tree import Node

_MAX_TIMEOUT_SECONDS = 24 * 3600
_OLDER_BOOLEANS = {"yes": True, "on": True, "no": False, "off": False}  # YAML 1.1, unquoted


class InvalidError(Exception):
    def __init__(self, span: Span, message: str, help: str) -> None:
        self.fault = EvalFault(span, message, help)


def slug(text: str, words: int = 6) -> str:
    """A kebab-case id made from prose."""
    found = re.findall("[a-z0-9]+", text.lower())[:words]
    return "-".join(found)[:60].strip("-") or _short_hash(text)


def leaves_root(path: str) -> bool:
    return path == ".." or path.startswith(("../", "/")) or bool(re.match("[A-Za-z]:/", path))


def _short_hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:6]


class Fields:
    """Reads the values of one file. A wrong one raises `InvalidError`."""

    def __init__(self, source: Source, view: View, bases: Sequence[str]) -> None:
        self.source = source
        self.faults: list[EvalFault] = []
        self._view = view
        self._bases = bases  # the folders that input files resolve from, in order
        self._placeholders: list[Span] = []

    def file(
        self, dialect: Dialect, items: Sequence[Node], read: Callable[[Node], EvalCase], skill: str
    ) -> EvalFile:
        """Reads each case by itself, so that one fault does not hide the next."""
        cases: dict[str, EvalCase] = {}
        for item in items:
            try:
                if not isinstance(item.value, dict):
                    raise InvalidError(item.head, "a case is not a mapping", "Give it its keys")
                case = read(item)
                case = case if case.id else case._replace(id=_made_id(case.prompt, cases))
                if case.id in cases:
                    raise InvalidError(
                        case.span,
                        f"the id `{case.id}` is already used on line {cases[case.id].span.line}",
                        "Give each case its own id: runs are compared by id",
                    )
                cases[case.id] = case
            except InvalidError as error:
                self.faults.append(error.fault)
        placeholders = tuple(sorted(set(self._placeholders), key=lambda span: span.start_byte))
        found = tuple(cases.values())
        return EvalFile(self.source, dialect, found, tuple(self.faults), placeholders, skill)

    def text(self, owner: Node, *keys: str) -> str:
        node = owner.first(*keys)
        return self.scalar(node, f"`{_key_of(owner, node)}`") if node else ""

    def scalar(self, node: Node, what: str) -> str:
        """Text. A number or a boolean is taken as it was written, since YAML needs no quotes."""
        if node.value is None or isinstance(node.value, dict | list):
            advice = "Write a string; in YAML, quote text that holds `: ` or starts with `[`"
            raise InvalidError(node.head, f"{what} is not text", advice)
        text = node.value if isinstance(node.value, str) else node.span.text
        if not isinstance(node.value, str) and text.startswith(("*", "&")):
            text = str(node.value)  # the span holds an alias or an anchor
        if holds_placeholder(text):
            self._placeholders.append(node.head)
        return text

    def items(self, owner: Node, *keys: str) -> Sequence[Node]:
        node = owner.first(*keys)
        if node is None:
            return []
        if not isinstance(node.value, list):
            message = f"`{_key_of(owner, node)}` is not a list"
            raise InvalidError(node.head, message, "Write a list, even for one entry")
        return node.items

    def boolean(self, owner: Node, key: str) -> bool | None:
        node = owner.first(key)
        if node is None:
            return None
        if node.span.text.lower() in _OLDER_BOOLEANS:
            return _OLDER_BOOLEANS[node.span.text.lower()]
        if not isinstance(node.value, bool):
            advice = "Write `true` or `false`, without quotes"
            raise InvalidError(node.head, f"`{key}` is not a boolean", advice)
        return node.value

    def timeout(self, owner: Node, default: float = DEFAULT_TIMEOUT_SECONDS) -> float:
        node = owner.first("timeout_seconds")
        if node is None:
            return default
        seconds = node.value
        if isinstance(seconds, str) and re.fullmatch(r"[0-9]+(\.[0-9]+)?", seconds):
            seconds = float(seconds)
        if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds > 0:
            message = "`timeout_seconds` is not a number above zero"
            raise InvalidError(node.head, message, "Write whole seconds, such as `120`")
        return min(seconds, _MAX_TIMEOUT_SECONDS)

    def verified(self, check: CodedCheck) -> CodedCheck:
        """Notes a check that can never hold. That costs only its own case."""
        if check.kind == "matches" and (problem := regex_problem(check.operand)):
            message = f"the pattern is not a valid regular expression: {problem}"
            advice = "Patterns use the syntax of Python's `re`"
            self.faults.append(EvalFault(check.span, message, advice, fatal=False))
        return check

    def inputs(self, owner: Node, key: str = "files") -> tuple[EvalInput, ...]:
        return tuple(self._input(node) for node in self.items(owner, key))

    def _input(self, node: Node) -> EvalInput:
        what = "an entry of `files`"
        name = self.text(node, "path") if node.has("path") else self.scalar(node, what)
        relative = posixpath.normpath(name.replace("\\", "/"))
        found = EvalInput(name, node.head)
        if not name.strip() or "\0" in name:
            raise InvalidError(node.head, f"{what} names no file", "Give its path, or remove it")
        if node.has("content"):
            if leaves_root(relative):
                return found._replace(fault="outside")
            return found._replace(content=self.text(node, "content"))
        paths = [posixpath.normpath(posixpath.join(base, relative)) for base in self._bases]
        inside = [
            path
            for path in paths
            if not leaves_root(path) and not leaves_root(self._view.real(path))
        ]
        for path in inside:
            if self._view.kind(path) in ("file", "folder"):
                return found._replace(path=path)
        return found._replace(fault="missing" if len(inside) == len(paths) else "outside")


def regex_problem(pattern: str) -> str:
    """Why `re` refuses a pattern; empty if it does not."""
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        return str(error)
    return ""


def _key_of(owner: Node, node: Node | None) -> str:
    return next(str(key.value) for key, value in owner.entries if value is node)


def _made_id(prompt: str, taken: dict[str, EvalCase]) -> str:
    """From the prompt and not the position, so that adding a case renames no other."""
    made = slug(prompt)
    if made in taken:
        made += f"-{_short_hash(prompt)}"
    return f"{made}-{len(taken) + 1}" if made in taken else made
