"""What the layers in pyproject.toml cannot say: no import circles, and no leaks from a language."""

import ast
import re
from pathlib import Path

import grimp
import pytest

from speclint.languages.registry import LANGUAGES

ROOT = Path(__file__).parents[1]
# Markdown's folder is `skills`. A plugin is a Python module, whatever language it checks.
MAY_KNOW = re.compile(r"speclint/(languages/\w+/|skills/|config/plugins\.py)")
SUFFIXES = "|".join(suffix[1:] for language in LANGUAGES for suffix in language.suffixes)
# A suffix alone, in a glob, or in a regular expression. A whole path is a sample, not a test.
SUFFIX = re.compile(rf"^(\*?|[._]\w+)\.({SUFFIXES})$|\\\.(\((\?:)?)?({SUFFIXES})\b")
NODE_LOOKUPS = {"child_by_field_name", "children_by_field_name", "id_for_node_kind"}


def leaks(code):
    """The line of each test of a file's suffix, and of each node type or field that is named."""
    tree = ast.parse(code)
    knows_nodes = "tree_sitter" in code
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            text = node.value if isinstance(node.value, str) else node.value.decode("latin-1")
            if SUFFIX.search(text):
                yield node.lineno
        elif isinstance(node, ast.Compare) and getattr(node.left, "attr", "") == "type":
            # A type that the language has passed in is in a variable or an attribute.
            right = node.comparators[0]
            is_passed_in = isinstance(right, ast.Attribute) or getattr(right, "id", "").islower()
            if knows_nodes and not is_passed_in:
                yield node.lineno
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in NODE_LOOKUPS:
            yield from (name.lineno for name in node.args[:1] if isinstance(name, ast.Constant))


def test_only_a_languages_own_folder_knows_its_suffixes_and_node_types():
    files = [file for folder in ("linter", "rules") for file in (ROOT / folder).rglob("*.py")]
    outside = [file for file in files if not MAY_KNOW.search(file.as_posix())]
    found = [
        f"{file.relative_to(ROOT)}:{line}"
        for file in outside
        for line in leaks(file.read_text(encoding="utf-8"))
    ]
    assert len(outside) > 100
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    "code",
    [
        'path.endswith(".rb")',
        'path.endswith(("_spec.rb", ".md"))',
        'git("diff", "*.py")',
        r'pattern = r"\.(rb|py)$"',
        'import tree_sitter; node.type == "call"',
        "import tree_sitter; node.type in _SCOPES",
        'node.child_by_field_name("body")',
    ],
)
def test_a_leak_is_noticed(code):
    assert list(leaks(code)) == [1]


def test_no_module_imports_itself_through_others():
    graph = grimp.build_graph(
        "speclint", "speclint_rules", exclude_type_checking_imports=True, cache_dir=None
    )
    circles = [
        module
        for module in graph.modules
        if graph.find_upstream_modules(module) & graph.find_downstream_modules(module)
    ]
    assert circles == []
