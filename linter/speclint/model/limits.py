"""Bounds on input, far above what real projects hold. A file past one is refused."""

MAX_FILE_BYTES = 8 * 1024 * 1024
MAX_NESTING = 400
MAX_HELPER_DEPTH = 32
MAX_STEPS_PER_TEST = 50_000
MAX_YAML_NODES = 100_000
FILE_TIMEOUT_SECONDS = 30
