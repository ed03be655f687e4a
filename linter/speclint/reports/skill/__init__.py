"""The reports of `speclint skill`."""
