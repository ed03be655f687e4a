"""Findings with one cause are shown once, with their places."""


def discarding(count):
    tests = (f"def test_{n}():\n    total({n}) == {n}\n" for n in range(count))
    return "from shop import total\n" + "".join(tests)


def test_one_shape_all_through_a_file_is_shown_once(project):
    done = project.write({"test_a.py": discarding(3)}).run("check")
    assert done.out.count("[rotten-green]") == 1
    places = done.out.partition("also: in 2 more places\n")[2].splitlines()[:2]
    assert [line.split()[0] for line in places] == ["test_a.py:5:5:", "test_a.py:7:5:"]


def test_findings_in_other_files_or_too_few_stand_alone(project):
    done = project.write({"test_a.py": discarding(2), "test_b.py": discarding(2)}).run("check")
    assert done.out.count("[rotten-green]") == 4


def test_json_keeps_every_place_and_names_its_habit(project):
    project.write({"test_a.py": discarding(3), "test_b.py": discarding(1)})
    findings = project.run("check", "--output-format", "json").json["findings"]
    first = findings[0]["fingerprint"]
    assert [finding["habit"] for finding in findings] == [first, first, first, None]


def test_markdown_gives_a_habit_one_row(project):
    done = project.write({"test_a.py": discarding(3)}).run("check", "--output-format", "markdown")
    assert done.out.count("`rotten-green`") == 1
    assert "| 3, 5, 7 |" in done.out
