"""What a suite arranges for all its tests, in ways that their steps may not show."""

from collections.abc import Sequence

from speclint.model.source import Source


class SuiteSetup:
    """The setup around one test file, read on demand: `file.facts(SuiteSetup)`."""

    def sources(self) -> Sequence[Source]:
        """The helper files above it that can hook into the runner itself."""
        raise NotImplementedError

    def may_reset_environment(self) -> bool:
        """Whether it has a library that restores the environment after each test, unasked."""
        raise NotImplementedError
