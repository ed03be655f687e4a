"""What the studio rules share."""
