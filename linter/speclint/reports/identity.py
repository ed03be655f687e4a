"""Platforms merge entries that share an identity, and one test can hold the same fault twice."""

from collections import Counter


class Distinct:
    """Numbers the second and later uses of a name."""

    def __init__(self, pattern: str = "{}-{}") -> None:
        self._pattern = pattern
        self._seen: Counter[str] = Counter()

    def __call__(self, name: str) -> str:
        self._seen[name] += 1
        count = self._seen[name]
        return name if count == 1 else self(self._pattern.format(name, count))
