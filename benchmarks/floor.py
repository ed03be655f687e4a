"""The least that a linter on tree-sitter can do: parse each file and count its named nodes.

python benchmarks/floor.py FILE...

Its cost is the unit of every speed aim, so it stays a plain script. Tuning it would move them all.
"""

import re
import sys
from importlib import import_module

from tree_sitter import Language, Parser

GRAMMARS = {
    r"\.rb$": ("tree_sitter_ruby", "language"),
    r"\.py$": ("tree_sitter_python", "language"),
    r"\.[cm]?jsx?$": ("tree_sitter_javascript", "language"),
    r"\.[cm]?ts$": ("tree_sitter_typescript", "language_typescript"),
    r"\.tsx$": ("tree_sitter_typescript", "language_tsx"),
}

count = 0
for ending, (package, function) in GRAMMARS.items():
    if not (chosen := [path for path in sys.argv[1:] if re.search(ending, path)]):
        continue
    parser = Parser(Language(getattr(import_module(package), function)()))
    for path in chosen:
        with open(path, "rb") as file:
            waiting = [parser.parse(file.read()).root_node]
        while waiting:
            node = waiting.pop()
            count += bool(node.type)
            waiting.extend(node.named_children)
print(count)
