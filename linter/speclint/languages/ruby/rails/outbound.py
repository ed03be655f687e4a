"""The HTTP calls that a method makes: itself, through its own class, or through one other."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from tree_sitter import Node

from speclint.languages.ruby.rails.code import AppCode
from speclint.languages.ruby.rails.literals import children, descendants, text
from speclint.languages.ruby.rails.outline import ClassOutline
from speclint.model.rails import OutboundCall
from speclint.model.source import Span

_SENDS = frozenset(
    {"get", "post", "put", "patch", "delete", "head", "request", "get_response", "post_form"}
    | {"execute", "run_request", "send_request", "request_get", "request_post", "download", "start"}
)
_BRANCHES = frozenset(
    {"if", "unless", "elsif", "if_modifier", "unless_modifier", "conditional", "case", "case_match"}
    | {"while", "until", "while_modifier", "until_modifier", "for"}
)
_WITHOUT_CALLS = frozenset(
    {"simple_symbol", "hash_key_symbol", "string_content", "constant", "instance_variable"}
)
_DEFERRED = frozenset({"rescue", "lambda", "block", "do_block"})
_ALWAYS_YIELD = frozenset(
    {"transaction", "with_lock", "tap", "then", "start", "timeout", "respond_to", "instrument"}
)
_CLASS_CALL = re.compile(r"[A-Z](?<!\w.)[\w:]*+(?=\s*\.)")
_NAME = re.compile(r"\w+[?!]?")
_SHORT_METHOD = 6  # lines
_MAX_DEPTH = 8


class Site(NamedTuple):
    """A call. Its receiver is `self` (empty), a class, or something that a class made."""

    owner: str
    instance: bool
    name: str
    always: bool
    node: Node


class AppMethod(NamedTuple):
    receiver: ClassOutline  # the class of `self`
    home: ClassOutline  # where it is written
    node: Node
    on_class: bool = False


def find_method(
    code: AppCode, receiver: ClassOutline, name: str, on_class: bool
) -> AppMethod | None:
    for home in code.lineage(receiver):
        table = home.class_methods if on_class else home.methods
        if node := table.get(name):
            return AppMethod(receiver, home, node, on_class)
    # `extend self`, `module_function`, and a `call` class method that a gem or a macro adds.
    if on_class and (receiver.node.type == "module" or name in ("call", "perform", "run")):
        return find_method(code, receiver, name, False)
    return None


@cache
def _signs(clients: frozenset[str]) -> tuple[str, ...]:
    """Returns the fewest strings of which code that uses a client must hold one."""
    names = {*clients, "URI.open"}
    return tuple(
        sorted(name for name in names if not any(other in name for other in names - {name}))
    )


def is_short(code: Span) -> bool:
    return code.end_line - code.line < _SHORT_METHOD


def _host(code: Span) -> str:
    """Returns the one host that some code names."""
    hosts = set(re.findall(r"""["']https?://([\w.-]+)[/:?"']""", code.text))
    return hosts.pop() if len(hosts) == 1 else ""


class OutboundTracer:
    def __init__(self, code: AppCode, clients: frozenset[str]) -> None:
        self._code = code
        self._clients = clients
        self._named = _signs(clients)

    def calls_from(self, method: AppMethod, in_filter: bool, always: bool) -> list[OutboundCall]:
        def compute() -> list[OutboundCall]:
            return list(self._follow(method, (), 1, set())) if self._may_call_out(method) else []

        found = self._code.project.memo(("outbound", method, self._clients), compute)
        return [call._replace(in_filter=in_filter, always=call.always and always) for call in found]

    def _may_call_out(self, method: AppMethod) -> bool:
        """Returns whether its words allow an HTTP call. This spares most methods a tree walk."""
        memo = self._code.project.memo
        methods = memo(("methods", method.receiver), partial(self._methods, method.receiver))
        pending = [(method.home, method.node)]
        seen: set[str] = set()
        while pending:
            home, node = pending.pop()
            words, direct = memo(("words", node, self._named), partial(self._words, home, node))
            if direct:
                return True
            for name in (methods.keys() & words) - seen:
                seen.add(name)
                pending += methods[name]
        return False

    def _methods(self, receiver: ClassOutline) -> dict[str, list[tuple[ClassOutline, Node]]]:
        found: dict[str, list[tuple[ClassOutline, Node]]] = {}
        for home in self._code.lineage(receiver):
            for name, node in home.methods.items():
                found.setdefault(name, []).append((home, node))
        return found

    def _words(self, home: ClassOutline, node: Node) -> tuple[set[str], bool]:
        """Returns a method's names, and whether it names a client or a class that may use one."""
        code = text(node)
        classes = set(_CLASS_CALL.findall(code))
        direct = any(map(code.__contains__, self._named)) or bool(
            self._clients.intersection(home.mixins)
        )
        direct = direct or any(self._code.mentions(cls, home.name, self._named) for cls in classes)
        return set(_NAME.findall(code)), direct

    def _follow(
        self,
        method: AppMethod,
        through: tuple[tuple[str, str], ...],
        hops: int,
        seen: set[AppMethod],
    ) -> Iterator[OutboundCall]:
        if method in seen or len(through) > _MAX_DEPTH:
            return
        seen.add(method)
        own = method.home.source.span(method.node)
        through += ((method.receiver.name, text(method.node.child_by_field_name("name"))),)
        for site in self._code.project.memo(("sites", method), lambda: self._sites(method)):
            if client := self._client(site, method):
                span = method.home.source.span(site.node)
                host = _host(span) or _host(own) or _host(method.home.source.span(method.home.node))
                yield OutboundCall(
                    span, client, host, site.always, through, self._shown(site, method)
                )
                continue
            target: ClassOutline | None = method.receiver
            if site.owner:
                scope = method.home.name
                is_worth_it = hops and self._code.mentions(site.owner, scope, self._named)
                target = self._code.find(site.owner, scope) if is_worth_it else None
            on_class = not site.instance and (bool(site.owner) or method.on_class)
            if target and (callee := find_method(self._code, target, site.name, on_class)):
                for call in self._follow(callee, through, hops - bool(site.owner), seen):
                    code = (*self._shown(site, method), *call.code)
                    yield call._replace(always=call.always and site.always, code=code)

    def _shown(self, site: Site, method: AppMethod) -> tuple[Span, ...]:
        """Returns what a judge sees: the call alone, or its method and that one's predicates."""
        source = method.home.source
        if site.always:
            return (source.span(site.node),)
        asked = sorted(set(re.findall(r"\w+\?", text(method.node))) & method.home.methods.keys())
        predicates = (source.span(method.home.methods[name]) for name in asked)
        return (source.span(method.node), *filter(is_short, predicates))

    def _client(self, site: Site, method: AppMethod) -> str:
        owner = site.owner.removeprefix("::")
        if owner == "URI" and site.name == "open":
            return "URI.open"
        if site.name not in _SENDS:
            return ""
        if not owner:
            mixins = (name for cls in self._code.lineage(method.receiver) for name in cls.mixins)
            return next((name for name in mixins if name in self._clients), "")
        names = (owner, owner.rpartition("::")[0])
        return next((name for name in names if name in self._clients), "")

    def _sites(self, method: AppMethod) -> list[Site]:
        sites: list[Site] = []
        made: dict[str, Node] = {}
        may_have_left = False

        def visit(node: Node, always: bool) -> None:
            nonlocal may_have_left
            kind, field = node.type, node.child_by_field_name
            if kind in _WITHOUT_CALLS:
                return
            first = field("condition") or field("value") if kind in _BRANCHES else None
            if kind == "binary" and text(field("operator")) in ("&&", "||", "and", "or"):
                first = field("left")
            if first:
                visit(first, always)
            name = field("method") if kind == "call" else None
            for child in node.named_children:
                if child != first and child != name:
                    later = child.type in _DEFERRED and text(name) not in _ALWAYS_YIELD
                    visit(child, always and not first and not later)
            if kind in ("assignment", "operator_assignment") and (value := field("right")):
                made[text(field("left"))] = value
            elif kind == "return" or (name and text(name) in ("raise", "fail")):
                may_have_left = True
            elif name or (kind == "identifier" and text(node) not in made):
                certain = always and not may_have_left and text(field("operator")) != "&."
                if receiver := self._receiver(field("receiver"), made, method, 0):
                    sites.append(Site(*receiver, text(name or node), certain, node))

        if body := method.node.child_by_field_name("body"):
            visit(body, True)
        return sites

    def _receiver(
        self, node: Node | None, made: dict[str, Node], method: AppMethod, depth: int
    ) -> tuple[str, bool] | None:
        """Returns the class at the start of a chain, and whether the chain makes an instance."""
        written = text(node)
        if node is None or written in ("self", "self.class"):
            return "", False
        if node.type in ("constant", "scope_resolution"):
            return written, False
        if depth > _MAX_DEPTH:
            return None
        origin = made.get(written)
        if node.type in ("assignment", "operator_assignment"):
            origin = node.child_by_field_name("right")
        elif node.type == "call" and (inner := node.child_by_field_name("receiver")):
            found = self._receiver(inner, made, method, depth + 1)
            builds = text(node.child_by_field_name("method")) in ("new", "instance")
            is_client = found and found[0].removeprefix("::") in self._clients
            return (found[0], True) if found and (builds or is_client) else None
        elif origin is None and node.type == "instance_variable":
            setup = find_method(self._code, method.receiver, "initialize", False)
            parts = descendants(setup.node) if setup else ()
            origin = next(
                (part for part in parts if text(part.child_by_field_name("left")) == written), None
            )
        elif origin is None:
            name = text(node.child_by_field_name("method") or node)
            if name == "new":
                return "", True
            maker = find_method(self._code, method.receiver, name, method.on_class)
            body = maker.node.child_by_field_name("body") if maker else None
            origin = (
                children(body)[-1]
                if body and body.type == "body_statement" and children(body)
                else body
            )
        return self._receiver(origin, made, method, depth + 1) if origin else None
