"""`python -m speclint`."""

from speclint.cli.main import main

main()
