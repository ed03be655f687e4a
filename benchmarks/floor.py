"""The least that a linter on tree-sitter can do: parse each file and visit each named node once.

python benchmarks/floor.py FILE...
"""

import sys
from importlib import import_module

from tree_sitter import Language, Parser

GRAMMARS = {"rb": "tree_sitter_ruby", "py": "tree_sitter_python"}


def main(paths: list[str]) -> None:
    for extension, grammar in GRAMMARS.items():
        if not (chosen := [path for path in paths if path.endswith(f".{extension}")]):
            continue
        parser = Parser(Language(import_module(grammar).language()))
        for path in chosen:
            with open(path, "rb") as file:
                waiting = [parser.parse(file.read()).root_node]
            while waiting:
                if (node := waiting.pop()).type:
                    waiting += node.named_children


if __name__ == "__main__":
    main(sys.argv[1:])
