"""`hook`: what a coding agent is told after an edit, and when it stops."""
