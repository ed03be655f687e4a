"""From what the user typed to the skills to run."""

import os
import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from speclint.config.files import shown
from speclint.config.options import Job, Options
from speclint.config.project import Project
from speclint.config.root import by_root, find_root, is_within, relative, resolve
from speclint.engine.run import discover, run
from speclint.evals.subject import SKILL_FACTS, SkillFacts, SkillUnderTest
from speclint.fs.ignores import ignored_by_git
from speclint.fs.view import View
from speclint.model.errors import SpeclintError
from speclint.model.settings import JudgeSettings
from speclint.skills.evals.finder import cases_for, read_eval_file, read_evals
from speclint.skills.lookup import AmbiguousSkillError, UnknownSkillError, find_skill
from speclint.workspace import Workspace


class FoundSkills(NamedTuple):
    skills: list[SkillUnderTest]
    problems: list[str]  # skills that cannot be read; the others still run
    judge_settings: JudgeSettings  # of the first project


def read_skills(paths: Sequence[str], options: Options) -> FoundSkills:
    skills, problems, settings = [], [], []
    for group in by_root(list(dict.fromkeys(paths))).values():
        done = run(group, options._replace(rules=(), holds="skills"), Job(collector=SKILL_FACTS))
        settings.append(done.settings.judge)
        for result in done.results:
            if facts := SKILL_FACTS.of(result):
                facts = _without_ignored_siblings(facts, done.view)
                files = read_evals(posixpath.dirname(result.path), done.view)
                skills.append(SkillUnderTest(done.view, result.path, files, facts))
            else:
                problem = result.problem or "it is a link that leads nowhere"
                path = shown(done.view.absolute(result.path))
                problems.append(f"{path}: could not be read: {problem}")
    return FoundSkills(skills, problems, settings[0] if settings else JudgeSettings())


def _without_ignored_siblings(facts: SkillFacts, view: View) -> SkillFacts:
    files = [f"{sibling.folder}/SKILL.md" for sibling in facts.siblings]
    ignored = ignored_by_git(view.root, files) if files else ()
    kept = [
        sibling for sibling, file in zip(facts.siblings, files, strict=True) if file not in ignored
    ]
    return facts._replace(siblings=kept)


def without_repeats(skills: Sequence[SkillUnderTest]) -> list[SkillUnderTest]:
    """A plugin's case that several of the skills share is left to the first of them."""
    kept, seen = [], set[str]()
    for skill in skills:
        files = [file for file in skill.eval_files if skill.view.absolute(file.path) not in seen]
        seen |= {skill.view.absolute(file.path) for file in files if file.dialect == "plugin"}
        if files or not skill.eval_files:
            kept.append(skill._replace(eval_files=files))
    return kept


def with_eval_files(skill: SkillUnderTest, given: Sequence[str]) -> SkillUnderTest:
    """`--eval-file`: these files in place of the skill's own."""
    paths = dict.fromkeys(relative(resolve(path), skill.view.root) for path in given)
    files = (read_eval_file(path, skill.folder, skill.view) for path in paths)
    return skill._replace(eval_files=[cases_for(file, *skill.names) for file in files])


def skills_with_evals(folders: Sequence[str], options: Options) -> list[str]:
    """The absolute path of each such skill below the folders."""
    found = []
    for folder in (folder for folder in folders if not os.path.exists(folder)):
        raise SpeclintError(f"target-not-found: --all takes folders, and there is no `{folder}`")
    for group in by_root(folders).values():
        discovery, _, view = discover(group, options._replace(holds="skills"))
        paths = (target.path for target in discovery.targets)
        found += [view.absolute(p) for p in paths if read_evals(posixpath.dirname(p), view)]
    return found


def skill_named(target: str, options: Options) -> str:
    """The absolute path of the skill that a path, a name or `plugin/skill` means."""
    if not target.strip():
        raise SpeclintError("empty-argument: name a skill, by its path or its name, or pass --all")
    root = find_root(target if os.path.exists(target) else ".")
    if is_within(os.getcwd(), root):
        wanted, here = target, relative(os.getcwd(), root)
    else:
        wanted, here = resolve(target), ""
    view = View(root)
    workspace = Workspace(view, Project(root, options).scope_in(here).settings)
    try:
        return view.absolute(find_skill(wanted, workspace, here))
    except AmbiguousSkillError as error:
        raise SpeclintError(f"ambiguous-skill-name: {error}") from None
    except UnknownSkillError as error:
        problem = str(error)
    if os.path.isdir(target):
        problem = f"`{target}` has no SKILL.md; `--all {target}` runs every skill below it"
    elif os.path.isfile(target):
        if len(owners := _owners(resolve(target), view, options)) == 1:
            return owners[0]
        problem = f"`{target}` belongs to no one skill; name one, and pass it with --eval-file"
    raise SpeclintError(f"target-not-found: {problem}")


def _owners(path: str, view: View, options: Options) -> list[str]:
    """The skills that run an eval file which their plugin keeps."""
    folder = os.path.dirname(path)
    plugin = os.path.dirname(folder) if os.path.basename(folder) == "evals" else folder
    return [
        skill
        for skill in skills_with_evals([plugin], options)
        for file in read_evals(posixpath.dirname(relative(skill, view.root)), view)
        if file.path == relative(path, view.root)
    ]
