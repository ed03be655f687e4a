"""Measures `speclint audit`: CPU time and peak memory, with no cache.

    python benchmarks/audit.py                 generated suites of 10,000 and 100,000 tests
    python benchmarks/audit.py FOLDER...       real suites, against parsing and walking them

The generated tests are much alike on purpose: that is the worst case for finding near copies.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SIZES = (10_000, 100_000)
TESTS_IN_A_FILE = 50
RUBY = """  it "prices order {n}" do
    order = Order.new(customer: customer, lines: {lines})
    order.add(:item_{item}, {n})
    expect(order.total).to eq({total})
  end
"""
PYTHON = """def test_prices_order_{n}():
    order = Order(customer="ada", lines={lines})
    order.add("item_{item}", {n})
    assert order.total() == {total}

"""
FLOOR = """
import sys, tree_sitter, tree_sitter_python, tree_sitter_ruby
grammars = {"rb": tree_sitter_ruby, "py": tree_sitter_python}
parsers = {k: tree_sitter.Parser(tree_sitter.Language(v.language())) for k, v in grammars.items()}
for path in open(sys.argv[1]).read().splitlines():
    stack = [parsers[path[-2:]].parse(open(path, "rb").read() + b"\\n").root_node]
    while stack:
        node = stack.pop()
        node.type
        stack.extend(node.named_children)
"""


def generate(root: Path, size: int) -> None:
    for number in range(size // TESTS_IN_A_FILE):
        first = number * TESTS_IN_A_FILE
        is_ruby = number % 2
        template = RUBY if is_ruby else PYTHON
        # Every thousandth test is a copy of one in the first files.
        cases = (n if n % 1000 != 999 else 1 for n in range(first, first + TESTS_IN_A_FILE))
        body = "".join(template.format(n=n, lines=n % 7, item=n % 13, total=n % 5) for n in cases)
        if is_ruby:
            name = f"order_{number}_spec.rb"
            text = f'RSpec.describe Order do\n  let(:customer) {{ "ada" }}\n{body}end\n'
        else:
            name, text = f"test_order_{number}.py", f"from shop import Order\n\n{body}"
        file = root / "tests" / f"area_{number // 40}" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)


def measure(command: list[str], folder: Path) -> tuple[float, float]:
    """CPU seconds of a command and its workers, and the megabytes of the largest process."""
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{command[1:4]} failed in {folder}")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 2**20


def audit(folder: Path) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as work:
        flags = ["--no-cache", "--isolated", "--quiet", "--workdir", f"{work}/audit"]
        return measure([sys.executable, "-m", "speclint", "audit", ".", *flags], folder)


def floor(folder: Path) -> float:
    wanted = re.compile(r".*_(spec|test)\.rb|test_.*\.py")
    walked = ((top, name) for top, _, names in os.walk(folder) for name in names)
    paths = [os.path.join(top, name) for top, name in walked if wanted.fullmatch(name)]
    with tempfile.NamedTemporaryFile("w") as listing:
        listing.write("\n".join(paths))
        listing.flush()
        return measure([sys.executable, "-c", FLOOR, listing.name], folder)[0]


def main(folders: list[str]) -> None:
    for folder in (Path(name).resolve() for name in folders):
        seconds, megabytes = min(audit(folder) for _ in range(3))
        ratio = seconds / min(floor(folder) for _ in range(3))
        print(f"{folder.name}: {seconds:.1f} s, {megabytes:.0f} MB, {ratio:.1f} times the floor")
    costs = []
    for size in () if folders else SIZES:
        with tempfile.TemporaryDirectory() as root:
            generate(Path(root), size)
            seconds, megabytes = audit(Path(root))
        costs.append(seconds)
        print(
            f"{size:,} tests: {seconds:.1f} s, {megabytes:.0f} MB, {seconds / costs[0]:.1f} times"
        )


if __name__ == "__main__":
    main(sys.argv[1:])
