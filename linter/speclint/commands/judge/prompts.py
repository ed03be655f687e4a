"""Questions for the person at the terminal. They go to standard error, clear of the report."""

import sys

from speclint.reports.text import terminal


def has_terminal() -> bool:
    return sys.stdin is not None and not sys.stdin.closed and sys.stdin.isatty()


def ask(prompt: str) -> str:
    print(terminal(prompt), end="", file=sys.stderr, flush=True)
    return sys.stdin.readline()


def confirms(question: str) -> bool:
    return ask(f"{question} [y/N] ").strip().lower() in ("y", "yes")
