"""Seeded damage to a file: what half-finished edits and bad merges do, and worse."""

import re
from random import Random

_TOKEN = re.compile(rb"\w+|\s+|[\x80-\xff]+|.", re.DOTALL)
_ODD_TOKENS = [
    *b"( ) [ ] { } \" ' ` ``` * ** & | : , . # \\ <!-- --> --- #{ <<~A -1 0 1e999".split(),
    *b'do end nil None null true self super yield lambda [] {} () "" \\ud800'.split(),
    *(text.encode() for text in ("\n", "\r", "\t", "\f", "é", "😀", "\u2028", "\ufeff", "²")),
    b"9" * 5000,
]
_MOST_CHANGES = 6


def mutate(data: bytes, random: Random) -> bytes:
    for _ in range(random.randint(1, _MOST_CHANGES)):
        change = random.choices((_cut, _move_lines, _change_token), weights=(1, 5, 8))[0]
        data = change(data, random) if data else data
    return data


def _cut(data: bytes, random: Random) -> bytes:
    return data[: random.randrange(len(data))]


def _move_lines(data: bytes, random: Random) -> bytes:
    """A few lines are shuffled, dropped, or copied to another place."""
    lines = data.splitlines(keepends=True)
    start, other = random.randrange(len(lines)), random.randrange(len(lines))
    run = slice(start, start + random.choice((1, 1, 2, 8)))
    match random.randrange(3):
        case 0:
            lines[run] = random.sample(lines[run], len(lines[run]))
        case 1:
            del lines[run]
        case _:
            lines[other:other] = lines[run]
    return b"".join(lines)


def _change_token(data: bytes, random: Random) -> bytes:
    """One word for another mostly leaves a file that parses, and so reaches further."""
    tokens = _TOKEN.findall(data)
    words = [at for at, token in enumerate(tokens) if token[:1].isalnum()]
    if words and random.random() < 0.6:
        tokens[random.choice(words)] = tokens[random.choice(words)]
    else:
        at = random.randrange(len(tokens))
        tokens[at : at + random.randrange(3)] = [random.choice(_ODD_TOKENS)]
    return b"".join(tokens)
