import shutil
import subprocess

SORT = ".agents/skills/sort/SKILL.md"
FOLDER = "production/qa/skill-tests"


def cells(out, name):
    [row] = [line for line in out.splitlines() if line.startswith(f"{name} ")]
    return [cell.strip() for cell in row.split("|")[1:]]


def evidence(mode, day, result, version=1):
    fields = f"version: {version}\nskill: sort\nlast_{mode}: {day}\nlast_{mode}_result: {result}"
    return f"---\n{fields}\n---\n"


def test_a_bare_command_audits_and_writes_nothing(studio):
    before = sorted(studio.write({"weigh/SKILL.md": ""}).root.rglob("*"))
    done = studio.run("skill")
    never = ["never", "—"]
    assert done.code == 0
    assert cells(done.out, "sort") == ["utility", "YES", "2030-01-02", "PASS", *never * 2, "low"]
    assert cells(done.out, "weigh") == ["—", "NO", *never * 3, "—"]
    assert cells(done.out, "clerk") == ["qa", "YES", *never]
    assert "Never static tested: 2 | Never category tested: 3" in done.out
    assert "Skill coverage: 1/3 specs (33%)\nAgent coverage: 1/2 specs (50%)\n" in done.out
    assert sorted(studio.root.rglob("*")) == before


def test_gaps_are_five_at_most_and_critical_first(project):
    ranks = dict(zip("abcdefg", ["high", "low", *["critical", "high"] * 2, "high"], strict=True))
    entries = "".join(f"- {{name: {name}, priority: {rank}}}\n" for name, rank in ranks.items())
    project.write(
        {f"{name}/SKILL.md": "" for name in ranks} | {"t/catalog.yaml": f"skills:\n{entries}"}
    )
    gaps = project.run("skill", "--output-format", "json").json["gaps"]
    assert [gap["name"] for gap in gaps] == list("ceadf")


def test_the_newest_result_wins(studio):
    catalog = "skills: [{name: sort, last_category: 2030-05-05, last_category_result: WARN}]"
    studio.write(
        {
            "Test Framework/catalog.yaml": catalog,
            f"{FOLDER}/skill-test-category-sort-2030-01-01.md": evidence(
                "category", "2030-01-01", "FAIL"
            ),
            f"{FOLDER}/skill-test-spec-sort-2030-02-02.md": evidence("spec", "2030-02-02", "FAIL"),
            f"{FOLDER}/skill-test-spec-sort-2030-02-02-2.md": evidence(
                "spec", "2030-02-02", "PASS"
            ),
            f"{FOLDER}/skill-test-spec-sort-2031-01-01.md": evidence(
                "spec", "2031-01-01", "FAIL", 9
            ),
        }
    )
    done = studio.run("skill", "audit")
    assert cells(done.out, "sort")[4:8] == ["2030-05-05", "WARN", "2030-02-02", "PASS"]
    assert "needs a newer speclint" in done.err


def test_a_result_is_stale_while_the_skill_differs_from_the_one_tested(studio):
    text = studio.read(SORT)
    studio.run("skill", "spec", "sort", "--write-evidence")
    done = studio.write({SORT: text + "Be quick.\n"}).run("skill")
    assert cells(done.out, "sort")[7] == "UNDECIDED (stale)"
    studio.write({SORT: text.replace("\n", "\r\n").encode()})
    assert cells(studio.run("skill").out, "sort")[7] == "UNDECIDED"


def test_a_catalogs_result_is_stale_if_git_shows_a_later_edit(studio):
    def commit(day):
        who = ("-c", "user.name=t", "-c", "user.email=t@example.invalid")
        for command in (["add", "-A"], [*who, "commit", "-qm", "x", f"--date={day}T12:00:00"]):
            subprocess.run(["git", *command], check=True)
        return studio.run("skill", "--output-format=json").json["skills"][0]["stale"]

    shutil.rmtree(".git")
    subprocess.run(["git", "init", "-q"], check=True)
    assert commit("2031-01-01") == []
    studio.write({SORT: studio.read(SORT) + "Be quick.\n"})
    assert commit("2030-01-02") == []
    studio.write({SORT: studio.read(SORT) + "Be brief.\n"})
    assert commit("2030-01-03") == ["static"]


def test_without_a_catalog_every_skill_is_untested(project):
    done = project.write({"sort/SKILL.md": "", "catalog.yaml": "kind: Component\n"}).run("skill")
    assert done.code == 0
    assert "no catalog.yaml was found" in done.out
    assert cells(done.out, "sort")[:3] == ["—", "NO", "never"]


def test_a_name_cannot_send_escapes_to_the_terminal(project):
    out = project.write({"a/SKILL.md": '---\nname: "\\e[2Ja"\n---\n'}).run("skill").out
    assert "\\x1b[2Ja" in out
    assert "\x1b" not in out


def test_the_table_says_where_never_comes_from(project):
    project.write({"sort/SKILL.md": "---\nname: sort\ndescription: Sorts.\n---\n"})
    assert "evidence files in production/qa/skill-tests/;\n`never`" in project.run("skill").out
