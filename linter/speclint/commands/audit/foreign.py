"""The test files of a folder that are in a language with no reader."""

from speclint.engine.run import Run
from speclint.languages.census import foreign_file, may_be_foreign
from speclint.model.audit import ForeignFile


def foreign_files(done: Run) -> list[ForeignFile]:
    paths = done.discovery.other_files(may_be_foreign)
    found = (foreign_file(path, done.view.optional_source(path)) for path in paths)
    return [file for file in found if file]
