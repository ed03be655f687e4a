import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def has_neovim():
    asked = ["nvim", "--clean", "--headless", "+if !has('nvim-0.11') | cquit | endif", "+quit"]
    return shutil.which("nvim") and subprocess.run(asked, capture_output=True).returncode == 0


@pytest.mark.skipif(not has_neovim(), reason="needs Neovim 0.11 or later")
def test_the_documented_set_up_shows_a_diagnostic_and_its_fix_clears_it(project):
    page = (HERE.parent.parent / "docs" / "editors.md").read_text(encoding="utf-8")
    test = "from shop import total\n\n\ndef test_total():\n    a = '😀'; total(a) == 3\n"
    project.write({"init.lua": re.search(r"```lua\n(.*?)```", page, re.S)[1], "test_a.py": test})
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    done = subprocess.run(
        ["nvim", "--clean", "--headless", "-l", HERE / "neovim.lua", "init.lua", "test_a.py"],
        env={**os.environ, "PATH": path, "XDG_STATE_HOME": str(project.root.parent)},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.stdout == "5:16 rotten-green\n    a = '😀'; assert total(a) == 3\n", done.stderr
