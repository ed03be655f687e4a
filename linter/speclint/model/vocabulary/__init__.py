"""The names that frameworks use, as data. `[vocabulary]` in the config adds to any list."""

from collections.abc import Iterable, Mapping

from speclint.model.vocabulary import javascript, python, rails, ruby, smells

Vocabulary = Mapping[str, frozenset[str]]

BUILT_IN: Vocabulary = {
    key: frozenset(words.split())
    for module in (ruby, rails, python, javascript, smells)
    for key, words in module.WORDS.items()
}


def extended(additions: Mapping[str, Iterable[str]]) -> Vocabulary:
    return {key: words.union(additions.get(key, ())) for key, words in BUILT_IN.items()}
