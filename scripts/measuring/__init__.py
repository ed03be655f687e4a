"""Parts of the scripts that measure speclint from outside, as a user runs it."""
