"""`speclint eval`: runs a skill's evals, and compares each run with an earlier one."""
