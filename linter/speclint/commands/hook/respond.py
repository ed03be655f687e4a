"""From an event to the reply that both agents understand."""

import os
from collections.abc import Sequence

from speclint.commands.check import CheckRequest, check
from speclint.commands.checked import Checked, combined
from speclint.commands.hook.events import Event
from speclint.commands.hook.patches import Edit
from speclint.config.root import by_root, find_root, is_within, relative
from speclint.fs.git import GitChanges, changes_between, changes_since, committed
from speclint.languages.registry import project_view
from speclint.reports import Context, agent

Reply = dict[str, object]


def respond(event: Event, request: CheckRequest) -> Reply:
    """Returns the reply, which is empty if there is nothing to say. Moves to the agent's folder."""
    # An agent edits excluded files too, and they should stay quiet.
    request = request._replace(options=request.options._replace(force_exclude=True))
    if event.hook_event_name == "PostToolUse":
        edits = {os.path.realpath(os.path.join(event.cwd, e.path)): e for e in event.edits()}
        os.chdir(event.workspace_cwd or event.cwd)
        return _after_edit(edits, request)
    if event.hook_event_name == "Stop" and not event.stop_hook_active:
        os.chdir(event.cwd)
        return _on_stop(request)
    return {}


def _after_edit(edits: dict[str, Edit], request: CheckRequest) -> Reply:
    project = find_root()
    files = [file for file in edits if is_within(file, project) and os.path.isfile(file)]
    parts = []
    for root, own in by_root(files).items():
        changes = _changes({relative(file, root): edits[file] for file in own}, root)
        parts.append(check(own, request._replace(since=changes)))
    if not parts:
        return {}
    checked = combined(parts)
    reply = _unchecked(checked, files)
    if text := agent.after_edit(checked.report, _context(checked)):
        reply["hookSpecificOutput"] = {"hookEventName": "PostToolUse", "additionalContext": text}
    return reply


def _changes(edits: dict[str, Edit], root: str) -> GitChanges:
    """Returns what the edits changed. Where an event does not say, it is all since HEAD."""
    view = project_view(root)
    sources = {path: view.optional_source(path) for path in edits}
    texts = {path: source.text if source else "" for path, source in sources.items()}
    before = {}
    for path, edit in edits.items():
        original = edit.undone(texts[path])
        data = committed(path, root) if original is None else original.encode(errors="replace")
        # Decoded like the file, so that a byte order mark or a line ending is no change.
        if data and (source := project_view(root, {path: data}).optional_source(path)):
            before[path] = source.data
    return changes_between(before, {path: text.encode() for path, text in texts.items()})


def _on_stop(request: CheckRequest) -> Reply:
    root = find_root()
    if not os.path.lexists(os.path.join(root, ".git")):
        return {}
    changes = changes_since("HEAD", root)
    if not changes.paths:
        return {}
    checked = check([root], request._replace(since=changes))
    reply = _unchecked(checked, [os.path.join(root, path) for path in changes.paths])
    if checked.failed:
        reply |= {"decision": "block", "reason": agent.on_stop(checked.report, _context(checked))}
    return reply


def _unchecked(checked: Checked, changed: Sequence[str]) -> Reply:
    """Returns a reply that tells the user of changed files that could not be checked."""
    paths = {relative(file, checked.root) for file in changed}
    problems = [problem for problem in checked.report.problems if problem.path in paths]
    return {"systemMessage": agent.not_checked(problems, _context(checked))} if problems else {}


def _context(checked: Checked) -> Context:
    return Context(checked.root, os.getcwd(), undecided_fails=checked.undecided_fails)
