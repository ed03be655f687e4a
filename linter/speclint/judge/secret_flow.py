"""Finds the literals of a test file whose values flow to the name of a secret."""

import re
from collections.abc import Iterable, Iterator

from speclint.judge.production import named_arguments
from speclint.judge.secrets import mentions_secret, names_secret, quoted_in, secrets_among
from speclint.model.steps import AnyStep, Assertion, Binding, Double
from speclint.model.tests import Test, TestFile
from speclint.model.values import Call, Value

Flow = tuple[str, Iterable[Value]]  # a name, and the values that it is given
# The forms whose parts are, or make up, the value itself.
_TRANSPARENT = ("template", "choice", "list", "operator", "changed", "parameter", "constant")


def secrets_of(file: TestFile, test: Test | None) -> list[str]:
    """The secrets of any of the file's tests, and those that this test gives to production code."""
    if secrets_of not in file.memo:
        file.memo[secrets_of] = _with_pieces(_secrets(_flows(file)), file)
    passed = ((name, [value]) for name, value in named_arguments(test)) if test else ()
    return [*file.memo[secrets_of], *_secrets(passed)]


def _with_pieces(secrets: list[str], file: TestFile) -> list[str]:
    """The secrets, and the strings that make up any that the file does not spell whole."""
    text = file.source.text
    joined = "\n".join(secret for secret in secrets if secret not in text)
    pieces = (piece for piece in quoted_in(text) if piece in joined) if joined else ()
    return [*secrets, *dict.fromkeys(secrets_among(pieces, certain=True))]


def _secrets(flows: Iterable[Flow]) -> list[str]:
    """The secrets among the values, as their source spells them."""
    pending = [
        (value, names_secret(name))
        for name, values in flows
        if mentions_secret(name)
        for value in values
    ]
    seen, found = set(), list[str]()
    while pending:
        value, certain = flow = pending.pop()
        if flow in seen:
            continue
        seen.add(flow)
        if value.form == "literal":
            found += secrets_among(_spellings(value), certain and value.name != "symbol")
        elif value.form != "mapping":  # its keys say which of its values are secrets
            # What a call is given may be the secret, as in `b64encode("…")`, or only ask for it.
            certain = certain and value.form in (*_TRANSPARENT, "function")
            parts = (*value.args, *filter(None, [value.receiver]))
            pending += [(part, certain) for part in parts]
    return sorted(set(found))


def _spellings(literal: Value) -> list[str]:
    """Escapes, joined strings and heredocs make the source differ from the value."""
    lines = literal.literal.splitlines() if isinstance(literal.literal, str) else []
    if literal.name == "integer":
        lines = [str(literal.literal)]
    return [*map(str.strip, lines), *quoted_in(literal.span.text)]


def _flows(file: TestFile) -> Iterator[Flow]:
    tests = [test for test in file.tests if test.state != "unparsed"]
    rows = (row for test in tests for row in test.parameter_sets)
    named = [cell for row in rows for cell in row.items()]
    named += [given for test in tests for frame in test.trace.frames for given in frame.arguments]
    yield from ((name, [value]) for name, value in named)
    roots = [value for _, value in named]
    for step in dict.fromkeys(step for test in tests for step in test.steps):
        yield from _flows_of_step(step)
        roots += _values_of(step)
    seen: set[Value] = set()
    for value in (part for root in roots for part in root.parts(seen)):
        yield from ((name, [given]) for name, given in value.keywords.items())
        if value.form == "literal":
            # What a helper or a fixture such as `api_key` holds may be what it returns.
            yield _uncertain(value.frame.name if value.frame.kind != "body" else ""), [value]
        elif value.form == "element" and value.receiver:
            yield _loop_variable(value), [value.receiver]
        elif isinstance(value, Call):
            yield from _flows_of_call(value)


def _flows_of_step(step: AnyStep) -> Iterator[Flow]:
    if isinstance(step, Binding):
        yield step.name, [step.value]
    elif isinstance(step, Double):
        asked = (_label(argument) for call in step.chain for argument in call.args)
        yield from ((name, step.returns) for name in (step.method, *asked))
    elif isinstance(step, Assertion) and step.actual:
        names = (step.actual.name, *map(_label, step.actual.args))
        yield from ((_uncertain(name), step.expected) for name in names)


def _flows_of_call(call: Call) -> Iterator[Flow]:
    """A setter, as in `user.password = …`, or a key and its value, as in `setenv("TOKEN", …)`."""
    yield call.name if call.name.endswith("=") else _uncertain(call.name), call.args
    if call.args and (key := _label(call.args[0])):
        is_setting = call.name.endswith("=") or key.isupper()
        yield key if is_setting else _uncertain(key), (*call.args[1:], *call.keywords.values())


def _values_of(step: AnyStep) -> list[Value]:
    if isinstance(step, Call):
        return [step]
    if isinstance(step, Binding):
        return [step.value]
    if isinstance(step, Double):
        return [*step.returns, *step.chain]
    return [*step.expected, *step.chain] if isinstance(step, Assertion) else []


def _loop_variable(element: Value) -> str:
    """A loop's variable has no binding. Its value stands at its name, or at its block."""
    found = re.search(r"^\w+$|(?<=\|)\w+(?=\|)", element.span.first_line().text)
    return found[0] if found else ""


def _label(value: Value) -> str:
    """The string, if it could be a name."""
    text = value.string or ""
    return text if len(text) < 60 and " " not in text else ""


def _uncertain(name: str) -> str:
    """A name that mentions the same secret without naming it, so that plain words are kept."""
    return f"{name} perhaps"
