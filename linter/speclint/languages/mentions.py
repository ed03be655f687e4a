"""Whether test code refers to a name that it defines."""

import re
from collections.abc import Iterable

from speclint.fs.view import View
from speclint.model.source import Source

_HOOK_WORDS = re.compile(r"(async|before|after)?(setup|teardown)(class|method|module|function)?")
_SWITCHED_OFF = re.compile(r"_|.+test_|(?i:x+|disabled?|skip(ped)?|todo|broken)_")


def is_mentioned(
    name: str, source: Source, view: View, others: Iterable[str], own: int = 0
) -> bool:
    """Returns whether a name stands anywhere but at its definition, in `source` or `others`.

    `own` counts the definitions that are no `def`.
    """
    word = name.encode()
    pattern = re.compile(rb"(?<!\w)(?<!def )%b(?!\w)" % re.escape(word))
    if len(pattern.findall(source.data)) != own:
        return True
    texts = (view.data(path) for path in others if path != source.path)
    return any(word in text and pattern.search(text) for text in texts)


def is_named_like_a_hook(name: str) -> bool:
    """Returns whether a name is that of an xUnit hook, but for its case and underscores."""
    return _HOOK_WORDS.fullmatch(name.lower().replace("_", "")) is not None


def is_switched_off(name: str) -> bool:
    """Returns whether a prefix hides a name from the runner, as in `_test_a` and `xtest_a`."""
    return _SWITCHED_OFF.match(name) is not None
