"""What every reader is given: the disk, the settings and the project's facts."""

from collections.abc import Hashable
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from speclint.fs.view import View
from speclint.model.settings import Settings
from speclint.model.vocabulary import Vocabulary, extended

if TYPE_CHECKING:
    from speclint.model.document import Facts

T = TypeVar("T")

# Each module has `provide(path, workspace)`, and is imported only when a rule asks for its facts.
_PROVIDERS = {
    "RailsApp": "speclint.languages.ruby.rails.app",
    "ProductionCode": "speclint.languages.production",
    "SuiteSetup": "speclint.languages.suite_setup",
}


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

    def facts_for(self, path: str) -> "Facts":
        provided: dict[type, Any] = {}

        def facts(kind: type[T], /) -> T:
            if kind not in provided:
                provided[kind] = import_module(_PROVIDERS[kind.__name__]).provide(path, self)
            value: T = provided[kind]
            return value

        return facts
