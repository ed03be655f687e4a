"""What the default rules cost on collections of skills and plugins, against the floor.

    python benchmarks/skills.py COLLECTION...

The floor is a process that parses each file that speclint reads: Markdown to its block tree, of
which it visits every node, and JSON and YAML with their usual libraries. Both sides are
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
SOURCE_FILES = "*.py,*.rb,*.js,*.jsx,*.mjs,*.cjs,*.ts,*.tsx,*.mts"
LIST_READS = """
import os, runpy, sys
log = os.open(sys.argv.pop(1), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
def note(event, arguments):
    if event == "open" and str(arguments[0]).endswith((".md", ".json", ".yaml")):
        os.write(log, os.fsencode(os.path.realpath(arguments[0])) + b"\\n")
sys.addaudithook(note)
runpy.run_module("speclint", run_name="__main__")
"""
FLOOR = """
import contextlib, json, sys, tree_sitter, tree_sitter_markdown, yaml
parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_markdown.language()))
for path in set(open(sys.argv[1]).read().splitlines()):
    with contextlib.suppress(OSError, ValueError, yaml.YAMLError), open(path, "rb") as file:
        if path.endswith(".json"):
            json.load(file)
        elif path.endswith(".yaml"):
            yaml.load(file, yaml.CSafeLoader)
        else:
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
    check = ["check", "--isolated", "--exit-zero", "--quiet", *collections]
    check += ["--extend-exclude", SOURCE_FILES]
    with tempfile.TemporaryDirectory() as scratch:
        reads = f"{scratch}/reads"
        cpu_seconds("-c", LIST_READS, reads, *check, "--no-cache")
        caches = (f"--cache-dir={scratch}/{run}" for run in range(RUNS))
        pairs = [
            (cpu_seconds("-c", FLOOR, reads), cpu_seconds("-m", "speclint", *check, empty))
            for empty in caches
        ]
    floor, linted = map(min, zip(*pairs, strict=True))
    print(f"floor     {floor:6.2f} s")
    print(f"speclint  {linted:6.2f} s, {linted / floor:.1f} times the floor (budget: {BUDGET})")
    return int(linted > BUDGET * floor)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
