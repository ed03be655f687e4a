"""One folder for each language that tests are written in."""
