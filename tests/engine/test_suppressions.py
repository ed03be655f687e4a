import random

import pytest

from speclint.engine.suppressions import parse
from speclint.model.source import Source
from support.specs import HOLLOW, SOUND, UNFINISHED, helper, plugin, skill, spec

IGNORE = "# speclint: ignore[tautology-theatre] on purpose"


@pytest.mark.parametrize(
    "text",
    [
        spec(f"{HOLLOW} {IGNORE}"),
        spec(f"{IGNORE}\n    # rubocop:disable Lint/Void\n    {HOLLOW}"),
        spec(f"# rubocop:disable all {IGNORE}\n    {HOLLOW}"),
        spec(HOLLOW).replace('1" do', f'1" do {IGNORE}'),
        spec(HOLLOW).replace("Kettle do", f"Kettle do {IGNORE}"),
        f"{IGNORE}\n{spec(HOLLOW)}",
        spec(HOLLOW) + IGNORE.replace("ignore", "ignore-file"),
    ],
)
def test_each_place_for_a_comment_hides_the_finding_and_is_counted(project, text):
    report = project.write({"a_spec.rb": text}).run("check", "--output-format", "json").json
    assert (report["findings"], report["summary"]["suppressed"]) == ([], 1)


def test_a_comment_after_code_does_not_cover_the_next_line(project):
    project.write({"a_spec.rb": spec(f"Kettle.fill {IGNORE}\n    {HOLLOW}")})
    assert [rule for rule, _, _ in project.findings()] == [
        "unused-suppression",
        "tautology-theatre",
    ]


def test_a_fault_in_a_helper_is_reported_once_for_the_tests_that_do_not_suppress_it(project):
    text = spec(*[f"inspect_kettle; Kettle.fill({n})" for n in range(3)])
    project.write(
        {"spec/a_spec.rb": text.replace('2" do', '2" do # speclint: ignore[rotten-green]')}
    )
    project.write({"spec/support/a.rb": helper(UNFINISHED)})
    [finding] = project.run("check", "--output-format", "json").json["findings"]
    assert (finding["test"], [test["line"] for test in finding["affects"]]) == (None, [2, 8])


def test_a_suppression_is_unused_only_if_its_rule_ran(project):
    project.write({"a_spec.rb": spec(f"{SOUND} {IGNORE}")})
    assert project.findings("--ignore", "tautology-theatre") == []
    [finding] = project.run("check", "--output-format", "json").json["findings"]
    assert (finding["severity"], finding["test"]["line"]) == ("note", 2)


def test_a_misspelt_slug_gets_the_nearest_and_no_fix(project):
    project.write({"a_spec.rb": spec(f"{SOUND} # speclint: ignore[roten-green] why")})
    [finding] = project.run("check", "--output-format", "json").json["findings"]
    assert "Did you mean `rotten-green`?" in finding["message"]
    assert finding["help"].startswith("Correct the slug")
    assert finding["fix"] is None


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{SOUND}  {IGNORE}", SOUND),
        (f"{IGNORE}\n    {SOUND}", SOUND),
        (f"{SOUND} {IGNORE} # rubocop:disable all", f"{SOUND} # rubocop:disable all"),
        (f"{HOLLOW} {IGNORE.replace('[', '[rotten-green, ')}", f"{HOLLOW} {IGNORE}"),
        (f"{SOUND} {IGNORE.replace('[', '[rotten-green, ')}", SOUND),
    ],
)
def test_the_fix_removes_only_what_is_unused(project, before, after):
    project.write({"a_spec.rb": spec(before)}).run("check", "--fix")
    assert project.read("a_spec.rb") == spec(after)


def test_markdown(project):
    comment, link = "<!-- speclint: ignore[skill-broken-link] built later -->", "[a](gone.md)"
    body = f"{comment}\n\n{link}\n\n{comment}\n# Heading\n{link}\n\n`{comment}` {link}"
    project.write({"brew/SKILL.md": skill("brew", body)})
    assert [(rule, line) for rule, _, line in project.findings()] == [
        ("unused-suppression", 10),
        ("skill-broken-link", 12),
        ("skill-broken-link", 14),
    ]


def test_any_comment_parses_to_spans_inside_it():
    chance = random.Random(0)
    pieces = [
        "# speclint: ignore",
        "<!-- speclint: ignore",
        "-file",
        "[",
        "]",
        "-->",
        "é",
        " ",
        ",",
        "\n",
    ]
    found = 0
    for _ in range(2000):
        comment = Source("a.md", "".join(chance.choices(pieces, k=8)).encode()).whole()
        for suppression in parse(comment):
            found += 1
            assert comment.contains(suppression.span)
            assert all(slug.split() == [slug] for slug in suppression.slugs)
    assert found > 500


def test_a_slug_goes_unchecked_only_while_a_plugin_is_not_loaded(project):
    project.write({"a_spec.rb": spec(f"{SOUND} # speclint: ignore[no-ketles] why")})
    project.write({"speclint.toml": 'plugins = ["lint.py"]', "lint.py": plugin("pass")})
    assert project.findings() == []
    assert "Did you mean `no-kettles`?" in project.run("check", "--allow-plugins").out


@pytest.mark.parametrize(
    ("comment", "words"),
    [
        ("# speclint: disable=rotten-green", "does not understand"),
        ("# noqa # speclint:ignore-next[rotten-green]", "does not understand"),
        ("# speclint: ignore[smell] why", "takes slugs"),
    ],
)
def test_a_comment_that_has_no_effect_is_noted_and_left_alone(project, comment, words):
    project.write({"a_spec.rb": spec(f"{SOUND} {comment}")})
    [finding] = project.run("check", "--output-format", "json").json["findings"]
    assert words in finding["message"]
    assert (finding["severity"], finding["fix"]) == ("note", None)
