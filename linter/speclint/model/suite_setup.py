"""What a suite arranges for all its tests, in ways that their steps may not show."""

from collections.abc import Sequence

from speclint.model.source import Source


class SuiteSetup:
    """The setup around one test file, read on demand: `file.facts(SuiteSetup)`."""

    def sources(self) -> Sequence[Source]:
        """The files above it that can hook into the runner, or set its environment."""
        raise NotImplementedError

    def mentions(self, name: str) -> bool:
        """Returns whether one of those files holds a name."""
        return any(name.encode() in source.data for source in self.sources())

    def may_reset_environment(self) -> bool:
        """Whether it has a library that restores the environment after each test, unasked."""
        raise NotImplementedError
