- id: speclint
  name: speclint
  description: Finds tests that cannot catch a bug and agent skills that will not work.
  entry: speclint check --force-exclude --quiet
  language: python
  # Ruby, Python, a skill's pages and its eval files. speclint skips those that are none of its own.
  files: (?i)\.(rb|py|md)$|(^|/)evals/
  # speclint starts its own workers.
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
