"""Who an example's titles say is calling. It only chooses which examples to ask about."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from speclint_rules.request._shared.example import Example, words_in

_IN = r"(?:signed|logged)[ -]?in"
_ANONYMOUS = re.compile(
    rf"\b(?:un-?authenticated|anonymous(?:ly)?|(?:not|n't|non)[ -](?:{_IN}|authenticated)"
    rf"|(?:signed|logged)[ -]out|as (?:an? )?(?:guest|visitor)|no ?(?:user|one|body) is {_IN}"
    rf"|(?:no|without an?) (?:{_IN}|authenticated|current) user"
    r"|(?:without|no) (?:an? |any )?(?:auth(?:entication)?|login|(?:api|access) (?:key|token))"
    rf"|without (?:being {_IN}|(?:signing|logging) in))\b"
)
_TOKEN = re.compile(
    r"\b(?:(?:with|using|via) (?:an? |the )?(?:valid )?(?:api|access|bearer|oauth)[ _](?:key|token)"
    r"|(?:token|api|oauth) client|token[ -]authenticated)\b"
)
_SERVICE = re.compile(
    r"\b(?:(?:as|from|by) (?:an? |another |the )(?:\w+ )?service|service.to.service)\b"
)
_SESSION = re.compile(rf"\b{_IN}\b")
_AUTHENTICATED = re.compile(
    r"\bauthenticated(?:$|,| (?:as|with|via|but|and|\w*(?:user|request|client|caller)))"
)
_ROLE = re.compile(
    rf"(?:^(?:when |acting )?as|(?:{_IN}|authenticated|called|requested) (?:as|by)|{_IN}(?! as))"
    rf" (?P<who>(?:[\w-]+ ?){{1,4}})|^(?:when )?(?P<subject>(?:[\w-]+ ){{1,3}})is {_IN}"
    r"|^(?:when|if) (?:the )?(?:current[ _])?user is (?P<loose>(?:[\w-]+ ?){1,3})"
)
_CIRCUMSTANCE = re.compile(
    r"\b(?:when|if|for|as|while|without|using|via|with an? valid|unauthenticated|anonymous)\b.*"
)
_ACTOR = re.compile(
    r"^(?:when )?(?:an? |the )?(\w+)(?: users?)? (?:can|cannot|can't|may|tries|makes|requests|calls"
    r"|visits|submits)\b(?! be)|^(?:does not |doesn't )?"
    r"(?:lets?|allows?|permits?|forbids?|prevents?)"
    r" (?:an? |the )?(\w+)(?: users?)? (?!to be|be|from being)(?:to|from|see|view|edit)\b"
)
_ORDINARY = re.compile(r"^(?:an? )?(?:non|not|(?:regular|normal|ordinary|plain) user)\b")
_REQUIRES_SIGN_IN = re.compile(r"^requires? (?:\w+ )?(?:authentication|(?:log|sign)[ -]?in)$")


class Named(NamedTuple):
    kind: Literal["anonymous", "token", "service", "session", "anyone"]
    title: str
    role: str = ""
    but_not: str = ""  # the role that "a regular user" or "a non-admin" rules out


def named_caller(example: Example) -> Named | None:
    """Returns the innermost title that names a caller."""
    test, known = example.test, example.words["roles"]
    named = _in_title(known, test.title, True)
    group = test.group
    while named is None and group is not None:
        named, group = _in_title(known, group.title, False), group.parent
    return named


@lru_cache(maxsize=1024)
def _in_title(known: frozenset[str], title: str, is_own: bool) -> Named | None:
    text = title.lower()
    actor = _ACTOR.match(text)
    if actor and (roles := roles_in(known, [actor[1] or actor[2]])):
        return Named("anyone", title, roles.pop())
    if _REQUIRES_SIGN_IN.match(text):
        return Named("anonymous", title)
    if is_own:  # the rest of an example's title is the outcome: "leaves the user signed in"
        circumstance = _CIRCUMSTANCE.search(text)
        text = circumstance[0] if circumstance else ""
    return _named(known, text, title, is_own) if text else None


def _named(known: frozenset[str], text: str, title: str, is_own: bool) -> Named | None:
    if _ANONYMOUS.search(text):
        return Named("anonymous", title)
    if _TOKEN.search(text):
        return Named("token", title)
    if _SERVICE.search(text):
        return Named("service", title)
    kind: Literal["session", "anyone"] = "session" if _SESSION.search(text) else "anyone"
    if match := _ROLE.search(text):
        words = re.split(r"\b(?:of|with|for|who|in|from|and|to)\b", match[match.lastgroup or 0])[0]
        roles = roles_in(known, words_in(words))
        if len(roles) == 1 and not re.search(r"\b(?:non|not|or)\b", words):
            return Named(kind, title, roles.pop())
        if match["who"] and not is_own and _ORDINARY.search(words):
            return Named(kind, title, but_not=next(iter(roles), "admin"))
        if match["who"] and not is_own and re.fullmatch(r"(?:an? |the )?user ?", words):
            return Named(kind, title)
    return Named(kind, title) if kind == "session" or _AUTHENTICATED.search(text) else None


def roles_in(known: frozenset[str], words: list[str]) -> set[str]:
    spelt = {"administrator": "admin", "mod": "moderator"}
    return {
        spelt.get(word, word) for word in (written.removesuffix("s") for written in words)
    } & known
