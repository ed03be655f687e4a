"""Skills under `speclint check`."""

import codecs

import pytest

HEAD = "---\nname: sort\ndescription: Sorts the post.\n---\n"
SKILL = "skills/sort/SKILL.md"


def test_a_linked_copy_counts_once_and_a_dangling_one_is_no_skill(project):
    project.write({SKILL: HEAD + "[a](gone.md)\n", ".agents/skills/lost/note.txt": ""})
    links = project.root / ".agents/skills"
    (links / "sort").symlink_to("../../skills/sort")
    (links / "lost/SKILL.md").symlink_to("../../../skills/lost/SKILL.md")
    (links / "moved").symlink_to("../../skills/moved")
    (links / "copy").mkdir()
    (links / "copy/SKILL.md").symlink_to(f"../../../{SKILL}")
    assert project.findings() == [
        ("skill-dropped", ".agents/skills/copy/SKILL.md", 1),
        ("skill-filename", ".agents/skills/lost/SKILL.md", 1),
        ("skill-filename", ".agents/skills/moved", 1),
        ("skill-broken-link", SKILL, 5),
    ]
    assert project.run("list").out == f"{SKILL}: sort\n"
    assert "skills/lost/SKILL.md`, does not exist" in project.run("check").out


def test_a_dangling_link_passes_if_it_is_not_loaded_or_an_install_step_makes_its_target(project):
    project.write({".gitignore": "/fetched/\n", ".gitmodules": "\tpath = shared\n"})
    for link, target in {
        ".claude/skills/fetched": "../../fetched/sort",
        ".claude/skills/shared": "../../shared/sort",
        ".claude/skills/moved": "../../moved/sort",
        ".runs/monday/.claude/skills/moved": "../../moved/sort",
    }.items():
        (project.root / link).parent.mkdir(parents=True, exist_ok=True)
        (project.root / link).symlink_to(target)
    assert project.findings() == [("skill-filename", ".claude/skills/moved", 1)]


@pytest.mark.parametrize(("target", "faults"), [("notes/cases.json", 0), ("notes/gone.json", 1)])
def test_a_link_that_git_wrote_as_text_is_no_eval_file(project, target, faults):
    files = {"SKILL.md": HEAD + "Sort.\n", "evals.json": target, "notes/cases.json": "{}"}
    project.write({f"skills/sort/{path}": text for path, text in files.items()})
    assert project.findings() == [("skill-eval-file", "skills/sort/evals.json", 1)] * faults


def test_a_bare_name_in_a_manifest_is_one_finding(project):
    manifest = ".claude-plugin/plugin.json"
    project.write({manifest: '{"name": "post", "skills": ["sort"]}', SKILL: HEAD + "Sort.\n"})
    assert project.findings() == [("plugin-field-value", manifest, 1)]


@pytest.mark.parametrize("named", ["guide.md", "evals/notes.txt"])
def test_naming_a_page_or_an_eval_file_checks_the_skill(project, named):
    files = {
        "guide.md": "[a](gone.md)\n",
        "evals/notes.txt": "",
        "SKILL.md": HEAD + "[g](guide.md)",
    }
    project.write({f"skills/sort/{path}": text for path, text in files.items()})
    found = project.findings(f"skills/sort/{named}")
    assert found == [("skill-broken-link", "skills/sort/guide.md", 1)]


def test_the_cache_sees_a_new_sibling_and_a_new_file(project):
    project.write({SKILL: HEAD + "Run `sh scripts/sort.sh`.\n"})
    assert project.findings(SKILL) == [("skill-missing-file", SKILL, 5)]
    project.write({"scripts/sort.sh": "", "skills/send/SKILL.md": HEAD})
    assert project.findings(SKILL) == [("skill-duplicate-name", SKILL, 2)]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.rstrip().encode(),
    ],
)
def test_how_a_file_is_saved_changes_no_finding(project, save):
    text = "---\nname: Sört\ndescription: |\n  Sorts: post\n---\né [a](gone.md)\n"
    clean = project.write({SKILL: text}).run("check", "--output-format", "json").json
    assert [finding["column"] for finding in clean["findings"]] == [7, 7]
    assert project.write({SKILL: save(text)}).run("check", "--output-format", "json").json == clean


def test_comments_suppress_in_the_front_matter_the_body_and_a_page(project):
    ignore = "speclint: ignore[skill-broken-link] made by the build"
    front = "---\nname: Sort # speclint: ignore[skill-name] old\ndescription: Sorts.\n---\n"
    body = f"<!-- {ignore} -->\n[a](gone.md)\n\n[g](g.md)\n\n`<!-- {ignore} -->` [b](gone.md)\n"
    project.write({SKILL: front + body, "skills/sort/g.md": f"[c](gone.md) <!-- {ignore} -->\n"})
    assert project.findings() == [("skill-broken-link", SKILL, 10)]


def test_a_project_skill_may_link_from_the_project(project):
    body = "[a](docs/a.md) [b](${CLAUDE_PROJECT_DIR}/docs/a.md)\n[c](${CLAUDE_PROJECT_DIR}/c.md)\n"
    project.write({".claude/skills/sort/SKILL.md": HEAD + body, "docs/a.md": ""})
    assert project.findings() == [("skill-broken-link", ".claude/skills/sort/SKILL.md", 6)]


def test_a_skill_that_is_its_repository_may_have_any_folder(project):
    assert project.write({"SKILL.md": HEAD + "Sort."}).findings() == [("skill-name", "SKILL.md", 2)]
    assert project.write({".git/HEAD": ""}).findings() == []


@pytest.mark.parametrize(("host", "count"), [("spec", 1), ("claude-code", 0), ("codex", 1)])
def test_the_description_limit_is_the_hosts(project, host, count):
    project.write({SKILL: HEAD.replace("Sorts", "s" * 1100) + "Sort."})
    assert len(project.findings("--config", f'skills.hosts = ["{host}"]')) == count


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("description: Posts to #mail. ", 'description: "Posts to #mail." '),
        ("description: #1 sorter", 'description: "#1 sorter"'),
        ('description: Say: "it\'s" #1', "description: 'Say: \"it''s\" #1'"),
        ("descripton: Sorts.", "description: Sorts."),
    ],
)
def test_fixes_mend_the_front_matter(project, before, after):
    project.write({SKILL: f"---\nname: sort\n{before}\n---\nSort.\n"})
    assert project.run("check", "--fix", "--unsafe-fixes").code == 0
    assert project.read(SKILL) == f"---\nname: sort\n{after}\n---\nSort.\n"


def test_a_fix_mends_the_case_of_a_link_and_its_anchor(project):
    project.write({SKILL: HEAD + "[a]({baseDir}/Docs/my%20page.MD#Top-Tray)\n"})
    project.write({"skills/sort/docs/My Page.md": "# Top tray\n"})
    assert project.run("check", "--fix").code == 0
    assert project.read(SKILL) == HEAD + "[a]({baseDir}/docs/My%20Page.md#top-tray)\n"


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ("{a: ", "}")])
def test_flow_yaml_past_the_nesting_limit_is_refused_not_repaired(project, opening, closing):
    value = opening * 1000 + closing * 1000
    deep = f"---\nname: sort\ndescription: Sorts.\nmetadata: {value}\n---\n"
    report = project.write({SKILL: deep}).run("check", "--output-format", "json").json
    [finding] = report["findings"]
    assert finding["rule"] == "skill-frontmatter"
    assert "nested more than 400" in finding["message"]
