"""Whether a test file is meant as a unit test or an integration test."""

from speclint.fs.globs import matches
from speclint.model.settings import Settings
from speclint.model.tests import Tier

TIER_NAMES: dict[str, Tier] = {
    "unit": "unit",
    "integration": "integration",
    "e2e": "integration",
    "system": "integration",
    "features": "integration",
}


def tier_of(path: str, settings: Settings) -> Tier | None:
    """`[tiers]` decides, or else the outermost folder that is named for a tier."""
    for name, patterns in settings.tiers.items():
        if matches(patterns, path):
            return TIER_NAMES[name]
    return next(filter(None, map(TIER_NAMES.get, path.split("/")[:-1])), None)
