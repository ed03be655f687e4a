import pytest

from speclint.model.errors import UnreadableError
from speclint.model.source import Source
from speclint.skills import blocks, inlines
from speclint.skills.front_matter import read_front_matter


def page(text):
    return blocks.read_page(Source("SKILL.md", text.encode()), 0)


def fields(text):
    front_matter = read_front_matter(Source("SKILL.md", f"---\n{text}\n---\n".encode()))
    return {key: field.value for key, field in front_matter.fields.items()}


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("Sorts. Use when: asked", "Sorts. Use when: asked"),
        ("[from] [to]", "[from] [to]"),
        ("@é it's", "@é it's"),
        ("@", "@"),
        (">-\n  Sorts.\n  When: asked", "Sorts. When: asked"),
        ("Fixes bug #4", "Fixes bug"),
    ],
)
def test_values_are_read_as_hosts_read_them(written, value):
    assert fields(f"description: {written}\nname: sort") == {"description": value, "name": "sort"}


def test_a_nested_value_is_repaired_too():
    assert fields("metadata:\n  note: a: b") == {"metadata": {"note": "a: b"}}


def test_sections_end_at_the_next_heading_of_their_level():
    text = "# Title\n\n## One ##\n\n### Inner\ntext\n```\n## Sample\n```\nTwo\n---\nlast"
    sections = [(section.title, section.line_count) for section in page(text).sections()]
    assert sections == [("One", 6), ("Two", 1)]


def test_an_empty_table_row_does_not_swallow_the_next_heading():
    assert [
        heading.title for heading in page("| a | b |\n|---|---|\n|||\n\n## Next\n").headings
    ] == ["Next"]


def test_comments_in_code_are_not_comments():
    text = "a <!-- one --> `<!-- two -->`\n\n<!--\nthree\n-->\n\n```\n<!-- four -->\n```\n"
    assert [comment.text for comment in inlines.comments(page(text))] == [
        "<!-- one -->",
        "<!--\nthree\n-->",
    ]


def test_runaway_emphasis_hides_no_link():
    [block] = page("*a " * 50_000 + "[x](there.md)").blocks
    assert [span.text for span, _ in inlines.destinations(block)] == ["there.md"]


@pytest.mark.parametrize("marker", [">", "- ", "1. "])
def test_runaway_nesting_is_refused(marker):
    with pytest.raises(UnreadableError, match="line 2 nests"):
        page("\n" + marker * 5000 + "a")
