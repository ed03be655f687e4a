"""The languages that speclint reads."""

from speclint.fs.decoding import PLAIN_TEXT, TextFormat
from speclint.fs.view import Overlay, View
from speclint.languages.base import Language
from speclint.languages.javascript.language import JavaScript
from speclint.languages.python.language import Python
from speclint.languages.ruby.language import Ruby

LANGUAGES: tuple[Language, ...] = (JavaScript(), Python(), Ruby())

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :])


def text_format_of(path: str) -> TextFormat:
    language = language_of(path)
    return language.text_format if language else PLAIN_TEXT


def project_view(root: str, overlay: Overlay | None = None) -> View:
    """A view that decodes each source file as its language does."""
    return View(root, overlay, text_format_of)
