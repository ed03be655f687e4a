"""What test files and skills have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar

from speclint.model.source import Source, Span

T = TypeVar("T")


class Suppression(NamedTuple):
    """A `speclint: ignore[...]` comment."""

    span: Span
    slugs: tuple[str, ...]
    reason: str
    whole_file: bool
    understood: bool = True  # not if `speclint:` is followed by something other than `ignore`


class Facts(Protocol):
    def __call__(self, kind: type[T], /) -> T: ...


@dataclass(eq=False, kw_only=True)
class Document:
    source: Source
    damage: list[Span] = field(default_factory=list)  # what the parser could not read
    # The comments of this file, or of any other that it reaches.
    comments: Callable[[Source], Sequence[Span]]
    # What the project around the file says, read on demand: `file.facts(RailsApp)`.
    facts: Facts = field(init=False)
    syntax_checker: str = ""  # a command that shows where a file in this language is invalid

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def is_parsed(self) -> bool:
        """Whether all of it could be parsed. If not, a rule's silence proves nothing."""
        return not self.damage

    def close(self) -> None:
        """Ends its use. Without its cycles it is freed at once, at half the collector's price."""
