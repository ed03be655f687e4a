- id: speclint
  name: speclint
  description: Finds tests that cannot catch a bug and agent skills that will not work.
  entry: speclint check --pre-commit --quiet
  language: python
  # A change to any file can break a test or a skill, and a deletion passes no file name.
  always_run: true
  # speclint starts its own workers.
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
