"""What the default rules cost on collections of skills, against the floor.

    python benchmarks/skills.py COLLECTION...

The floor is a process that parses each SKILL.md's block tree and visits every node. Both sides are
whole-process CPU time, workers included, and the best of three cold runs. The exit code is 1 if
speclint takes over 3 times the floor.
"""

import os
import resource
import subprocess
import sys
import tempfile

BUDGET = 3
RUNS = 3
FLOOR = """
import os, sys, tree_sitter, tree_sitter_markdown
parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_markdown.language()))
for top in sys.argv[1:]:
    for folder, _, _ in os.walk(top):
        if os.path.isfile(path := os.path.join(folder, "SKILL.md")):
            with open(path, "rb") as file:
                stack = [parser.parse(file.read() + b"\\n").root_node]
            while stack:
                node = stack.pop()
                node.type
                stack.extend(node.named_children)
"""


def cpu_seconds(*arguments: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def main(collections: list[str]) -> int:
    if not collections or not all(map(os.path.isdir, collections)):
        print(__doc__, file=sys.stderr)
        return 2
    check = ["-m", "speclint", "check", "--isolated", "--exit-zero", "--quiet", *collections]
    check += ["--extend-exclude", "*.py,*.rb"]
    with tempfile.TemporaryDirectory() as scratch:
        caches = (f"--cache-dir={scratch}/{run}" for run in range(RUNS))
        pairs = [
            (cpu_seconds("-c", FLOOR, *collections), cpu_seconds(*check, empty)) for empty in caches
        ]
    floor, linted = map(min, zip(*pairs, strict=True))
    print(f"floor     {floor:6.2f} s")
    print(f"speclint  {linted:6.2f} s, {linted / floor:.1f} times the floor (budget: {BUDGET})")
    return int(linted > BUDGET * floor)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
