"""What the code under test declares about itself."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from speclint.model.source import Span


class Member(NamedTuple):
    """A definition of a method or an attribute."""

    owner: str  # the innermost class or module; empty if it is not known
    private: bool
    span: Span  # its first line
    definition: Span | None = None  # all of it, if the file was parsed


class Definition(NamedTuple):
    """What a name in a test is certain to stand for."""

    form: Literal["class", "function", "async function"]
    span: Span


class ProductionCode:
    """The project's code in the test's language, read on demand: `file.facts(ProductionCode)`."""

    def is_present(self) -> bool:
        """Returns whether the project holds any."""
        raise NotImplementedError

    def members(self, name: str) -> Sequence[Member]:
        """Returns every definition of a name."""
        raise NotImplementedError

    def is_plain_attribute(self, name: str) -> bool:
        """Returns whether assigning to a name only stores the value, and runs no other code."""
        return True

    def extends_built_ins(self) -> bool:
        """Returns whether it changes the language's own classes, so that a literal may run it."""
        return False

    def gives(self, name: str, value: str) -> bool:
        """Returns whether some line has a name and then this value, as an assignment does."""
        raise NotImplementedError

    def has_text(self, text: str) -> bool:
        """Returns whether it holds this text, as it would the message of an error."""
        return False

    def documents(self, name: str) -> bool:
        """Returns whether the project's manual mentions a name, and so makes it public."""
        raise NotImplementedError
