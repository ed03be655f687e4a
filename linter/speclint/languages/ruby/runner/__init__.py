"""What the test runners collect, and what they run around each test."""
