"""What each result rests on, in a form that stays small when many files share their look-ups."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

from speclint.fs.view import Memo, Record, View

# A look-up's operation and path, and the state that it found; or BUNDLE, and a bundle's name.
Observation = tuple[str, str, str]
BUNDLE = "bundle"
_LEAST_IN_A_BUNDLE = 32


class Bundler:
    """A memo with many look-ups becomes a bundle, which is sent, stored and checked only once."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._of_memo: dict[Memo, set[Observation]] = {}
        self._new: dict[str, Sequence[Observation]] = {}

    def observations(self, records: Iterable[Record | Memo]) -> set[Observation]:
        found: set[Observation] = set()
        for record in tuple(records):  # asking for a state may add to the view's own set
            if not isinstance(record, Memo):
                found.add((*record, self._view.state(record)))
                continue
            if record not in self._of_memo:
                self._of_memo[record] = self._bundled(self.observations(record.records))
            found |= self._of_memo[record]
        return found

    def take_new_bundles(self) -> dict[str, Sequence[Observation]]:
        new, self._new = self._new, {}
        return new

    def _bundled(self, observations: set[Observation]) -> set[Observation]:
        if len(observations) < _LEAST_IN_A_BUNDLE:
            return observations
        bundle = sorted(observations)
        name = blake2b(ascii(bundle).encode(), digest_size=16).hexdigest()
        self._new[name] = bundle
        return {(BUNDLE, name, "")}
