"""Singular and plural as Rails forms them, with an application's own inflections."""

import re
from collections.abc import Iterable
from contextlib import suppress

# Endings as `singular/plural`; the first that fits wins. `^` ties one to the whole word.
_BOTH_WAYS = """
    person/people child/children sex/sexes move/moves zombie/zombies man/men quiz/quizzes
    ^ox/oxen ^mouse/mice ^louse/lice matrix/matrices vertex/vertices index/indices
    alias/aliases status/statuses octopus/octopi virus/viri ^axis/axes crisis/crises
    testis/testes bus/buses buffalo/buffaloes tomato/tomatoes database/databases shoe/shoes
    movie/movies series/series news/news hive/hives tive/tives analysis/analyses basis/bases
    diagnosis/diagnoses prognosis/prognoses synopsis/synopses thesis/theses
    tum/ta ium/ia x/xes ch/ches ss/sses sh/shes lf/lves rf/rves
"""
_TO_PLURAL = (
    (r"([ti])a$", r"\1a"),
    (r"([^aeiouy]|qu)y$", r"\1ies"),
    (r"([^f])fe$", r"\1ves"),
    (r"sis$", "ses"),
    (r"s?$", "s"),
)
_TO_SINGULAR = (
    (r"([^aeiouy]|qu)ies$", r"\1y"),
    (r"([^f])ves$", r"\1fe"),
    (r"oes$", "o"),
    (r"s$", ""),
)
_UNCOUNTABLE = "equipment information rice money species series fish sheep jeans police"


class Inflector:
    def __init__(self) -> None:
        self._endings = [tuple(pair.split("/")) for pair in _BOTH_WAYS.split()]
        self._any_ending = tuple(ending.lstrip("^") for pair in self._endings for ending in pair)
        self._uncountable = set(_UNCOUNTABLE.split())
        self._own_plurals: list[tuple[str, str]] = []
        self._own_singulars: list[tuple[str, str]] = []
        self._acronyms: dict[str, str] = {}

    def irregular(self, singular: str, plural: str) -> None:
        self._uncountable -= {singular, plural}
        self._endings.insert(0, (singular, plural))
        self._any_ending += (singular, plural)

    def uncountable(self, words: Iterable[str]) -> None:
        self._uncountable.update(words)

    def acronym(self, word: str) -> None:
        self._acronyms[word.lower()] = word

    def rule(self, plural: bool, pattern: str, replacement: str) -> None:
        (self._own_plurals if plural else self._own_singulars).insert(0, (pattern, replacement))

    def pluralize(self, word: str) -> str:
        return self._inflect(word, True)

    def singularize(self, word: str) -> str:
        return self._inflect(word, False)

    def camelize(self, path: str) -> str:
        return "::".join(
            "".join(self._acronyms.get(word) or word[:1].upper() + word[1:] for word in words)
            for words in (part.split("_") for part in path.split("/"))
        )

    def underscore(self, name: str) -> str:
        for lower, acronym in self._acronyms.items():
            name = name.replace(acronym, lower.capitalize())
        name = re.sub(r"(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z\d])(?=[A-Z])", "_", name)
        return name.replace("::", "/").replace("-", "_").lower()

    def _inflect(self, word: str, plural: bool) -> str:
        if word.rpartition("/")[2] in self._uncountable:
            return word
        if (own := _apply(self._own_plurals if plural else self._own_singulars, word)) is not None:
            return own
        for singular, many in self._endings if word.endswith(self._any_ending) else ():
            whole, singular = singular.startswith("^"), singular.lstrip("^")
            wanted, other = (many, singular) if plural else (singular, many)
            for ending in (wanted, other):
                if word == ending or (not whole and word.endswith(ending)):
                    return word.removesuffix(ending) + wanted
        return _apply(_TO_PLURAL if plural else _TO_SINGULAR, word) or word


def _apply(rules: Iterable[tuple[str, str]], word: str) -> str | None:
    for pattern, replacement in rules:
        with suppress(re.error):  # an application's rule may use syntax that only Ruby has
            if re.search(pattern, word):  # a replacement is compiled even if nothing matches
                return re.sub(pattern, replacement, word, count=1)
    return None
