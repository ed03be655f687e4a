"""Files that cannot be parsed, and suppressions that need attention."""

READS = ("tests", "skills", "plugins")
