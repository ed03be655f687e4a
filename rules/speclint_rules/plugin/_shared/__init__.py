"""What the rules on plugins share."""
