from textwrap import dedent

import pytest

from speclint.engine import documents
from speclint.languages.registry import language_of, project_view
from speclint.model.settings import Settings
from speclint.workspace import Workspace

PRELUDE = "import pytest, unittest; from unittest import mock; from orchard import Press, weigh\n"


@pytest.fixture
def read(tmp_path):
    """Reads one file of a project. None if it is not a test file."""

    def read(code, others=None, path="tests/test_press.py", prelude=PRELUDE, named=False):
        data = code if isinstance(code, bytes) else (prelude + dedent(code)).encode()
        files = {name: dedent(text).encode() for name, text in (others or {}).items()}
        for name, content in {path: data, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)
        workspace = Workspace(project_view(str(tmp_path)), Settings())
        target = documents.claim(path, workspace, named)
        if not named and language_of(path).why_passed_over(path, "", workspace):
            return None
        return target and documents.read(target, workspace)

    return read


@pytest.fixture
def traced(read):
    """The last test of a file."""
    return lambda code, others=None: read(code, others).tests[-1]
