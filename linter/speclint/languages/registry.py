"""The languages that speclint reads."""

from speclint.languages.base import Language
from speclint.languages.python.language import Python
from speclint.languages.ruby.language import Ruby

LANGUAGES: tuple[Language, ...] = (Python(), Ruby())

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :])
