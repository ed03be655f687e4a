"""What the fields of a response are likely to be about."""

from speclint import Model
from speclint_rules.request._shared.example import Example, words_in

_WHOLE_BY_NATURE = frozenset(
    {"id", "ids", "count", "counts", "size", "length", "status", "code", "page", "pages", "limit"}
    | {"offset", "index", "position", "rank", "year", "years", "month", "months", "day", "days"}
    | {"version", "number", "num", "quantity", "timestamp", "zoom", "level", "cents", "priority"}
)
_UNITS = frozenset(
    {"meters", "metres", "kilometers", "kilometres", "miles", "hours", "minutes", "seconds"}
    | {"degrees", "dollars", "euros", "points", "scores", "prices", "coordinates", "radius"}
)


def is_count(name: str) -> bool:
    """Returns whether a name is that of an id or a count: `item_count`, `tracks`, `created`."""
    words = words_in(name)
    if not words or _WHOLE_BY_NATURE.intersection(words) or words == ["total"]:
        return True
    last = words[-1]
    is_plural = last.endswith("s") and not last.endswith("ss") and last not in _UNITS
    return is_plural or (last.endswith("ed") and last != "speed")


def tested_model(example: Example) -> Model | None:
    """Returns the model that the route's controller is named after."""
    controller = example.route.controller if example.route else None
    return example.app.model_for(controller) if controller else None
