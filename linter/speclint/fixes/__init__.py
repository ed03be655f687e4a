"""From a finding's proposed fix to changed files."""
