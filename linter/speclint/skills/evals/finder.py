"""Which eval files a skill has."""

import posixpath
import re
from collections.abc import Iterator
from posixpath import basename, dirname, join, normpath

from speclint.fs.view import View
from speclint.model.errors import UnreadableError
from speclint.model.evals import Dialect, EvalFault, EvalFile
from speclint.model.source import Source
from speclint.skills import yaml
from speclint.skills.evals import json_cases, plugin_cases, suite_cases
from speclint.skills.evals.fields import Fields, InvalidError
from speclint.skills.places import presence
from speclint.skills.tree import LimitError, ParseError, load_json

_FIXED_NAMES = (
    "evals/suite.yaml",
    "evals/suite.yml",
    "evals/evals.json",
    "evals.json",
    "evals/eval_queries.json",
    "eval_queries.json",
)
# Trigger sets and files of one case have no fixed name, so they are known by a pair of keys.
_TELLTALES = (
    (b'"should_trigger"', b'"query"'),
    (b'"should_trigger"', b'"prompt"'),
    (b'"expected_behavior"', b'"query"'),
)
_NAMED_BY_OTHER_RUNNERS = ("result", "grading", "benchmark", "timing", "skill-eval-run-")


def read_evals(folder: str, view: View) -> tuple[EvalFile, ...]:
    """The eval files of the skill in `folder`: its own, then those its plugin keeps for it."""
    files = list(_files_in(folder, folder, view))
    if basename(dirname(folder)) == "skills":
        plugin = dirname(dirname(folder))
        if view.kind(join(plugin, "SKILL.md")) != "file":
            shared = (_share_of(file, folder, view) for file in _files_in(plugin, folder, view))
            files += [file for file in shared if file]
    return tuple(files)


def read_eval_file(path: str, folder: str, view: View) -> EvalFile:
    """One file, for the skill in `folder`. What is wrong with it is in its `faults`."""
    is_suite = path.lower().endswith((".yaml", ".yml"))
    dialect: Dialect = "suite.yaml" if is_suite else "evals.json"
    dialect = "plugin" if basename(path) in ("case.yaml", "prompt.md") else dialect
    try:
        source = view.source(path)
    except UnreadableError as error:
        view.unread[path] = ""
        source = Source(path, b"")
        fault = EvalFault(source.whole(), f"it cannot be read: {error}", "Mend or remove it")
        return EvalFile(source, dialect, faults=(fault,))
    home = dirname(path)
    owner = dirname(home) if basename(home) == "evals" else home
    bases = [home] if dialect == "plugin" else [folder, join(folder, "evals"), owner, home]
    fields = Fields(source, view, list(dict.fromkeys(bases)))
    try:
        if not source.data.strip():
            raise InvalidError(source.line_span(1), "it is empty", "Add cases, or remove the file")
        if dialect == "plugin":
            return plugin_cases.read(source, fields, view)
        if is_suite:
            return suite_cases.read(yaml.load(source.whole()), fields)
        return json_cases.read(load_json(source), fields)
    except InvalidError as error:
        fault = error.fault
    except UnreadableError as error:
        message = f"another file of the case cannot be read: {error}"
        fault = EvalFault(source.line_span(1), message, "Mend or remove it")
    except LimitError as error:
        fault = EvalFault(error.span, error.problem, "Move bulky data into input files")
    except ParseError as error:
        message = f"not valid {'JSON' if dialect == 'evals.json' else 'YAML'}: {error.problem}"
        advice = "Mend the syntax: no runner can load the file until then"
        fault = EvalFault(error.span, message, advice)
    view.unread[path] = ""
    return EvalFile(source, dialect, faults=(fault,))


def cases_for(file: EvalFile, *names: str) -> EvalFile:
    """The file without the cases that name another skill."""
    cases = (case for case in file.cases if basename(case.skill.rstrip("/")) in ("", *names))
    return file._replace(cases=tuple(cases))


def _files_in(owner: str, folder: str, view: View) -> Iterator[EvalFile]:
    evals = join(owner, "evals")
    present = {*view.list(owner)}
    inside = view.list(evals) if "evals" in present else {}
    present |= {f"evals/{name}" for name in inside}
    for name in _FIXED_NAMES:
        if name in present and not _is_flattened_link(join(owner, name), view):
            yield read_eval_file(join(owner, name), folder, view)
    for name, entry in inside.items():
        path = join(evals, name)
        if entry == "folder":
            yield from _plugin_cases(path, view)
        elif f"evals/{name}" not in _FIXED_NAMES and _holds_cases(path, view):
            yield read_eval_file(path, folder, view)


def _is_flattened_link(path: str, view: View) -> bool:
    """Whether it holds just another file's path, as git writes a link where it can make none."""
    target = re.fullmatch(rb"[\w./-]{1,255}", view.data(path))
    return bool(
        target and presence(normpath(join(dirname(path), target[0].decode())), view) == "file"
    )


def _holds_cases(path: str, view: View) -> bool:
    name = basename(path)
    if not name.endswith(".json") or any(word in name for word in _NAMED_BY_OTHER_RUNNERS):
        return False
    source = view.optional_source(path)
    if not source or not any(a in source.data and b in source.data for a, b in _TELLTALES):
        return False
    try:
        root = load_json(source)
    except ParseError:
        return True
    return isinstance(root.value, list) or root.has("evals", "query")


def _plugin_cases(folder: str, view: View, depth: int = 2) -> Iterator[EvalFile]:
    entries = view.list(folder)
    name = "case.yaml" if "case.yaml" in entries else "prompt.md" if "graders" in entries else ""
    if name and name in entries:
        file = view.memo(("case", folder), lambda: read_eval_file(join(folder, name), folder, view))
        yield from () if file.has_own_format else (file,)
    elif depth > 1:
        for child, entry in entries.items():
            if entry == "folder":
                yield from _plugin_cases(join(folder, child), view, depth - 1)


def _share_of(file: EvalFile, folder: str, view: View) -> EvalFile | None:
    """The part of a plugin's file that is meant for the skill in `folder`."""
    skills, name = posixpath.split(folder)
    if any(case.skill for case in file.cases):
        file = cases_for(file, name)
        return file if file.cases else None
    siblings = [child for child, entry in view.list(skills).items() if entry == "folder"]
    if file.dialect == "plugin":
        named = _skills_named(file, siblings)
        return file if name in named or not named else None
    if file.skill == name:
        return file
    # Any project may keep evals of its own beside one skill, in a format that is not ours.
    has_plugin_folder = ".claude-plugin" in view.list(dirname(skills))
    looks_right = file.cases and not file.skill and not file.fatal_fault
    return file if siblings == [name] and (has_plugin_folder or looks_right) else None


def _skills_named(file: EvalFile, skills: list[str]) -> set[str]:
    """The skills that a plugin's case calls with a slash, or expects the `Skill` tool to load."""
    texts = [case.prompt.partition(" ")[0] for case in file.cases if case.prompt.startswith("/")]
    tools = [tool for case in file.cases for check in case.checks for tool in check.tools]
    texts += [tool.input_pattern for tool in tools if tool.name == "Skill"]
    return set(re.findall(r"[\w-]+(?![\w:-])", " ".join(texts))) & set(skills)
