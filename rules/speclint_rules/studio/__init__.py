"""A house style for workflow skills."""

READS = ("skills",)
