import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";
import { planLaunch } from "../src/launch";

const scratch = mkdtempSync(path.join(tmpdir(), "speclint-"));
after(() => rmSync(scratch, { recursive: true }));

function install(folder: string): string {
  const program = path.join(scratch, folder, "speclint");
  mkdirSync(path.dirname(program), { recursive: true });
  writeFileSync(program, "", { mode: 0o755 });
  return program;
}

const usersOwn = install("bin");
const projectsOwn = install("project/bin");
const bothOnPath = [projectsOwn, usersOwn].map((file) => path.dirname(file)).join(path.delimiter);
const trusted = { folders: [path.join(scratch, "project")], isTrusted: true };
const untrusted = { ...trusted, isTrusted: false };
const defaults = { path: "", args: [], showUndecided: false, allowPlugins: false };
const permissive = { ...defaults, args: ["--allow-plugins"], allowPlugins: true };

test("a trusted workspace chooses the program, its flags and its rules", () => {
  const launch = planLaunch({ ...permissive, path: "bin/speclint" }, trusted, "");
  assert.equal(launch.command, projectsOwn);
  assert.deepEqual(launch.args, ["server", "--allow-plugins"]);
  assert.equal(launch.initializationOptions.allowPlugins, true);
});

test("an untrusted workspace gets the user's program, with no flags or rules", () => {
  const launch = planLaunch(permissive, untrusted, bothOnPath);
  assert.equal(launch.command, usersOwn);
  assert.deepEqual(launch.args, ["server"]);
  assert.equal(launch.initializationOptions.allowPlugins, false);
  assert.equal(launch.options.env.PATH, path.dirname(usersOwn));
});

test("a program in an untrusted workspace is refused", () => {
  const settings = { ...defaults, path: "bin/speclint" };
  assert.throws(() => planLaunch(settings, untrusted, bothOnPath), /once you trust it/);
});

test("a relative entry of the PATH is passed over", () => {
  const relative = path.relative(process.cwd(), path.dirname(projectsOwn));
  assert.throws(() => planLaunch(defaults, trusted, relative), /speclint is not on the PATH/);
});

test("a wrong path is named", () => {
  const settings = { ...defaults, path: "env/speclint" };
  assert.throws(() => planLaunch(settings, trusted, bothOnPath), /no program at .*env.speclint/);
});
