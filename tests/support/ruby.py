"""Reads Ruby test code into the model, in this process."""

import textwrap

from speclint.engine import documents
from speclint.languages.registry import project_view
from speclint.model.settings import Settings
from speclint.workspace import Workspace


def read(root, code, path="spec/a_spec.rb", others=(), **settings):
    files = {path: code, **dict(others)}
    overlay = {name: textwrap.dedent(text).lstrip("\n").encode() for name, text in files.items()}
    workspace = Workspace(project_view(str(root), overlay), Settings(**settings))
    return documents.read(documents.claim(path, workspace), workspace)


def calls(test):
    return [call.name for call in test.calls]
