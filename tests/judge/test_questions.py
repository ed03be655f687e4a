"""A question's key, which is a stored format, and its slice."""

import textwrap

import pytest

from support.judged import CONFIG, exported

RUBY = """
RSpec.describe Till do
  let(:float) { 20 }
  let(:unused) { 1 }
  let(:receipt) { <<~TEXT }
    total: 22
      coins: 1
  TEXT
  before { Drawer.open }

  it "adds a coin" do
    till = Till.new(float, "#1")
    expect(till.add(2).to_s).to eq(receipt)
  end
end
"""
PYTHON = """
import pytest
from shop.notes import BLANK

COINS = [(1, 21), (2, 22)]

class Till(Safe):
    limit = 99

@pytest.fixture(
    scope="module",
)
def till():
    return Till(20, "#1")

@pytest.mark.parametrize("coin, total", COINS)
@pytest.mark.parametrize("note", [BLANK, "b"])
def test_adds(till, coin, total, note):
    with till.open():
        till.add(coin, note)
    assert till.total == total
"""
PATHS = {RUBY: "spec/till_spec.rb", PYTHON: "tests/test_till.py"}


def question(project, path, code, **others):
    project.write({"speclint.toml": CONFIG, path: code.encode(), **others})
    [only] = exported(project, path)
    return only


def shown(asked):
    return "\n".join(excerpt["text"] for excerpt in asked["excerpts"])


@pytest.mark.parametrize(
    ("code", "key"),
    [(RUBY, "d5be64ae7f6358f9e8d53519910198f7"), (PYTHON, "5db65095f53ab2e57ef457087f0b75cf")],
)
def test_known_keys_never_change(project, code, key):
    """If this fails, the change voids every answer that users have paid for."""
    assert question(project, PATHS[code], code)["key"] == key


@pytest.mark.parametrize(
    ("code", "changed"),
    [
        (RUBY, "# frozen_string_literal: true\n\n" + RUBY),
        (RUBY, textwrap.indent(RUBY, "    ")),
        (RUBY, RUBY.replace("\n", "\r\n")),
        (RUBY, RUBY.replace("    till =", "    # a note\n\n=begin\nmore\n=end\n    till =")),
        (RUBY, RUBY.replace('new(float, "#1")', 'new( # why\n float,\n "#1",\n)')),
        (RUBY, RUBY.replace("{ Drawer.open }", "do\n    Drawer.open\n  end")),
        (RUBY, RUBY.replace("{ 1 }", "{ 2 }")),
        (
            RUBY,
            RUBY.replace("  let(:float) { 20 }\n", "").replace(
                "  before", "let(:float) { 20 }\n  before"
            ),
        ),
        (PYTHON, PYTHON.replace("    assert", "    # a note\n\n    assert")),
        (PYTHON, PYTHON.replace("add(coin, note)", "add(\n coin,  # why\n note,\n)")),
        (PYTHON, PYTHON.replace('"', "'")),
        (PYTHON, PYTHON.replace("    ", "\t")),
        (PYTHON, PYTHON.replace("shop.notes import", "shop.paper import OTHER,")),
    ],
)
def test_place_comments_and_layout_are_not_in_the_key(project, code, changed):
    moved = PATHS[code].replace("/", "/deep/").replace("till", "other")
    assert question(project, moved, changed)["key"] == question(project, PATHS[code], code)["key"]


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        (RUBY, "adds a coin", "adds a note"),
        (RUBY, "describe Till", "describe Safe"),
        (RUBY, "{ 20 }", "{ 21 }"),
        (RUBY, "Drawer.open", "Drawer.shut"),
        (RUBY, "total: 22", "total: 23"),
        (RUBY, "      coins", "    coins"),
        (RUBY, '"#1"', '"#2"'),
        (RUBY, "add(2).to_s", "add(2.to_s)"),
        (PYTHON, "(2, 22)", "(2, 23)"),
        (PYTHON, '"b"', '"c"'),
        (PYTHON, "Till(20", "Till(21"),
        (PYTHON, "module", "session"),
        (PYTHON, "99", "98"),
        (PYTHON, "test_adds", "test_sums"),
        (PYTHON, "    assert", "        assert"),
    ],
)
def test_all_that_a_test_reaches_is_in_the_key(project, code, old, new):
    path = PATHS[code]
    assert (
        question(project, path, code.replace(old, new))["key"]
        != question(project, path, code)["key"]
    )


@pytest.mark.parametrize(
    ("code", "needed"),
    [
        (RUBY, ["coins: 1", "Drawer.open", '"#1"']),
        (PYTHON, ["(2, 22)", "@pytest.fixture(", "limit = 99", '"b"', '"#1"']),
    ],
)
def test_the_slice_has_tables_heredocs_and_no_comment(project, code, needed):
    commented = code.replace('"#1")', '"#1") # aside')
    text = shown(question(project, PATHS[code], commented))
    assert [part for part in needed if part not in text] == []
    assert [part for part in ("aside", "unused") if part in text] == []


def test_suite_wide_set_up_is_shown_only_if_it_checks_or_stubs_what_the_test_names(project):
    helper = """
        RSpec.configure do |config|
          config.before { Database.clean }
          config.before { allow(Bank).to receive(:rate).and_return(2) }
          config.before { allow(Till).to receive(:fee).and_return(0) }
          config.after { expect(Log.errors).to be_empty }
        end
    """
    text = shown(question(project, PATHS[RUBY], RUBY, **{"spec/support/all.rb": helper}))
    assert [word for word in ("Database", "Bank", ":fee", "Log") if word in text] == [":fee", "Log"]


def test_a_huge_helper_is_named_but_not_sent(project):
    body = "".join(f"    Drawer.stock({n})\n" for n in range(900))
    code = RUBY.replace(
        "  before { Drawer.open }", f"  def stock\n{body}  end\n  before {{ stock }}"
    )
    asked = question(project, PATHS[RUBY], code)
    assert [
        excerpt["text"] for excerpt in asked["excerpts"] if excerpt["role"] == "first line only"
    ] == ["def stock"]
    assert len(shown(asked)) < 500
