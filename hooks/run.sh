#!/bin/sh
# Passes the agent's event to `speclint hook`. It always exits with 0, since 2 would block the agent.

event=$(cat)
if ! command -v speclint >/dev/null; then
  problem="speclint is not on the PATH"
elif printf '%s' "$event" | speclint hook; then
  exit 0
else
  problem="speclint is too old to have the hook command, or could not start"
fi

# Only the first event of a session can make this folder.
session=$(printf '%s' "$event" | sed -n 's/.*"session_id": *"\([A-Za-z0-9_-]*\)".*/\1/p')
data=${CLAUDE_PLUGIN_DATA:-${TMPDIR:-/tmp}}
mkdir -p "$data" && mkdir "$data/speclint-told-$session" 2>/dev/null || exit 0

# The plugin is speclint's whole repository, so it can be installed from here.
root=$(cd "$(dirname "$0")/.." && pwd | sed 's/["\\]/\\&/g')
printf '{"systemMessage": "%s, so no test is checked. To install it, run: pipx install --force \\"%s\\""}\n' \
  "$problem" "$root"
