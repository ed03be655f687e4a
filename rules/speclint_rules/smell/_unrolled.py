"""Compares tests that do the same things from different places: inline, in a hook or a helper."""

import re
from collections.abc import Iterator, Sequence

from speclint import AnyStep, Assertion, Binding, Call, Double, Matcher, Request, Test, Value

from ._steps import body_of

_WORD = re.compile(r"[A-Za-z_]\w*|\d+")
# Words that only say where code is written.
_SCAFFOLD = frozenset(
    "def do end let subject before each setup setUp return yield self pytest fixture is_expected "
    "expect described_class".split()
)
_SIGNS = frozenset({"..", "...", "&.", "&", "*", "**"})  # the steps do not show these
_YIELDS = re.compile(r"\byield\b")
_OPAQUE_FORMS = ("class", "choice", "comprehension", "element", "changed")


class _LossyError(Exception):
    """The steps may leave out something that tells two tests apart."""


def unrolled(test: Test) -> str | None:
    """Equal for tests with equal steps, or None if the steps may not be the whole story."""
    if _YIELDS.search(body_of(test).text):  # the steps do not show what a generator gives
        return None
    numbers: dict[Value, int] = {}
    try:
        return repr([_step(step, numbers) for step in test.steps if not _only_names(step)])
    except _LossyError:
        return None


def other_words(test: Test, steps: str) -> frozenset[str]:
    """The words in its code that its unrolled steps lack, in case a reader passes over them."""
    frames = [frame for frame in test.reaches if not frame.root.everywhere]
    spans = (body_of(test), *(frame.span for frame in frames))
    tokens = [token for span in spans for token in span.tokens if token[:1] != "("]
    used = {word for token in tokens for word in _WORD.findall(token)}
    used |= _SIGNS.intersection(tokens)
    used |= {key for span in spans for key in _string_keys(span.tokens)}
    names = {*_WORD.findall(steps), *(one.name for one in test.bindings)}
    for frame in frames:
        if frame.kind != "before":  # its name, and those of its parameters
            signature = re.search(r"def (.*)", frame.span.text)
            names.update(_WORD.findall(signature[1] if signature else frame.name))
    return frozenset(used - names - _SCAFFOLD)


def _string_keys(tokens: Sequence[str]) -> Iterator[str]:
    """Each with its place among the pairs. The steps give `name:` and `"name" =>` one keyword."""
    starts = (at for at, token in enumerate(tokens) if token == "(pair")
    for place, at in enumerate(starts):
        if tokens[at + 1] == "(string":
            yield f"{place}: {tokens[at + 2]}"


def _only_names(step: AnyStep) -> bool:
    if not isinstance(step, Binding):
        return False
    return step.scope in ("local", "let") or (
        step.scope == "fixture" and step.value.form != "unknown"
    )


def _step(step: AnyStep, numbers: dict[Value, int]) -> object:
    guards = [guard.kind for guard in step.guards]
    if step.frame.root.everywhere:
        return step.span[1:]
    if any(kind not in ("action", "raises") for kind in guards):
        raise _LossyError
    parts: tuple[Value | None, ...]
    if isinstance(step, Call):
        said, parts = "call", (step,)
    elif isinstance(step, Assertion):
        said = f"{step.matcher} {step.negated} {step.each} {step.alternative}"
        parts = (step.actual, *step.expected, *step.chain)
    elif isinstance(step, Double):
        said = f"{step.kind} {step.method} {step.any_instance}"
        parts = (step.target, *step.returns, *step.chain)
    elif isinstance(step, Binding):
        said, parts = step.name, (step.value,)
    elif isinstance(step, Request):
        said, parts = step.verb, (step.call,)
    else:
        raise _LossyError
    return said, guards, [_value(part, numbers) for part in parts]


def _value(value: Value | None, numbers: dict[Value, int]) -> object:
    """A value that was met before is its number, so two objects that are built alike differ."""
    if value is None or value in numbers:
        return value and numbers[value]
    if value.form in _OPAQUE_FORMS or (
        value.form in ("unknown", "function") and not (value.name or value.args)
    ):
        raise _LossyError
    if value.form in ("call", "double", "list", "mapping"):
        numbers[value] = len(numbers)
    block = value.block if isinstance(value, Call) else None
    if isinstance(value, Call) and block is not None and not isinstance(value, Matcher):
        raise _LossyError  # the steps do not show where the block ends
    made_from = [_value(part, numbers) for part in (value.receiver, block, *value.args)]
    keywords = [(key, _value(part, numbers)) for key, part in value.keywords.items()]
    is_lambda = value.form == "function" and value.name != "block"  # its parameters count
    return (
        value.form,
        value.span.tokens if is_lambda else value.name,
        value.literal,
        made_from,
        keywords,
    )
