"""Rules on tests read the model, so a new language needs no change to them."""

import ast
import re
from pathlib import Path

import pytest

from speclint.languages.registry import LANGUAGES

RULES = Path(__file__).parents[2] / "rules" / "speclint_rules"
MODULES = sorted(path for pack in ("smell", "request") for path in (RULES / pack).rglob("*.py"))

SOURCE_TEXT = {"text", "data", "tokens", "tokenizer", "line_span", "line_above", "whole"}
LANGUAGE = {"framework", "language"}
# What only a language's own folder may name: itself, its runners, its files and its syntax.
LANGUAGE_NAMES = re.compile(
    "|".join(
        [
            *(rf"{language.name}(-[\w-]+)?" for language in LANGUAGES),
            *(re.escape(suffix) for language in LANGUAGES for suffix in language.suffixes),
            "rspec|minitest|pytest|unittest|jest|vitest",
            r"\(\w+|\w+_(statement|expression|definition|declaration|clause)|identifier",
        ]
    ),
    re.IGNORECASE,
)
# `intent.py` is the one reader of comments, and a fix has to rewrite the text that is there.
MAY_READ_TEXT = {"smell/_shared/intent.py", "request/reload_assertions/fix.py"}


def breaches(code, may_read_text=False):
    tree = ast.parse(code)
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    forbidden = LANGUAGE if may_read_text else LANGUAGE | SOURCE_TEXT
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr in forbidden:
            if not isinstance(parents[node], ast.FormattedValue):  # shown, and not read
                yield node.lineno, f".{node.attr}"
        elif isinstance(node, ast.Constant) and LANGUAGE_NAMES.fullmatch(str(node.value)):
            yield node.lineno, node.value
        elif isinstance(node, ast.Call) and is_a_search_of_brief_text(node):
            yield node.lineno, "brief"
        elif isinstance(node, ast.Import | ast.ImportFrom) and "tree_sitter" in ast.unparse(node):
            yield node.lineno, "tree_sitter"


def is_a_search_of_brief_text(call):
    is_search = re.search(
        r"\.(search|match|fullmatch|findall|(starts|ends)with)$", ast.unparse(call.func)
    )
    return is_search and ".brief(" in ast.unparse(call)


@pytest.mark.parametrize("path", MODULES, ids=lambda path: path.relative_to(RULES).as_posix())
def test_a_rule_reads_no_source_text_and_names_no_language(path):
    may_read_text = path.relative_to(RULES).as_posix() in MAY_READ_TEXT
    assert list(breaches(path.read_text(), may_read_text)) == []


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("'raise' in test.span.text", [".text"]),
        ("re.search('x', check.span.brief())", ["brief"]),
        ("test.framework == other", [".framework"]),
        ("test.file.path.endswith('.rb')", [".rb"]),
        ("kind == 'if_statement'", ["if_statement"]),
        ("from tree_sitter import Node", ["tree_sitter"]),
        ("message = f'`{check.span.text}` never runs'", []),
    ],
)
def test_the_check_can_fail(code, found):
    assert [what for _, what in breaches(code)] == found
