"""The test files of a folder that are in a language with no reader."""

from speclint.engine.run import Run, discover
from speclint.workflows.audit.census import ForeignFile, foreign_file, may_be_foreign


def foreign_files(done: Run, folder: str) -> list[ForeignFile]:
    """`folder` is as the user typed it."""
    discovery, _, _ = discover([folder], done.project.options)
    paths = filter(may_be_foreign, discovery.other_files())
    found = (foreign_file(path, done.view.optional_source(path)) for path in paths)
    return [file for file in found if file]
