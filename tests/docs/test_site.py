import re
import subprocess
import sys
from pathlib import Path

from mkdocs.commands.build import build
from mkdocs.config import load_config

ROOT = Path(__file__).parents[2]


def test_the_site_builds_with_no_broken_link(tmp_path):
    # Strict mode aborts the build on a link to a missing page or anchor.
    build(load_config(str(ROOT / "mkdocs.yml"), site_dir=str(tmp_path), strict=True))
    assert (tmp_path / "rules" / "rotten-green" / "index.html").is_file()


def test_the_rule_reference_is_current():
    command = [sys.executable, ROOT / "scripts" / "generate_rule_docs.py", "--check"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_the_readme_links_to_files_that_exist():
    targets = re.findall(r"\]\(([^):#]+)[#)]", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert "docs/agents.md" in targets
    assert [target for target in targets if not (ROOT / target).exists()] == []
