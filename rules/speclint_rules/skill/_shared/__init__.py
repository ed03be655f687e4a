"""What the rules on skills share, with each other and with those on plugins."""
