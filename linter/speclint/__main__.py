"""`python -m speclint`."""

import os
import sys

# Python puts the working directory on the import path, and that is the project being linted.
if sys.path[0] == os.getcwd():
    del sys.path[0]

from speclint.cli import start

start()
