"""The command line."""

import gc


def start() -> None:
    """The entry point."""
    # Nearly all that a run allocates lives until it ends, so most collections would be in vain.
    gc.set_threshold(200_000, 20, 20)
    from speclint.cli.main import main

    main()
