"""What the assertion and mock libraries' calls mean."""
