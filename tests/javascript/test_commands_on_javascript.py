"""What follows from the seam: fixes, suppressions, `--since`, `explain` and the judge."""

import pytest

START = 'import { expect, it } from "@jest/globals";\nimport { lock } from "./lock";\n'
HOLLOW = START + 'it("fills", () => {\n  expect(lock.depth());\n});\n'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("() => { expect(lock.open).toBeTruthy; }", "() => { expect(lock.open).toBeTruthy(); }"),
        ("() => { expect(lock.depth > 2); }", "() => { expect(lock.depth > 2).toBe(true); }"),
        (
            "() => { expect(lock.fill()).resolves.toBe(3); }",
            "async () => { await expect(lock.fill()).resolves.toBe(3); }",
        ),
        ("() => { expect(lock.depth).toBe; }", None),
        ("() => { expect(lock.depth); }", None),
        ("(done) => { expect(lock.fill()).resolves.toBe(3); done(); }", None),
    ],
)
def test_a_fix_is_made_only_where_the_meaning_is_plain(project, before, after):
    project.write({"a.test.ts": f'{START}it("a", {before});\n'})
    done = project.run("check", "--fix", "--unsafe-fixes")
    assert project.read("a.test.ts") == f'{START}it("a", {after or before});\n'
    assert done.code == (0 if after else 1)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("());", "()); // speclint: ignore[rotten-green] it only must not throw"),
        ("it(", "/* speclint: ignore[rotten-green] it only must not throw */\nit("),
    ],
)
def test_a_comment_suppresses_a_finding(project, old, new):
    project.write({"a.test.ts": HOLLOW, "b.test.ts": HOLLOW.replace(old, new)})
    assert project.findings() == [("rotten-green", "a.test.ts", 4)]


def test_since_reports_a_test_whose_helper_has_changed(project):
    helper = "export const confirm = (depth) => { expect(depth).toBe(3); };\n"
    test = 'import { confirm } from "./checks";\nit("a", () => confirm(depth()));\n'
    project.write({"test/checks.js": helper, "test/a.test.js": test, "old.test.ts": HOLLOW})
    project.commit().write({"test/checks.js": helper.replace(".toBe(3)", "")})
    assert project.findings("--since", "HEAD") == [("rotten-green", "test/checks.js", 1)]


def test_explain_shows_the_steps(project):
    project.write({"a.test.ts": HOLLOW})
    assert "no matcher" in project.run("explain", "a.test.ts:3").out


def test_the_judge_is_shown_the_hooks_and_helpers_and_no_other_test(project):
    project.write(
        {
            "a.test.ts": START
            + """
            const GATE = "upper gate";
            function prime() { lock.prime(GATE); }
            beforeEach(() => lock.reset());
            it("opens the gate", () => { prime(); });
            it("shuts", () => { expect(lock.shut("lower gate")).toBe(true); });
            """
        }
    )
    exported = project.run("judge", "export").out
    shown = [text in exported for text in ("upper gate", "lock.prime", "lock.reset", "lower gate")]
    assert shown == [True, True, True, False]
