"""Running the repository's scripts and benchmarks."""

import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]


def run_script(path, *arguments):
    command = [sys.executable, REPOSITORY / path, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert "Traceback" not in done.stderr, done.stderr
    return done
