"""Files that cannot be parsed, and suppressions that need attention."""

READS = ("tests", "skills", "plugins")
# `select` leaves these on: a test that was never read must not look clean.
ALWAYS = ("syntax-error",)
