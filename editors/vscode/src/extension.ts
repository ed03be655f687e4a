/** A client of `speclint server`. */

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { type Launch, planLaunch } from "./launch";

// By name and not by language: VS Code gives SKILL.md and agent files languages of their own.
const FILES = "**/*.{rb,py,js,jsx,mjs,cjs,ts,tsx,mts,cts,md,json,yaml,yml}";

let client: LanguageClient | undefined;
let restarting = Promise.resolve();

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("speclint", { log: true });
  const restart = () => {
    restarting = restarting.then(deactivate).then(() => start(log));
    return restarting;
  };
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("speclint.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("speclint") && restart(),
    ),
  );
  return restart();
}

export async function deactivate(): Promise<void> {
  // A server that has crashed cannot be stopped, and need not be.
  await client?.dispose().catch(() => {});
  client = undefined;
}

async function start(log: vscode.LogOutputChannel): Promise<void> {
  try {
    const { initializationOptions, ...program } = currentLaunch();
    log.info(`Starting ${[program.command, ...program.args].join(" ")}`);
    client = new LanguageClient("speclint", program, {
      documentSelector: [{ scheme: "file", pattern: FILES }],
      initializationOptions,
      outputChannel: log,
    });
    await client.start();
  } catch (error) {
    void complain(error instanceof Error ? error.message : String(error), log);
  }
}

function currentLaunch(): Launch {
  const config = vscode.workspace.getConfiguration("speclint");
  const settings = {
    path: config.get("path", ""),
    args: config.get<string[]>("args", []),
    showUndecided: config.get("showUndecided", false),
    allowPlugins: config.get("allowPlugins", false),
  };
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const workspace = { folders, isTrusted: vscode.workspace.isTrusted };
  return planLaunch(settings, workspace, process.env.PATH ?? "");
}

async function complain(cause: string, log: vscode.LogOutputChannel): Promise<void> {
  log.error(cause);
  const message = `speclint did not start: ${cause}`;
  const choice = await vscode.window.showErrorMessage(message, "Open Settings", "Show Log");
  if (choice === "Open Settings") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "speclint.path");
  } else if (choice === "Show Log") {
    log.show();
  }
}
