"""Plugins under `speclint check`."""

import json

import pytest

MANIFEST = "post/.claude-plugin/plugin.json"
HOOKS = "post/hooks/hooks.json"
AGENT = "post/agents/clerk.md"
RING = {"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/ring.sh"}
SLIP = "---\nname: clerk\ndescription: Sorts.\nallowed-tools: Read{}\n---\nSort.\n"


@pytest.fixture
def plugin(project):
    hooks = json.dumps({"hooks": {"Stop": [{"hooks": [RING]}]}})
    return project.write({MANIFEST: '{"name": "post"}', HOOKS: hooks, "post/ring.sh": "echo ring"})


def test_a_manifest_that_does_not_parse_is_one_finding_and_the_rest_is_checked(plugin):
    plugin.write({MANIFEST: '{"skills": "./gone",}', AGENT: SLIP.format("")})
    assert plugin.findings() == [("plugin-syntax", MANIFEST, 1), ("plugin-near-miss", AGENT, 4)]


@pytest.mark.parametrize("given", [AGENT, "post/agents", "post"])
def test_a_named_file_or_folder_gets_the_findings_of_a_full_run(plugin, given):
    plugin.write({AGENT: SLIP.format("")})
    assert plugin.findings(given) == [("plugin-near-miss", AGENT, 4)]


def test_a_folder_of_agents_is_read_once_a_marketplace_lists_it(project):
    assert project.write({AGENT: SLIP.format("")}).findings() == []
    entry = {"name": "post", "source": "./post"}
    marketplace = {"name": "office", "owner": {"name": "Office"}, "plugins": [entry]}
    project.write({".claude-plugin/marketplace.json": json.dumps(marketplace)})
    assert project.findings() == [("plugin-near-miss", AGENT, 4)]


def test_the_cache_sees_a_script_go_and_git_come_to_ignore_it(plugin):
    assert plugin.findings() == []
    (plugin.root / "post/ring.sh").unlink()
    assert plugin.findings() == [("plugin-missing-file", HOOKS, 1)]
    assert plugin.write({".gitignore": "ring.sh"}).findings() == []


def test_since_blames_a_change_for_the_script_that_it_deletes(plugin):
    plugin.write({AGENT: SLIP.format("")})
    plugin.git("init")
    plugin.commit()
    (plugin.root / "post/ring.sh").unlink()
    assert plugin.findings("--since", "HEAD") == [("plugin-missing-file", HOOKS, 1)]


def test_a_comment_suppresses_in_an_agent(plugin):
    plugin.write({AGENT: SLIP.format("  # speclint: ignore[plugin-near-miss] for another host")})
    assert plugin.findings() == []


def test_the_baseline_holds_a_finding_in_a_manifest(plugin):
    plugin.write({MANIFEST: '{"name": "post", "skills": "./gone"}'})
    assert plugin.run("check").code == 1
    plugin.run("check", "--write-baseline")
    plugin.write({MANIFEST: '{"name": "post",\n "skills": "./gone"}'})
    assert plugin.run("check").code == 0


def test_the_fix_renames_the_key_of_an_agent(plugin):
    plugin.write({AGENT: SLIP.format("")})
    assert plugin.run("check", "--fix", "--unsafe-fixes").code == 0
    assert "\ntools: Read\n" in plugin.read(AGENT)


def test_the_config_can_name_a_host_that_no_folder_implies(project):
    project.write({"sort/SKILL.md": "\ufeff---\nname: sort\ndescription: Sorts.\n---\nSort.\n"})
    assert project.findings() == []
    found = project.findings("--config", 'skills.hosts = ["codex"]')
    assert found == [("skill-dropped", "sort/SKILL.md", 1)]


def test_a_guide_about_skills_is_no_skill_nor_a_page_of_one(project):
    guide = "---\nname: Writing skills\ndescription: A guide.\n---\n[gone](gone.md)\n"
    top = "---\nname: post\ndescription: Sorts.\n---\nSee README.md.\n"
    files = {"SKILL.md": top, "README.md": "See docs/skills.md.", ".git/HEAD": ""}
    project.write({**files, "docs/skills.md": guide, "guides/skill.md": guide})
    assert project.findings() == []


@pytest.mark.parametrize("path", ["/", "/nowhere/at/all", "../../..", "./a\0b"])
def test_a_path_that_leaves_the_project_is_never_followed(plugin, path):
    manifest = json.dumps({"name": "post", "skills": path, "icon": f"{path}/a.png"})
    plugin.write({MANIFEST: manifest, "post/commands/sort.md": "Then run `/post:sort`."})
    report = plugin.run("check", "--output-format", "json").json
    assert report["problems"] == []
    assert {found["rule"] for found in report["findings"]} <= {"plugin-field-value"}


def test_a_manifest_past_the_limit_is_not_called_invalid(plugin):
    done = plugin.write({MANIFEST: "[" * 500 + "]" * 500}).run("check")
    assert done.code == 2
    assert "nested more than" in done.out + done.err


def test_a_skill_that_is_linked_into_the_folder_of_codex_is_held_to_codex(project):
    text = "\ufeff---\nname: sort\ndescription: Sorts.\n---\nSort.\n"
    project.write({"skills/sort/SKILL.md": text, ".agents/note.txt": ""})
    (project.root / ".agents/skills").symlink_to("../skills")
    assert project.findings() == [("skill-dropped", "skills/sort/SKILL.md", 1)]


@pytest.mark.parametrize(
    ("marketplace", "has_manifest", "places"),
    [
        ("office", True, ["post/.claude-plugin/plugin.json"]),
        ("office", False, [".claude-plugin/marketplace.json"]),
        ("anthropic-agent-skills", False, []),
    ],
)
def test_a_reserved_name_is_reported_once(project, marketplace, has_manifest, places):
    entry = {"name": "claude-post", "source": "./post"}
    listing = {"name": marketplace, "owner": {"name": "Office"}, "plugins": [entry]}
    project.write({".claude-plugin/marketplace.json": json.dumps(listing), "post/README.md": ""})
    if has_manifest:
        project.write({"post/.claude-plugin/plugin.json": '{"name": "claude-post"}'})
    findings = project.run("check", "--output-format", "json").json["findings"]
    assert [finding["path"] for finding in findings] == places


@pytest.mark.parametrize(("hosts", "kinds"), [("", []), ('"spec"', ["unquoted-value"])])
def test_yaml_that_its_own_host_repairs_is_no_finding(project, hosts, kinds):
    text = "---\nname: sort\ndescription: Use when: asked\n---\nSort.\n"
    config = f"[skills]\nhosts = [{hosts}]\n" if hosts else ""
    project.write({".claude/skills/sort/SKILL.md": text, "speclint.toml": config})
    findings = project.run("check", "--output-format", "json").json["findings"]
    assert [finding["kind"] for finding in findings] == kinds


def test_a_source_in_a_submodule_that_was_not_checked_out_is_not_missing(project):
    entries = [{"name": name, "source": f"./{name}"} for name in ("post", "gone")]
    listing = {"name": "office", "owner": {"name": "Office"}, "plugins": entries}
    modules = '[submodule "post"]\n\tpath = post\n'
    project.write({".claude-plugin/marketplace.json": json.dumps(listing), ".gitmodules": modules})
    [finding] = project.run("check", "--output-format", "json").json["findings"]
    assert "`./gone`" in finding["message"]
