"""A route helper's call, rewritten as the string that it stands for."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from speclint.interpret.syntax import parser
from speclint.languages.ruby.rails.literals import children, static, strings, text
from speclint.model.rails import Route

_PLAIN = re.compile(r"[\w.~-]+", re.ASCII)
_URL_OPTIONS = frozenset({"host", "port", "protocol", "subdomain", "anchor", "params", "only_path"})


def path_literal(route: Route, code: str, by_id: Sequence[bool]) -> str | None:
    """Returns a helper's call as a Ruby string, or None if that could give another path."""
    if route.mounted and re.fullmatch(r"[\w.]+", code) and not re.search(r"[:*(]", route.path):
        return f'"{route.path}"'
    root = parser("ruby").parse(code.encode()).root_node
    if root.has_error or not route.mounted or "\n" in code or not children(root):
        return None
    names = re.findall(r"[:*](\w+)", route.path)
    positional: list[Node] = []
    values: dict[str, str] = {}
    for node in children(children(root)[0].child_by_field_name("arguments")):
        key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
        if node.type.endswith("_argument") or node.type == "hash":
            return None
        if node.type != "pair":
            positional.append(node)
            continue
        name = "".join(strings(static(key))) if key else ""
        part = _part(value or key, False, name in names) if key else None
        if part is None or not _PLAIN.fullmatch(name) or name in _URL_OPTIONS:
            return None
        values[name] = part
    open_names = [name for name in names if name not in values]
    if len(positional) > len(open_names):
        return None
    for index, (name, node) in enumerate(zip(open_names, positional, strict=False)):
        if (part := _part(node, index < len(by_id) and by_id[index], True)) is None:
            return None
        values[name] = part
    path = route.path
    while optional := re.search(r"\(([^()]*)\)", path):
        wanted = re.findall(r"[:*](\w+)", optional[1])
        kept = optional[1] if wanted and all(name in values for name in wanted) else ""
        path = path[: optional.start()] + kept + path[optional.end() :]
    if any(name not in values for name in re.findall(r"[:*](\w+)", path)):
        return None
    path = re.sub(r"[:*](\w+)", lambda match: values.pop(match[1], ""), path) or "/"
    if (suffix := values.pop("format", route.default_format)) != route.default_format:
        path += f".{suffix}"
    query = "&".join(f"{name}={part}" for name, part in sorted(values.items()))
    return f'"{path}?{query}"' if query else f'"{path}"'


def _part(node: Node | None, by_id: bool, in_path: bool) -> str | None:
    if node is None:
        return None
    value, written = static(node), text(node)
    if isinstance(value, str | int):
        plain = str(value).lower() if isinstance(value, bool) else str(value)
        return plain if _PLAIN.fullmatch(plain) else None
    if node.type not in ("identifier", "hash_key_symbol", "instance_variable", "call"):
        return None
    if re.search(r"[._](id|to_param)$", written):
        return f"#{{{written}}}"
    # In a query, any other value may need escaping.
    return f"#{{{written}.{'id' if by_id else 'to_param'}}}" if in_path else None
