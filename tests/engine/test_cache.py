import os
import random
import subprocess
import sys

import pytest

from speclint.commands.audit.collector import AUDITED
from speclint.config.options import Job, Options
from speclint.engine.cache import store as cache
from speclint.engine.run import run
from speclint.engine.workers import pool
from speclint.judge.questions import question_to_send
from support.specs import HOLLOW, SOUND, UNFINISHED, helper, skill, spec

BODIES = [
    SOUND,
    HOLLOW,
    UNFINISHED,
    "1 + 1",
    "inspect_kettle",
    f"{SOUND} if Kettle.full?",
    "expect((",
]
SHARED = 'RSpec.shared_examples "a vessel" do\n  it("holds") {{ {} }}\nend\n'
FIXTURE = "import pytest\n\n@pytest.fixture\ndef level():\n    return {}\n"
CHOICES = {
    "spec/a_spec.rb": [spec(body, "inspect_kettle") for body in BODIES],
    "spec/b/b_spec.rb": [spec(body, before='  it_behaves_like "a vessel"\n') for body in BODIES],
    "spec/b/c_spec.rb": [spec("inspect_kettle", body) for body in BODIES],
    "spec/support/helper.rb": [helper(body) for body in BODIES[:4]],
    "spec/support/more/shared.rb": [SHARED.format(body) for body in BODIES[:4]],
    "tests/conftest.py": [FIXTURE.format(value) for value in ("3", "measure()")],
    "tests/test_a.py": ["def test_level(level):\n    assert level == 3\n"],
    "skills/brew/SKILL.md": [skill(name, "See [times](times.md).") for name in ("brew", "tea")],
    "skills/brew/times.md": ["# Times\n", "See [more](gone.md).\n"],
    "skills/tea/SKILL.md": [skill("tea")],
    "speclint.toml": ["", 'ignore = ["rotten-green"]', 'select = ["ALL"]'],
}


@pytest.mark.parametrize("seed", range(2))
def test_every_way_of_running_agrees_after_any_edit(project, seed):
    chance, job, resident = random.Random(seed), Job(question_to_send), pool.Worker()
    project.write({path: chance.choice(texts) for path, texts in CHOICES.items()})
    states = set()
    try:
        for _ in range(8):
            for path in chance.sample(sorted(CHOICES), 2):
                if chance.random() < 0.3:
                    (project.root / path).unlink(missing_ok=True)
                else:
                    project.write({path: chance.choice(CHOICES[path])})
            fresh = run([], Options(no_cache=True, jobs=1), job).results
            alone = chance.choice(fresh)
            assert run([alone.path], Options(), job).results == (alone,)
            assert run([], Options(jobs=3), job).results == fresh
            assert run([], Options(no_cache=True), job, worker=resident).results == fresh
            states.add(repr(fresh))
    finally:
        resident.close()
    assert len(states) > 4


def test_a_new_helper_voids_the_entries_that_looked_for_one(project):
    project.write({f"spec/{name}_spec.rb": spec("inspect_kettle") for name in "ab"})
    assert project.findings() == []
    project.write({"spec/support/deep/a.rb": helper(UNFINISHED)})
    [finding] = project.run("check", "--output-format", "json").json["findings"]
    assert [test["path"] for test in finding["affects"]] == ["spec/a_spec.rb", "spec/b_spec.rb"]


def test_look_ups_that_many_files_share_are_stored_once_and_still_checked(
    project, tmp_path, checked
):
    project.write({f"spec/support/idle_{n}.rb": "" for n in range(40)})
    project.write({f"spec/{name}/a_spec.rb": spec("inspect_kettle") for name in "abcdefgh"})
    project.write({"spec/support/a.rb": helper(SOUND)}).run("check")
    stored = [file.read_bytes() for file in (tmp_path / "cache").glob("*/[0-9a-f]*")]
    assert sum(b"idle_7" in text for text in stored) < 5
    checked.clear()
    assert (project.findings(), checked) == ([], [])
    project.write({"spec/support/a.rb": helper(UNFINISHED)})
    assert project.findings() == [("rotten-green", "spec/support/a.rb", 3)]


def test_a_fully_cached_run_imports_no_grammar_and_no_rule(project):
    project.write({path: texts[1 % len(texts)] for path, texts in CHOICES.items()})
    first = project.run("check")
    code = "import sys, speclint.cli.main as main; main.execute(['check'])\n"
    code += "print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    heavy = ("tree_sitter_", "speclint_rules.", "yaml", "rich", "libcst", "anthropic", "pathspec")
    assert done.stdout == first.out
    assert [name for name in done.stderr.split() if name.startswith(heavy)] == []


@pytest.fixture
def checked(monkeypatch):
    """The files that went to a worker."""
    paths, check = [], pool.Pool.check

    def spy(self, batches, resident):
        paths.extend(target.path for batch in batches for target in batch)
        return check(self, batches, resident)

    monkeypatch.setattr(pool.Pool, "check", spy)
    return paths


def test_only_what_changed_is_read_again(project, checked, monkeypatch):
    project.write({"spec/a_spec.rb": spec(SOUND), "spec/b_spec.rb": spec(SOUND)}).run("check")
    checked.clear()
    project.write({"spec/b_spec.rb": spec(HOLLOW)}).run("check")
    assert checked == ["spec/b_spec.rb"]
    checked.clear()
    monkeypatch.setattr(cache, "__version__", "99")
    project.run("check")
    assert checked == ["spec/a_spec.rb", "spec/b_spec.rb"]


@pytest.mark.parametrize(
    "damage", [lambda d: d[:-9], lambda d: b"", lambda d: d.replace(b"tautology", b"xautology")]
)
def test_a_corrupt_cache_is_ignored(project, tmp_path, damage):
    first = project.write({"a_spec.rb": spec(HOLLOW)}).run("check")
    [shard] = (tmp_path / "cache").glob("*/[0-9a-f]*")
    shard.write_bytes(damage(shard.read_bytes()))
    assert project.run("check") == first


def test_a_cache_that_cannot_be_written_is_ignored(project):
    first = project.write({"a_spec.rb": spec(HOLLOW)}).run("check", "--no-cache")
    assert project.run("check", "--cache-dir", "a_spec.rb/cache") == first
    assert [path.name for path in project.root.parent.rglob("*") if path.is_dir()] == ["project"]


def test_a_worker_that_is_not_forked_runs_nothing_of_the_project(project):
    project.write({"a_spec.rb": spec(SOUND), "json.py": "raise SystemExit(9)"})
    worker = pool.Worker(fork=False)
    try:
        for body, count in ((HOLLOW, 1), (SOUND, 0)):
            overlay = {"a_spec.rb": spec(body).encode()}
            [result] = run(["a_spec.rb"], overlay=overlay, worker=worker).results
            assert (result.problem, len(result.findings)) == ("", count)
    finally:
        worker.close()


def test_a_file_whose_name_is_not_utf_8_costs_no_other_file_its_entry(project, checked):
    odd = os.fsdecode(b"lib/\xff_spec.rb")
    first = project.write({odd: spec(HOLLOW), "spec/a_spec.rb": spec(HOLLOW)}).findings()
    checked.clear()
    assert (project.findings(), len(first), checked) == (first, 2, [odd])


def test_what_a_collector_gathered_comes_back_from_the_cache_with_its_types(project, checked):
    project.write({"spec/a_spec.rb": spec(HOLLOW)})
    fresh, cached = (run([], job=Job(collector=AUDITED)).results[0] for _ in range(2))
    assert checked == ["spec/a_spec.rb"]
    assert AUDITED.of(cached).tests[0].location.line == 2
    assert cached == fresh
