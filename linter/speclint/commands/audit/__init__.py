"""`speclint audit`: every smell over a whole suite, with proof of what was covered."""
