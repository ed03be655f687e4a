"""The files of a studio's testing framework: its catalog, test specs and rubric."""
