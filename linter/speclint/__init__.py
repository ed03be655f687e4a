"""Everything that a rule author imports, as listed in `api.py`."""

from speclint.api import *  # noqa: F403
from speclint.version import __version__ as __version__
