"""The methods of Ruby's strings, arrays and hashes that routes files use."""

from collections.abc import Callable
from typing import Any

from speclint.languages.ruby.rails.inflector import Inflector
from speclint.languages.ruby.rails.literals import (
    MAX_SIZE,
    UNKNOWN,
    Symbol,
    Unknown,
    as_list,
    flatten,
    join,
    to_s,
)

Yield = Callable[..., Any]
_SAME = frozenset({"freeze", "dup", "clone", "itself", "symbolize_keys", "to_h"})


def truth(value: Any) -> bool | None:
    return None if isinstance(value, Unknown) else value is not None and value is not False


def is_known(value: Any) -> bool:
    return not any(isinstance(item, Unknown) for item in flatten([value]))


def operate(operator: str, left: Any, right: Any) -> Any:
    if not (is_known(left) and is_known(right)):
        return UNKNOWN
    match operator, left, right:
        case ("==" | "!=", _, _):
            same = left == right and isinstance(left, Symbol) == isinstance(right, Symbol)
            return same == (operator == "==")
        case ("+", str(), str()):
            return join((left, right))
        case ("+", list(), list()) if len(left) + len(right) <= MAX_SIZE:
            return left + right
        case ("+" | "-", int(), int()):
            return left + right if operator == "+" else left - right
        case ("-" | "&", list(), list()):
            return [item for item in left if (item in right) == (operator == "&")]
        case ("|", list(), list()):
            return left + [item for item in right if item not in left]
    return UNKNOWN


def send(receiver: Any, name: str, args: list[Any], block: Yield | None, words: Inflector) -> Any:
    if name in _SAME:
        return receiver
    if name in ("nil?", "present?", "blank?", "empty?", "any?") and not block:
        blank = receiver is None if name == "nil?" else receiver in (None, False, "", [], {})
        return blank != (name in ("present?", "any?"))
    if name == "to_s":
        return to_s(receiver)
    if isinstance(receiver, str):
        return _string_method(receiver, name, args, words)
    if isinstance(receiver, dict):
        return _hash_method(receiver, name, args, block, words)
    if isinstance(receiver, list):
        return _array_method(receiver, name, args, block)
    if isinstance(receiver, int) and name == "times" and receiver <= MAX_SIZE:
        return _array_method(list(range(receiver)), "each", [], block)
    return UNKNOWN


def _string_method(string: str, name: str, args: list[Any], words: Inflector) -> Any:
    match name, args:
        case ("to_sym", []):
            return Symbol(string)
        case ("pluralize" | "singularize" | "underscore" | "camelize", []):
            return getattr(words, name)(str(string))
        case ("downcase" | "upcase", []):
            return string.lower() if name == "downcase" else string.upper()
        case ("dasherize", []):
            return string.replace("_", "-")
        case ("tr", [str(old), str(new)]) if len(old) == len(new) == 1:
            return string.replace(old, new)
        case ("gsub" | "sub", [str(old), str(new)]) if old:
            return join(string.split(old, -1 if name == "gsub" else 1), new)
        case ("delete_prefix", [str(part)]):
            return string.removeprefix(part)
        case ("delete_suffix" | "chomp", [str(part)]):
            return string.removesuffix(part)
        case ("split", [str(part)]) if part:
            return string.split(part)
    return UNKNOWN


def _hash_method(
    pairs: dict[Any, Any], name: str, args: list[Any], block: Yield | None, words: Inflector
) -> Any:
    if UNKNOWN in pairs and name != "merge":
        return UNKNOWN
    match name, args:
        case ("[]" | "fetch", [str(key), *default]):
            return pairs.get(key, default[0] if default else None)
        case ("delete", [str(key)]):
            return pairs.pop(key, None)
        case ("key?" | "has_key?" | "include?", [str(key)]):
            return key in pairs
        case ("merge" | "reverse_merge", [dict(other)]):
            return {**pairs, **other} if name == "merge" else {**other, **pairs}
        case ("slice" | "except", keys):
            return {key: pairs[key] for key in pairs if (key in keys) == (name == "slice")}
        case ("keys" | "each_key" | "values" | "each_value", []):
            items = list(pairs if "key" in name else pairs.values())
            return _array_method(items, "each", [], block)
    items = [[key, value] for key, value in pairs.items()]
    return send(items, "each" if name == "each_pair" else name, args, block, words)


def _array_method(items: list[Any], name: str, args: list[Any], block: Yield | None) -> Any:
    match name, args:
        case ("each" | "map" | "collect" | "flat_map", []):
            results = [block(item) for item in items[:]] if block else items
            if name == "flat_map":
                return [item for result in results for item in as_list(result)][:MAX_SIZE]
            return items if name == "each" else results
        case ("each_with_index", []):
            return _array_method([[item, n] for n, item in enumerate(items)], "each", [], block)
        case ("select" | "reject", []) if block:
            tests = [(item, truth(block(item))) for item in items]
            kept = [item for item, test in tests if test == (name == "select")]
            return UNKNOWN if any(test is None for _, test in tests) else kept
        case ("include?", [wanted]) if is_known([items, wanted]):
            return wanted in items
        case ("join", [] | [str()]):
            return join(flatten(items), *args)
        case ("flatten", []):
            return flatten(items)
        case ("compact", []):
            return [item for item in items if item is not None]
        case ("to_a" | "uniq", []):
            return items
        case ("product", [list(other)]) if len(items) * len(other) <= MAX_SIZE:
            return [[first, two] for first in items for two in other]
        case ("zip", [list(other)]):
            return [list(pair) for pair in zip(items, other, strict=False)]
        case ("first" | "last", []) if items:
            return items[0 if name == "first" else -1]
        case ("[]", [int(index)]) if -len(items) <= index < len(items):
            return items[index]
    return UNKNOWN
