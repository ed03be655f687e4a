"""Paths in, a result for each file out: through config, discovery, the cache and workers."""

import os
from collections import Counter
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
from speclint.engine.discovery.notes import notes_on
from speclint.engine.discovery.walk import Discovery
from speclint.engine.documents import Target
from speclint.engine.examined import Examined
from speclint.engine.workers.batches import plan_batches
from speclint.fs.view import View
from speclint.languages.census import is_named_as_test
from speclint.languages.registry import project_view
from speclint.model.errors import SpeclintError
from speclint.model.results import FileResult, PassedOver
from speclint.model.settings import Settings

if TYPE_CHECKING:
    from speclint.engine.workers.pool import Worker

# Called with the number of files done, and the number in all.
Progress = Callable[[int, int], None]


class Run(NamedTuple):
    project: Project
    view: View
    job: Job
    discovery: Discovery
    results: tuple[FileResult, ...]  # by path; a file that held nothing to check has none
    examined: Examined
    passed_over: tuple[PassedOver, ...]
    notes: tuple[str, ...]  # for standard error
    settings: Settings  # those of the first path that was given
    catalog: Catalog  # the rules of every config that the run met
    watched: frozenset[str]  # if asked for: every file and folder that it rests on, absolute

    @property
    def root(self) -> str:
        return self.project.root

    @property
    def links(self) -> Mapping[str, str]:
        """For `symlinks.through_links`."""
        return self.discovery.links

    @property
    def batches(self) -> list[list[str]]:
        """The paths in each unit of work. Files that the cache answers for stay in theirs."""
        batches = plan_batches(self.discovery.targets, self.view)
        return [[target.path for target in batch] for batch in batches]

    @property
    def inner_projects(self) -> list[str]:
        """The repositories in a folder that is not one itself. Each needs a run of its own."""
        if os.path.lexists(self.view.absolute(".git")):
            return []
        return [self.view.absolute(folder) for folder in self.discovery.checkouts]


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
    paths, job = paths or ["."], job or Job()
    discovery, project, view = discover(paths, options, overlay)
    targets = discovery.targets
    seen: set[str] | None = set() if watch else None
    every = {path: FileResult(path, problem=message) for path, message in discovery.problems}
    for result in check_targets(targets, project, view, job, worker, seen):
        if result.path not in every or result.problem:
            every[result.path] = result
        if progress:
            progress(min(len(every), len(targets)), len(targets))
    given = [relative(resolve(path), project.root) for path in paths]
    examined = Examined(view, given, every.values())
    results = [every[path] for path in sorted(every) if not every[path].ignored]
    for index, result in enumerate(results):
        if result.suppressions and examined.gap_in(result.path):  # none is known to be unused
            results[index] = result._replace(suppressions=())
    first = "" if paths[0] in discovery.left_out else given[0]
    scope = project.scope_in(first) if os.path.isdir(paths[0]) else project.scope_of(first)
    reasons = discovery.passed_over | {path: result.passed_over for path, result in every.items()}
    reasons |= dict.fromkeys(
        filter(is_named_as_test, examined.absent), "outside the sparse checkout"
    )
    counts = Counter(filter(None, reasons.values() if project.options.holds != "skills" else ()))
    return Run(
        project,
        view,
        job,
        discovery,
        tuple(results),
        examined,
        tuple(PassedOver(reason, files) for reason, files in sorted(counts.items())),
        tuple(dict.fromkeys(notes_on(discovery, project, view, results, examined.absent))),
        scope.settings,
        Catalog(rule for scope in project.scopes for rule in scope.catalog.added()),
        frozenset(() if seen is None else _watched(discovery, project, {*seen, *given, *every})),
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
    texts = {relative(resolve(path), root): data for path, data in (overlay or {}).items()}
    view = project_view(root, texts)
    discovery = Discovery(project, view)
    for path in paths:
        discovery.add(path)
    return discovery, project, view


def check_targets(
    targets: Sequence[Target],
    project: Project,
    view: View,
    job: Job,
    worker: "Worker | None" = None,
    seen: set[str] | None = None,
) -> Iterator[FileResult]:
    """Each target's result, from the cache or a worker. `seen` gains the paths behind them."""
    options = project.options
    is_editing = worker is not None and bool(view.overlay)
    folder = "" if options.no_cache or is_editing else options.cache_dir or default_folder()
    cache = Cache(folder, view, job) if folder else None
    pending = set()
    for target in targets:
        key = project.scope_of(target.path).key
        if cache and (result := cache.get(target.path, key)):
            yield result
        else:
            pending.add(target)
    if seen is not None:  # checking the entries has repeated their look-ups
        seen.update(view.paths_looked_at())
    if pending or not targets:
        for scope in project.scopes:
            scope.check_rule_options()
    if not pending:
        return
    from speclint.engine.workers.pool import Pool  # not in a run that the cache answers

    batches = ([t for t in batch if t in pending] for batch in plan_batches(targets, view))
    cache = None if view.overlay else cache  # unsaved text would push out what is on disk
    pool = Pool(options, view, job, observe=bool(cache) or seen is not None)
    for result, observations, bundles in pool.check(list(filter(None, batches)), worker):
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
