"""Bounds on input, far above what real projects hold. A file past one is refused."""

MAX_FILE_BYTES = 8 * 1024 * 1024
MAX_NESTING = 400
MAX_HELPER_DEPTH = 32
MAX_STEPS_PER_TEST = 50_000
MAX_YAML_NODES = 100_000
MAX_WORKER_BYTES = 2 * 1024 * 1024 * 1024
FILE_CPU_SECONDS = 10.0
FILE_CPU_SECONDS_PER_MIB = 10.0
CPU_SECONDS_PER_TEST = 0.01  # a short file may hold thousands, inherited or included
MOST_TIMED_TESTS = 10_000
WALL_TIME_FACTOR = 12
OUT_OF_MEMORY = "there is not enough memory to read it"


def cpu_seconds_for(size: int, tests: int = 0) -> float:
    for_text = FILE_CPU_SECONDS_PER_MIB * min(size, MAX_FILE_BYTES) / 2**20
    return FILE_CPU_SECONDS + for_text + CPU_SECONDS_PER_TEST * min(tests, MOST_TIMED_TESTS)
