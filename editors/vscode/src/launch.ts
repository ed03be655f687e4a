/** Which program to start, and how. It does not import `vscode`, so Node can test it. */

import { homedir } from "node:os";
import * as path from "node:path";
import which from "which";

export interface Settings {
  path: string;
  args: string[];
  showUndecided: boolean;
  allowPlugins: boolean;
}

export interface Workspace {
  folders: string[];
  isTrusted: boolean;
}

export interface Launch {
  command: string;
  args: string[];
  options: { cwd: string; env: NodeJS.ProcessEnv };
  initializationOptions: { showUndecided: boolean; allowPlugins: boolean };
}

/** Returns how to start the server. Throws an error for the user if there is no such program. */
export function planLaunch(settings: Settings, workspace: Workspace, searchPath: string): Launch {
  const { folders, isTrusted } = workspace;
  const isAllowed = (file: string) =>
    path.isAbsolute(file) && (isTrusted || !folders.some((folder) => isWithin(file, folder)));
  const searched = searchPath.split(path.delimiter).filter(isAllowed);
  const home = folders[0] ?? homedir();

  const name = settings.path.replace(/^~(?=[\\/])/, homedir) || "speclint";
  const isBare = path.basename(name) === name;
  const places = isBare
    ? searched.map((folder) => path.join(folder, name))
    : [path.resolve(home, name)];
  if (!places.every(isAllowed)) {
    throw new Error(`${name} is in this workspace, so it is started only once you trust it.`);
  }
  const command = places.map((place) => which.sync(place, { nothrow: true })).find(Boolean);
  if (!command) {
    const missing = `${name} is not on the PATH${isTrusted ? "" : ", outside this workspace"}`;
    const where = isBare ? missing : `there is no program at ${places[0]}`;
    throw new Error(`${where}. Run "pipx install ." in speclint's clone, or set "speclint.path".`);
  }
  return {
    command,
    args: ["server", ...(isTrusted ? settings.args : [])],
    options: {
      cwd: isTrusted ? home : homedir(),
      // The server runs git in the workspace, and Windows would look for it there first.
      env: {
        ...process.env,
        PATH: searched.join(path.delimiter),
        NoDefaultCurrentDirectoryInExePath: "1",
      },
    },
    initializationOptions: {
      showUndecided: settings.showUndecided,
      allowPlugins: isTrusted && settings.allowPlugins,
    },
  };
}

function isWithin(file: string, folder: string): boolean {
  const inner = path.relative(folder, file);
  return inner.split(path.sep)[0] !== ".." && !path.isAbsolute(inner);
}
