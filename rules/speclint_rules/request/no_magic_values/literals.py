"""Where an example's expected literals may come from."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from speclint import Binding, Call, Default, Factory, Matcher, Span, Value
from speclint_rules.request._shared.example import Example
from speclint_rules.request._shared.records import factory_call, factory_of

Scalar = str | int | float
_LONGEST_CHAIN = 3  # of factories that build other factories


class Source(NamedTuple):
    span: Span
    owner: str  # "the `boat` factory"
    key: str


class Literals:
    def __init__(self, example: Example) -> None:
        self._example = example
        self._test = example.test

    def is_set(self, literal: Scalar) -> bool:
        """Returns whether the setup or a request holds it, whole or within a longer string."""
        wanted = _text(literal)
        if not isinstance(literal, str):
            return wanted in self._numbers
        return any(wanted in text for text in self._texts)

    def without_setup(self, text: str) -> list[str]:
        """Returns what is left of a string around the parts that the example set."""
        rest = text.lower()
        for part in sorted(self._texts, key=len, reverse=True):
            if len(part) > 1 and part in rest:
                rest = re.sub(rf"(?<!\w){re.escape(part)}(?!\w)", "\0", rest)
        pieces = re.split(r"\0|\d+(?:[.,]\d+)*", rest)
        return [piece for raw in pieces if len(piece := re.sub(r"^\W+|\W+$", "", raw)) > 1]

    def default(self, literal: Scalar, key: str) -> Source | None:
        """Returns the factory or helper that gives a literal; for a number, under that key."""
        found = [source for value, source in self._defaults if _text(value) == _text(literal)]
        plain = key.lower().replace("_", "")
        keyed = [
            candidate
            for candidate in found
            if candidate.key and candidate.key.replace("_", "") in plain
        ]
        is_telling = isinstance(literal, str) and not literal.isdigit() and len(literal) > 2
        return next(iter(keyed or (found if is_telling else ())), None)

    def partial_default(self, literal: Scalar) -> Source | None:
        """Returns a default that is part of an expected string, or that the string is part of."""
        for value, source in self._defaults if isinstance(literal, str) else ():
            short, long = sorted((_text(value), _text(literal)), key=len)
            if (
                isinstance(value, str)
                and len(short) > 3
                and re.search(rf"\b{re.escape(short)}\b", long)
            ):
                return source
        return None

    @cached_property
    def _given(self) -> list[tuple[Value, str, bool]]:
        """Returns each literal that the example passes, its key, and whether it is its own."""
        test = self._test
        last = self._example.requests[-1].order
        pending: list[tuple[Value, str]] = []
        for step in test.steps[: last + 1]:
            if step.frame.root.everywhere:
                continue
            if isinstance(step, Call):
                pending += [
                    (value, "") for value in step.args[bool(factory_call(self._example, step)) :]
                ]
                pending += [(value, key) for key, value in step.keywords.items()]
                pending += [(step.receiver, "")] if step.receiver else []
            elif isinstance(step, Binding) and step.scope == "parameter":
                pending.append((step.value, step.name))
        pending += [(value, double.method) for double in test.doubles for value in double.returns]
        given, seen = [], set()
        while pending:
            value, key = pending.pop()
            if value in seen or (isinstance(value, Call) and not isinstance(value, Matcher)):
                continue
            seen.add(value)
            if value.form == "literal":
                given.append((value, key, self._is_own(value)))
                continue
            pending += [(part, key) for part in value.args]
            pending += [(part, name) for name, part in value.keywords.items()]
            pending += [(value.receiver, key)] if value.receiver else []
        return given

    def _is_own(self, value: Value) -> bool:
        """Returns whether it is written for this example, and is no helper's default."""
        frame = value.frame
        if frame.kind != "helper":
            return True
        is_default = frame.span.line == value.span.line < frame.span.end_line  # in its signature
        return frame.source.path == self._test.file.path and not is_default

    @cached_property
    def _texts(self) -> set[str]:
        return {
            _text(given.literal)
            for given, _, own in self._given
            if own and given.literal is not None
        }

    @cached_property
    def _numbers(self) -> set[str]:
        found = re.findall(r"-?\d+(?:\.\d+)?", " ".join(self._texts))
        return {_text(float(number)) for number in found} | self._texts

    @cached_property
    def _defaults(self) -> list[tuple[Scalar, Source]]:
        found: list[tuple[Scalar, Source]] = [
            (value.literal, Source(value.span, f"the helper `{value.frame.name}`", key))
            for value, key, own in self._given
            if not own and value.literal is not None and value.name != "symbol"
        ]
        for call in self._test.calls:
            if factory_call(self._example, call) and (factory := factory_of(self._example, call)):
                for name, default in self._from_factory(factory, set(call.keywords), 0):
                    source = Source(default.span, f"the `{name}` factory", default.keys[-1])
                    found.append((default.value, source))
        return found

    def _from_factory(
        self, factory: Factory, given: set[str], depth: int
    ) -> Iterator[tuple[str, Default]]:
        yield from (
            (factory.name, default) for default in factory.defaults if default.keys[0] not in given
        )
        for attribute, name in factory.builds if depth < _LONGEST_CHAIN else ():
            if attribute not in given and (other := self._example.app.factory(name)):
                yield from self._from_factory(other, set(), depth + 1)


def _text(literal: Scalar) -> str:
    is_whole = isinstance(literal, float) and literal.is_integer()
    return str(int(literal) if is_whole else literal).lower()
