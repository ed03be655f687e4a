"""Finds words about the work that produced a test, in place of words about the product."""

import re
from typing import Literal, NamedTuple

from ._words import phrase

_STANDARDS = (
    "RFC UTF SHA ISO PEP CVE CWE AES RSA IEEE ECMA ES HTTP TLS SSL MD CRC UTC GMT BCP WGS EPSG "
    "ASCII UCS CP KOI BASE IPV HS RS PKCS FIPS WCAG ITU GB JIS ANSI COVID GPT EAN ISBN UUID WIN "
    "TOP LATIN WINDOWS HMAC SP BIP ERC EIP DIN EN JSR JEP SMTP OAUTH"
)
_KEY = re.compile(rf"(?<![\w-])(?!(?:{_STANDARDS.replace(' ', '|')})-)[A-Z]{{2,10}}-\d+(?![\w-])")
_SNAKE_KEY = re.compile(rf"(?<=test_)(?!(?:{_STANDARDS.replace(' ', '|')})_)[A-Z]{{2,10}}_\d{{3,}}")
_NUMBER = re.compile(r"(?<![\w&#])#\d{2,6}\b(?![a-f])|/(?:issues|pull|browse)/[\w-]*\d+")
_TICKET = re.compile(r"\b(?:issue|bug|ticket|gh|pr|jira|bz|bpo|regression|hotfix) ?\d{2,}\b")
_PROCESS = re.compile(
    r"\b(?:sprint \d+|ac \d+|acceptance (?:criteri(?:a|on)|item)(?: \d+)?|user story \d+|"
    r"(?:after|post|pre|before|since) (?:the )?(?:\w+ )?(?:refactor(?:ing)?|rewrite)|"
    r"refactored|review (?:fixes|feedback))\b"
)
_STAGE = re.compile(r"\b(?:phase|milestone|wave|iteration|epic|story|task) \d+\b")
_FILLER = frozenset(
    "test tests spec specs for the a an of in from and fix fixes fixed bug issue regression "
    "regressions case see https http github com works work repro reproduce reproduces py rb it "
    "should correctly resolved resolves is".split()
)


class Fossil(NamedTuple):
    text: str
    kind: Literal["ticket", "process", "stage"]
    alone: bool  # the rest of the name states no behaviour

    @property
    def word(self) -> str:
        return phrase(self.text).partition(" ")[0]


def states_a_behaviour(name: str) -> bool:
    return sum(word not in _FILLER and word.isalpha() for word in phrase(name).split()) > 1


def fossil_in(name: str) -> Fossil | None:
    if not re.search(r"(?i)\d|refactor|rewrite|accept|review", name):
        return None
    said = phrase(name)
    ticket = _KEY.search(name) or _SNAKE_KEY.search(name) or _NUMBER.search(name)
    kinds: tuple[tuple[Literal["ticket", "process", "stage"], re.Match[str] | None], ...] = (
        ("process", _PROCESS.search(said)),
        ("ticket", ticket or _TICKET.search(said)),
        ("stage", _STAGE.search(said)),
    )
    for kind, found in kinds:
        if found:
            rest = phrase(re.sub(r"https?://\S+", "", name)).replace(phrase(found[0]), "")
            return Fossil(found[0].strip("/"), kind, alone=not states_a_behaviour(rest))
    return None
