"""Which `SKILL.md` files are held to the rules about loading."""

import pytest

HEAD = "---\nname: {}\ndescription: Sorts the post.\n---\nSort.\n"
BARE = "# No front matter\n"


@pytest.mark.parametrize(
    ("outer", "folder", "is_loaded"),
    [
        (None, "lib/tests/skills/sort", False),
        (None, "skills/__fixtures__/sort", False),
        (None, "test-skills/sort", False),
        (None, "skills/tests/sort", True),
        (None, "plugins/assets/skills/sort", True),
        (None, "test-automation/skills/sort", True),
        (None, "tests", True),
        (None, "skills/_archive/sort", False),
        (None, "skills/archive", True),
        (None, ".runs/monday/.claude/skills/sort", False),
        (None, "apps/web/.claude/skills/sort", True),
        ("skills/post", "skills/post/zh", False),
        ("skills/post", "skills/post/skills/sort", False),
        (".", "references/sort", False),
        (".", "skills/sort", True),
        (".", ".claude/skills/sort", True),
        ("post", "post/skills/sort", True),
        ("skills", "skills/sort", True),
    ],
)
def test_the_place_decides_whatever_paths_are_given(project, outer, folder, is_loaded):
    path = f"{folder}/SKILL.md"
    project.write({".git/HEAD": "", path: BARE})
    if outer:
        project.write({f"{outer}/SKILL.md": "---\ndescription: Handles the post.\n---\nGo.\n"})
    expected = [("skill-frontmatter", path, 1)] if is_loaded else []
    assert [project.findings(*paths) for paths in ([], [folder], [path])] == [expected] * 3
    assert path in project.run("list").out


def test_test_data_is_checked_from_inside(project, monkeypatch):
    project.write({"tests/fixtures/.git/HEAD": "", "tests/fixtures/sort/SKILL.md": BARE})
    project.root /= "tests/fixtures"
    monkeypatch.chdir(project.root)
    assert project.findings() == [("skill-frontmatter", "sort/SKILL.md", 1)]


def test_the_cache_sees_a_new_outer_skill(project):
    project.write({"post/sort/SKILL.md": BARE})
    assert len(project.findings()) == 1
    project.write({"post/SKILL.md": HEAD.format("post")})
    assert project.findings() == []


def test_a_file_within_the_skill_is_found_in_a_project_too_big_to_search(project, monkeypatch):
    monkeypatch.setattr("speclint.skills.places.MAX_FOLDERS_SEARCHED", 1)
    body = "Run `python scripts/weigh.py`.\n\nRun `python scripts/gone.py`.\n"
    project.write({"sort/SKILL.md": HEAD.format("sort") + body, "sort/kit/scripts/weigh.py": ""})
    assert project.findings() == [("skill-missing-file", "sort/SKILL.md", 8)]


def test_a_folder_with_its_own_config_is_no_test_data(project):
    path = "fixtures/shop/skills/sort/SKILL.md"
    project.write({".git/HEAD": "", "fixtures/shop/speclint.toml": "", path: BARE})
    assert project.findings() == [("skill-frontmatter", path, 1)]
