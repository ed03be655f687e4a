"""Which files count."""
