"""The scripts that hooks and MCP servers run."""

import posixpath
import re
import shlex
from collections.abc import Iterator

from speclint import ConfigFile, Fail, HostFile, Node
from speclint_rules.plugin._shared.parts import hook_groups, hooks_in, mcp_servers

_VARIABLE = re.compile(r"\$\{?(?:CLAUDE_)?(PLUGIN_ROOT|PROJECT_DIR)\}?/")
_PLAIN_PATH = re.compile(r"[\w.][\w./ @-]*")
_LAUNCHER = re.compile(
    r"(?:.*/)?(?:env|exec|(?:ba|z)?sh|python[\d.]*|node|bun|deno|npx|tsx|uv|run|ruby|pwsh)|\w+=.*|-.*"
)
_CHOOSES_PLACE = {"[", "[[", "test", "if", "cd"}


def missing_scripts(document: HostFile) -> Iterator[Fail]:
    for _, group in hook_groups(document):
        for hook in hooks_in(group):
            for script in _scripts(hook):
                yield from _check(document, hook, script, "hook")
    if isinstance(document, ConfigFile):
        for _, server in mcp_servers(document):
            for script in filter(_VARIABLE.match, _scripts(server)):
                yield from _check(document, server, script, "server")


def _scripts(entry: Node) -> Iterator[str]:
    """The program of each command in it. Nothing if it tests for a file or changes folder first."""
    lexer = shlex.shlex(entry.text("command"), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    arguments = entry.get("args")
    try:
        words = [*lexer, *(str(item.value) for item in (arguments.items if arguments else ()))]
    except ValueError:
        return
    is_next = _CHOOSES_PLACE.isdisjoint(words) and "||" not in words[:-2]
    for word in words if is_next else ():
        if word in ("&&", ";", "|"):
            is_next = True
        elif is_next and not _LAUNCHER.fullmatch(word):
            is_next = False
            yield word


def _check(document: HostFile, entry: Node, script: str, runner: str) -> Iterator[Fail]:
    variable = _VARIABLE.match(script)
    path = script[variable.end() :] if variable else script
    if not _PLAIN_PATH.fullmatch(path) or not (variable or "/" in path):
        return
    span = (entry.get("command") or entry).span.first_line()
    is_in_marketplace = isinstance(document, ConfigFile) and document.role == "marketplace"
    in_plugin = [] if is_in_marketplace or not document.plugin else list(document.plugin_roots)
    in_project = [] if document.project is None else [document.project]
    homes = in_plugin if variable and variable[1] == "PLUGIN_ROOT" else in_project
    found = {document.disk.presence(posixpath.join(home, path)) for home in homes}
    if found and found <= {"missing", "wrong case"}:
        message = f"The {runner} runs `{path}`, which does not exist"
        yield Fail(span, message, "Add the script, or correct the path", kind="script")
    elif not variable and any(
        document.disk.presence(posixpath.join(root, path)) == "file" for root in in_plugin[:1]
    ):
        yield Fail(
            span,
            f"The hook runs in the user's project, so it does not find the plugin's `{path}`",
            f"Write `${{CLAUDE_PLUGIN_ROOT}}/{path.removeprefix('./')}`",
            kind="relative-script",
        )
