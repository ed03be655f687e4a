"""The units of work that workers are given."""

from collections.abc import Iterable
from itertools import groupby

from speclint.engine.documents import Target
from speclint.fs.view import View

_MOST_FILES = 50
_MOST_BYTES = 200_000  # small enough that the workers finish together


def plan_batches(targets: Iterable[Target], view: View) -> list[list[Target]]:
    """Runs of neighbouring folders, which share helpers. Only a large folder is split."""
    batches: list[list[Target]] = [[]]
    size = 0
    in_order = sorted(targets, key=lambda target: target.path.rpartition("/"))
    for _, folder in groupby(in_order, key=lambda target: target.path.rpartition("/")[0]):
        sizes = {target: view.size(target.path) for target in folder}
        files_to_fit, bytes_to_fit = len(sizes), sum(sizes.values())
        for target, its_size in sizes.items():
            is_full = len(batches[-1]) + files_to_fit > _MOST_FILES
            if is_full or size + max(bytes_to_fit, its_size) > _MOST_BYTES:
                batches.append([])
                size = 0
            batches[-1].append(target)
            size += its_size
            files_to_fit, bytes_to_fit = 1, 0
    return [batch for batch in batches if batch]
