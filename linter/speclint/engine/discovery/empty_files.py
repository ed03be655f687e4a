"""Notes on files that are named as tests and hold none, which would otherwise look clean."""

import re
from collections.abc import Iterable, Iterator

from speclint.config.files import shown
from speclint.fs.view import View
from speclint.model.results import FileResult

_NAMED_AS_TESTS = r"_(spec|test)\.(rb|py)$|(^|/)test_[^/]*\.(rb|py)$"
_ODD_SPACE = r"[\xa0\u1680\u2000-\u200b\u202f\u205f\u3000]"
_MOST_NAMED = 3


def notes_on_empty_files(results: Iterable[FileResult], view: View) -> Iterator[str]:
    """One note for them all, but for a file in which the likely cause can be seen."""
    plain = []
    for result in results:
        is_empty = not (result.tests or result.unlisted or result.problem)
        if not is_empty or not re.search(_NAMED_AS_TESTS, result.path):
            continue
        name, source = shown(view.absolute(result.path)), view.optional_source(result.path)
        text = source.data.decode(errors="replace") if source else ""
        if space := re.search(_ODD_SPACE, text):
            line = text.count("\n", 0, space.start()) + 1
            cause = f"line {line} has U+{ord(space[0]):04X}, which is not a space in code"
            yield f"{name}: it holds no test; {cause}"
        elif not result.findings:
            plain.append(name)
    if len(plain) == 1:
        yield f"{plain[0]}: it holds no test that speclint can see"
    elif plain:
        rest = f" and {len(plain) - _MOST_NAMED:,} more" if len(plain) > _MOST_NAMED else ""
        named = ", ".join(plain[:_MOST_NAMED])
        yield f"{len(plain):,} files hold no test that speclint can see: {named}{rest}"
