"""The reports of `speclint eval`."""
