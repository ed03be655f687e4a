"""What the test runners collect, and how they run it."""
