"""Everything that a rule author imports. `api.py` lists it; a cached run never loads it."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from speclint.version import __version__ as __version__

if TYPE_CHECKING:
    from speclint.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        # `from speclint import readers` asks here first, and must not load the API.
        if name == "__all__" or not (name.startswith("_") or find_spec(f"speclint.{name}")):
            api = import_module("speclint.api")
            loaded = vars(api).keys() & api.__all__
            wanted = {name} & {"__all__", *api.__all__}
            globals().update({one: getattr(api, one) for one in loaded | wanted})
        if name not in globals():
            raise AttributeError(f"module 'speclint' has no attribute {name!r}")
        return globals()[name]
