"""What every reader is given: the disk and the settings."""

from collections.abc import Hashable
from functools import cached_property

from speclint.fs.view import View
from speclint.model.settings import Settings
from speclint.model.vocabulary import Vocabulary, extended


class Workspace:
    """One for each distinct configuration in a run."""

    def __init__(self, view: View, settings: Settings) -> None:
        self.view = view
        self.settings = settings

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return extended(self.settings.vocabulary)

    def key(self, *parts: Hashable) -> Hashable:
        """A key for `View.memo`, for work that depends on the settings."""
        return (self, *parts)
