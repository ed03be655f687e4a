"""Paths in, a result for each file out: through config, discovery, the cache and workers."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from speclint.config.catalog import Catalog
from speclint.config.files import CONFIG_NAMES
from speclint.config.options import Job, Options
from speclint.config.project import Project
from speclint.config.root import by_root, relative, resolve
from speclint.engine.cache.dependencies import BUNDLE
from speclint.engine.cache.store import Cache, default_folder
from speclint.engine.discovery.empty_files import notes_on_empty_files
from speclint.engine.discovery.walk import Discovery
from speclint.engine.documents import Target
from speclint.fs.symlinks import is_at_or_below
from speclint.fs.view import View
from speclint.model.errors import SpeclintError
from speclint.model.results import FileResult
from speclint.model.settings import Settings

if TYPE_CHECKING:
    from speclint.engine.workers.pool import Worker

# Called with the number of files done, and the number in all.
Progress = Callable[[int, int], None]


class Run(NamedTuple):
    project: Project
    view: View
    results: tuple[FileResult, ...]  # by path; a file that held nothing to check has none
    notes: tuple[str, ...]  # for standard error
    settings: Settings  # those of the first path that was given
    catalog: Catalog  # the rules of every config that the run met
    given: tuple[str, ...]  # the paths that were given, from the root
    targets: frozenset[str]  # the files that were read
    watched: frozenset[str]  # if asked for: every file and folder that it rests on, absolute
    links: Mapping[str, str]  # for `spelling.through_links`
    other_files: Callable[[Callable[[str], bool]], list[str]]  # as in `Discovery`

    def covers(self, path: str) -> bool:
        """Whether a path is one of those that were given, or lies below one."""
        return any(is_at_or_below(path, one) for one in self.given)

    @property
    def root(self) -> str:
        return self.project.root


def run(
    paths: Sequence[str],
    options: Options | None = None,
    job: Job | None = None,
    *,
    overlay: Mapping[str, bytes] | None = None,
    progress: Progress | None = None,
    worker: "Worker | None" = None,
    watch: bool = False,
) -> Run:
    """Checks paths of one project. They, and the overlay's, are as the user would type them."""
    paths = paths or ["."]
    discovery, project, view = discover(paths, options, overlay)
    targets = discovery.targets
    seen: set[str] | None = set() if watch else None
    results = {path: FileResult(path, problem=message) for path, message in discovery.problems}
    for result in _results(targets, project, view, job or Job(), worker, seen):
        if result.path not in results or result.problem:
            results[result.path] = result
        if progress:
            progress(min(len(results), len(targets)), len(targets))
    results = {path: results[path] for path in sorted(results) if not results[path].ignored}
    given = tuple(relative(resolve(path), project.root) for path in paths)
    first = "" if paths[0] in discovery.left_out else given[0]
    scope = project.scope_in(first) if os.path.isdir(paths[0]) else project.scope_of(first)
    return Run(
        project,
        view,
        tuple(results.values()),
        tuple(dict.fromkeys(_notes(discovery, project, view, results))),
        scope.settings,
        Catalog(rule for one in project.scopes for rule in one.catalog.added()),
        given,
        frozenset(target.path for target in targets),
        frozenset(() if seen is None else _watched(discovery, project, {*seen, *given, *results})),
        discovery.links,
        discovery.other_files,
    )


def discover(
    paths: Sequence[str], options: Options | None = None, overlay: Mapping[str, bytes] | None = None
) -> tuple[Discovery, Project, View]:
    """Finds the files that `run` would read, and reads none of them."""
    paths = paths or ["."]
    (root, first), *others = by_root(paths).items()
    if others:
        raise SpeclintError(
            f"{first[0]} and {others[0][1][0]} are in different projects; give them one at a time"
        )
    project = Project(root, options or Options())
    view = View(
        root, {relative(resolve(path), root): data for path, data in (overlay or {}).items()}
    )
    discovery = Discovery(project, view)
    for path in paths:
        discovery.add(path)
    return discovery, project, view


def _results(
    targets: Sequence[Target],
    project: Project,
    view: View,
    job: Job,
    worker: "Worker | None",
    seen: set[str] | None,
) -> Iterator[FileResult]:
    options = project.options
    is_editing = worker is not None and bool(view.overlay)
    folder = "" if options.no_cache or is_editing else options.cache_dir or default_folder()
    cache = Cache(folder, view, job) if folder else None
    pending = []
    for target in targets:
        key = project.scope_of(target.path).key
        if cache and (result := cache.get(target.path, key)):
            yield result
        else:
            pending.append(target)
    if seen is not None:  # checking the entries has repeated their look-ups
        seen.update(view.paths_looked_at())
    if pending or not targets:
        for scope in project.scopes:
            scope.check_rule_options()
    if not pending:
        return
    from speclint.engine.workers.pool import Pool

    cache = None if view.overlay else cache  # unsaved text would push out what is on disk
    pool = Pool(options, view, job, observe=bool(cache) or seen is not None)
    for result, observations, bundles in pool.check(pending, worker):
        if cache:
            cache.add_bundles(bundles)
        if cache and not result.problem:
            cache.put(result, project.scope_of(result.path).key, observations)
        if seen is not None:
            every = chain(observations, *bundles.values())
            seen.update(path for operation, path, _ in every if operation != BUNDLE)
        yield result
    if cache:
        cache.save()


def _watched(discovery: Discovery, project: Project, paths: set[str]) -> Iterator[str]:
    """A folder's time of change tells of new files in it, such as a config or a test."""
    folders = discovery.folders | set(project.folders)
    for path in paths | folders | {f"{folder or '.'}/.gitignore" for folder in folders}:
        yield os.path.normpath(os.path.join(project.root, path))
    yield from (os.path.join(project.root, name) for name in CONFIG_NAMES)
    for scope in project.scopes:
        yield from scope.files()


def _notes(
    discovery: Discovery, project: Project, view: View, results: Mapping[str, FileResult]
) -> Iterator[str]:
    yield from discovery.notes
    for scope in project.scopes:
        yield from scope.notes()
    yield from notes_on_empty_files(results.values(), view)
    holds = project.options.holds
    for given, targets in discovery.found.items():
        if given in discovery.left_out or any(target.path in results for target in targets):
            continue
        if os.path.isdir(given):
            yield f"{given}: no {holds or 'tests or skills'} found, so there is nothing to check"
        else:
            kind = {"tests": "not a test", "skills": "not a skill"}.get(holds)
            yield f"{given}: skipped, since it is {kind or 'neither a test nor a skill'}"
