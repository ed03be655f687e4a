import random
from pathlib import Path

import pytest

from speclint.model.errors import UnreadableError

FIXTURES = Path(__file__).parents[2] / "fixtures" / "smell"


@pytest.mark.parametrize(
    "statement",
    [
        "def first[T = int, *Ts = *tuple[int], **P = [str]](x: T): pass",
        "class Box[\n        T = int,  # [\n    ]: pass",
        "type Pair[T = int] = tuple[T, T]",
        "lazy import json",
        "lazy from json import loads",
        "merged = {**one for one in weigh()}",
        "flat = [*one for one in weigh()]",
        'text = t"{weigh()} {weigh("apples")!r:>{3}}"',
        "try: weigh()\n    except KeyError, ValueError: pass",
        "try: weigh()\n    except* KeyError: pass",
        "kilos = (weigh().\n real)",
        'def pack(é: Annotated[str, UNITS[kind](name="é")]) -> KINDS[0](1): pass',
    ],
)
def test_valid_python_of_any_version_is_read(read, statement):
    file = read(f"def test_a():\n    {statement}\n    assert weigh() == 1\n")
    assert file.damage == []
    assert [check.span.text for check in file.tests[0].assertions] == ["assert weigh() == 1"]


def test_assigning_to_a_type_is_no_type_alias(traced):
    test = traced("def test_a():\n    type(Press()).litres = 3\n")
    assert [call.name for call in test.calls] == ["Press", "type", "litres="]


@pytest.mark.parametrize("typo", ["weigh(1", "weigh('1)", "if:", "x = = 1", "[weigh()"])
@pytest.mark.parametrize("holder", ["", "class TestPress:\n"])
def test_damage_stays_in_its_function(read, typo, holder):
    bodies = {"a": "assert weigh()", "b": typo, "c": "assert weigh()"}
    indent = "    " if holder else ""
    code = "".join(f"{indent}def test_{n}(self):\n{indent}    {b}\n" for n, b in bodies.items())
    file = read(holder + code)
    assert [test.state for test in file.tests] == ["runs", "unparsed", "runs"]
    assert all(file.tests[1].span.contains(span) for span in file.damage)
    assert len(file.tests[2].assertions) == 1


def test_a_damaged_helper_may_assert(traced):
    test = traced("def check():\n    assert (\ndef test_a():\n    check()\n")
    assert [(call.name, call.callee) for call in test.calls] == [("check", "unresolved")]


def test_a_declared_encoding_is_honoured(read):
    code = "# coding: latin-1\r\ndef test_café():\r\n    assert f() == 'é\\n'\r\n".encode("latin-1")
    [test] = read(code).tests
    assert (test.name, test.assertions[0].expected[0].literal) == ("test_café", "é\n")


def test_endless_nesting_is_refused(read):
    code = "".join(f"{' ' * depth}if x:\n" for depth in range(600)) + " " * 600 + "pass\n"
    with pytest.raises(UnreadableError, match="nested more than"):
        read(code)


def test_half_typed_files_are_read_without_an_error(read):
    chance = random.Random(5)
    samples = [path.read_bytes() for path in sorted(FIXTURES.glob("*.python/tests/test_*.py"))]
    traced = 0
    for _ in range(60):
        data = chance.choice(samples)
        for _ in range(6):
            cut = chance.randrange(len(data))
            data = data[:cut] + data[cut + chance.randrange(12) :]
        file = read(data)
        traced += sum(len(test.steps) for test in file.tests) if file else 0
    assert traced > 1000
