"""What the code under test declares about itself."""

from abc import ABC, abstractmethod
from typing import Literal, NamedTuple

from speclint.model.source import Span


class Member(NamedTuple):
    """A definition of a method or attribute. `documented` is for one that the docs name."""

    visibility: Literal["public", "private", "documented"]
    span: Span


class ProductionCode(ABC):
    """The project's own code, read on demand: `file.facts(ProductionCode)`."""

    @abstractmethod
    def member(self, name: str, owner: str = "") -> Member | None:
        """The definition of a member, in the class `owner` if it is there, or else anywhere.

        It is None if the project has none, or has several that differ in visibility.
        """

    @abstractmethod
    def defines(self, name: str) -> bool:
        """Whether any production file defines a member of this name."""
