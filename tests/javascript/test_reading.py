"""Which JavaScript files and tests are read, and what a test is found to reach."""

import json

import pytest

from support.ruby import read as read_file

HOLLOW = 'it("a", () => { expect(depth()); });\n'
HELPER = "export function confirm(depth) { expect(depth).toBe(3); }\n"


def read(root, code, path="src/a.test.ts", others=()):
    return read_file(root, code, path, others)


def test_finds_every_way_to_declare_a_test(tmp_path):
    file = read(
        tmp_path,
        """
        import { describe, it as should, test } from "vitest";
        const onLinux = process.platform === "linux" ? test : test.skip;
        const inDock = (title, body) => test(title, () => body(dock()));
        describe("A lock", () => {
          should("opens", () => {});
          test.each([1, 2])("fills %i", (gate) => {});
          for (const side of ["up", "down"]) test(`faces ${side}`, () => {});
          onLinux("drains", { timeout: 5 }, () => {});
          inDock("is painted", (dock) => {});
          test.skip("is off", () => {});
          test("is off too", { skip: true }, () => {});
          test.todo("is planned");
          /a/.test("no test");
        });
        describe("A helper", () => {
          const test = (title, gate) => gate();
          test("no test either", () => {});
        });
        """,
    )
    assert [(test.line, test.name, test.state) for test in file.tests] == [
        (5, "A lock opens", "runs"),
        (6, "A lock fills %i", "runs"),
        (7, "A lock faces ${side}", "runs"),
        (8, "A lock drains", "runs"),
        (9, "A lock is painted", "runs"),
        (10, "A lock is off", "skipped"),
        (11, "A lock is off too", "skipped"),
        (12, "A lock is planned", "skipped"),
    ]


@pytest.mark.parametrize(
    ("start", "manifest", "runner"),
    [
        ('import { it } from "bun:test";', {"scripts": {"test": "jest"}}, "bun"),
        ('const { it } = require("node:test");', {}, "node:test"),
        ("", {"scripts": {"test": "nyc mocha"}, "devDependencies": {"jest": "30"}}, "mocha"),
        ("", {"devDependencies": {"vitest": "3", "@testing-library/jest-dom": "6"}}, "vitest"),
        ("jest.fn();", {"devDependencies": {"vitest": "3", "jest": "30"}}, "jest"),
        ("", {"devDependencies": {"vitest": "3", "jest": "30"}}, "unknown"),
    ],
)
def test_the_runner_is_found_from_imports_and_the_manifest(tmp_path, start, manifest, runner):
    file = read(tmp_path, f"{start}\n{HOLLOW}", others={"package.json": json.dumps(manifest)})
    assert [test.framework for test in file.tests] == [runner]


@pytest.mark.parametrize(
    ("loads", "others"),
    [
        ('import { confirm } from "../test/checks.js";', {"test/checks.ts": HELPER}),
        (
            'import { verifyDepth as confirm } from "../test";',
            {
                "test/index.ts": 'export { confirm as verifyDepth } from "./checks";',
                "test/checks.ts": HELPER,
            },
        ),
        (
            'const { confirm } = require("../test/checks");',
            {"test/checks.js": HELPER.removeprefix("export ") + "module.exports = { confirm };"},
        ),
        (
            'import { confirm } from "~/checks";',
            {
                "tsconfig.json": '{ // ours\n"compilerOptions": {"paths": {"~/*": ["test/*"],}}}',
                "test/checks.ts": HELPER,
            },
        ),
        (
            'import { confirm } from "@canal/test-utils";',
            {
                "package.json": '{"workspaces": ["packages/*"]}',
                "packages/test-utils/package.json": '{"name": "@canal/test-utils"}',
                "packages/test-utils/src/index.ts": 'export * from "./checks";',
                "packages/test-utils/src/checks.ts": HELPER,
            },
        ),
    ],
)
def test_an_imported_helper_is_followed(tmp_path, loads, others):
    [test] = read(tmp_path, f'{loads}\nit("a", () => confirm(depth()));', others=others).tests
    assert [(check.kind, check.frame.name) for check in test.assertions] == [
        ("identity", "confirm")
    ]


@pytest.mark.parametrize(
    ("suffix", "line"),
    [
        ("ts", 'const real = await load<typeof import("./lock")>();'),
        ("ts", 'type Gate = import("./lock").Gate<number>[];'),
        ("ts", 'export type * from "./lock";'),
        ("ts", r"const home = String.raw`C:\Users\user\xavier`;"),
        ("ts", "interface Gate<in out T> { side: T }"),
        ("ts", 'import defer * as lock from "./lock";'),
        ("ts", "let measure: (number) => unknown;"),
        ("ts", "const using = <number>depth;"),
        ("ts", "for (let at = 0; at < unique.length; at += size) fill(at);"),
        ("ts", "await using gate = open();"),
        ("tsx", 'const sign = <a href="?a=1&b">Locks & weirs</a>;'),
        ("js", 'import gates from "./gates.json" assert { type: "json" };'),
        ("js", "const depth: number = 3;"),
    ],
)
def test_valid_code_that_the_grammar_rejects_is_read(tmp_path, suffix, line):
    file = read(tmp_path, f"{line}\n{HOLLOW}", f"a.test.{suffix}")
    assert (file.damage, [len(test.dead_checks) for test in file.tests]) == ([], [1])


def test_a_wrapper_is_known_by_what_it_calls(tmp_path):
    file = read(
        tmp_path,
        """
        import { describe, test as declare } from "bun:test";
        const slowly = (title, body) => declare(title, body, 9000);
        const ifPaid = (title, body) => slowly(title, body);
        const atSea = (title, body) => describe(title, body);
        atSea("A barge", () => {
          ifPaid("floats", () => {});
        });
        """,
    )
    assert [(test.line, test.name) for test in file.tests] == [(6, "A barge floats")]


def test_tests_in_a_function_that_is_given_their_subject_are_listed(tmp_path):
    file = read(tmp_path, 'module.exports = (open) => { it("opens", () => open("upper")); };')
    assert [test.name for test in file.tests] == ["opens"]


def test_an_awaited_call_with_type_arguments_is_awaited(tmp_path):
    [test] = read(tmp_path, 'it("a", async () => { await fill<Gate>(1); });').tests
    assert [(call.name, call.use) for call in test.calls] == [("fill", "awaited")]


def test_a_syntax_error_costs_only_its_test(project):
    project.write({"a.test.js": f'it("b", () => {{ const = 3; }});\n{HOLLOW}'})
    assert project.findings() == [
        ("syntax-error", "a.test.js", 1),
        ("rotten-green", "a.test.js", 2),
    ]


def test_what_is_not_read_is_counted(project):
    project.write(
        {
            "package.json": "{}",
            "src/a.test.js": HOLLOW,
            "node_modules/b/b.test.js": HOLLOW,
            "dist/a.test.js": HOLLOW,
            "src/a.test-d.ts": HOLLOW,
            "src/packed.test.js": HOLLOW.strip() * 400,
            "src/flow.test.js": f"// @flow\nopaque type Gate = {{| +side: ?string |}};\n{HOLLOW}",
            "src/old.test.coffee": 'it "a", ->\n  expect depth()\n',
        }
    )
    report = project.run("check", "--output-format", "json").json
    assert [finding["path"] for finding in report["findings"]] == ["src/a.test.js"]
    assert {entry["reason"]: entry["files"] for entry in report["passed_over"]} == {
        "in build output": 1,
        "of type tests, which are not run": 1,
        "that are minified": 1,
        "with Flow's types, which speclint does not read": 1,
        "in CoffeeScript, which speclint does not read": 1,
    }


def test_a_pattern_in_the_runners_settings_is_read(project):
    settings = 'export default { test: { include: ["checks/**/*.check.{js,ts}"] } };'
    project.write({"vitest.config.ts": settings, "checks/a.check.ts": HOLLOW, "lib/a.ts": HOLLOW})
    assert project.findings() == [("rotten-green", "checks/a.check.ts", 1)]


def test_code_past_the_nesting_limit_is_refused(project):
    nested = "[\n" * 5000 + "]" * 5000
    project.write({"a.test.js": f'it("a", () => {{ fill({nested}); }});'})
    done = project.run("check")
    assert (done.code, "nested" in done.out + done.err) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_is_read_however_it_was_saved(project, encoding):
    project.write({"a.test.js": f"// écluse\n{HOLLOW}".replace("\n", "\r\n").encode(encoding)})
    assert project.findings() == [("rotten-green", "a.test.js", 2)]
