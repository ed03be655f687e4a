"""What several smells share."""
