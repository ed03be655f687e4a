"""Whether RSpec loads a file whose name its default pattern does not match."""

import posixpath
import re

from speclint.fs.view import View

_NOT_SPECS = r"/(fixtures?|dummy\w*|templates?|support|samples?|examples?|resources|data)/"
_OWN_PATTERN = re.compile(rb"--pattern|(?<!\S)-P\b|\.pattern\s*\+?=")
_LOADING_LINE = re.compile(rb"^[^#\n]*\b(?:require\w*|load|Dir|glob|eval)\b[^\n]*", re.MULTILINE)


def why_never_loaded(view: View, path: str, folder: str) -> str:
    """Returns why RSpec never loads a file; empty unless that is certain."""
    if re.search(_NOT_SPECS, f"/{path.removeprefix(folder)}"):
        return ""
    project = posixpath.dirname(folder)
    others = [posixpath.join(project, name) for name in (".rspec", "Rakefile")]
    others += [other for other in view.walk(folder, ".rb") if other != path]
    *folders, name = path.removeprefix(f"{folder}/").split("/")
    plain_stem = name.removesuffix(".rb").encode()
    stem = re.escape(name.removesuffix(".rb"))
    globs = "".join(rf"|\b{re.escape(part)}\W{{1,4}}\*" for part in folders)
    mention = re.compile(rf"\b{stem}\b{globs}|(spec|__dir__|__FILE__)\W{{1,9}}\*".encode())
    for other in others:
        data = view.data(other)
        is_settings = not other.endswith("_spec.rb")
        if is_settings and _OWN_PATTERN.search(data):
            return ""
        may_mention = (b"*" in data or plain_stem in data) and mention.search(data)
        if may_mention and any(map(mention.search, _LOADING_LINE.findall(data))):
            return ""
    return "RSpec loads only files named `*_spec.rb`, and nothing requires this one"
