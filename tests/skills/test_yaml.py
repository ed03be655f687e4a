import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from speclint.model.source import Source
from speclint.skills import yaml
from speclint.skills.tree import ParseError


def load(text):
    return yaml.load(Source("a.yaml", text.encode()).whole())


def test_scalars_are_typed_as_in_yaml_1_2():
    text = "a: yes\nb: 2030-01-02\nc: 010\nd: 1.5\ne: ~\nf: 'true'\ng: !!str 1\n1: true\n"
    expected = {"a": "yes", "b": "2030-01-02", "c": 10, "d": 1.5, "e": None, "f": "true"}
    assert load(text).value == {**expected, "g": "1", "1": True}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cases:\n\t- id: a\n", "line 2: a tab indents this line"),
        ("name:\xa0tides\ncases: []\n", "line 2: a no-break space follows"),
        ("cases: []\nname:\xa0tides\n", "line 2: a no-break space follows"),
        ("name: a: b\n", "line 1: mapping values"),
    ],
)
def test_white_space_that_breaks_a_file_is_named(text, cause):
    with pytest.raises(ParseError, match=cause):
        load(text)


def test_spans_count_bytes_after_wide_characters():
    [item] = load("é😀: x\nlist:\n  - ü: [1, 2]\n").get("list").items
    assert item.get("ü").span.text == "[1, 2]"
    assert item.get("ü").span.location[1:3] == (3, 8)


def test_merged_keys_yield_to_written_ones():
    root = load("base: &b {x: 1, y: 2}\nown: {<<: *b, y: 3}\n")
    assert root.value["own"] == {"x": 1, "y": 3}


def test_tags_build_no_objects():
    assert load("a: !!python/object/apply:os.getcwd []").value == {"a": []}


BOMB = "a0: &a0 [x, x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]\n" for n in range(1, 30)
)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        pytest.param(BOMB, "expands to more than", id="bomb"),
        pytest.param("[" * 100_000, "nest", id="nesting"),
        ("a: &a [*a]", "undefined alias"),
        ("a: 1\n---\nb: 2\n", "line 3: found a second document"),
        ("a: 1\nb: \x07\n", "line 2: control characters"),
        ('a: 1\nb: "open\nc: 2\n', "line 2"),
    ],
)
def test_bad_yaml_is_refused_with_its_cause(text, problem):
    with pytest.raises(ParseError, match=problem):
        load(text)


words = st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=8)
data = st.recursive(
    st.none() | st.booleans() | st.integers() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(data)
def test_json_reads_as_itself(value):
    assert load(json.dumps(value)).value == value
