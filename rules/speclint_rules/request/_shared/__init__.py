"""What several request rules share."""
