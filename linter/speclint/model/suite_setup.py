"""What a suite arranges for all its tests, in ways that their steps may not show."""

from collections.abc import Sequence

from speclint.model.source import Source


class SuiteSetup:
    """The setup around one test file, read on demand: `file.facts(SuiteSetup)`."""

    def sources(self) -> Sequence[Source]:
        """Returns the files above it that can hook into the runner, or set its environment."""
        raise NotImplementedError

    def mentions(self, name: str) -> bool:
        """Returns whether one of those files holds a name."""
        return any(name.encode() in source.data for source in self.sources())

    def isolates_files(self) -> bool:
        """Returns whether each test file gets its own modules, globals and environment."""
        return False

    def may_reset_environment(self) -> bool:
        """Returns whether a library of the suite restores the environment after each test."""
        raise NotImplementedError
