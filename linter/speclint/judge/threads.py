"""Work in threads, where Ctrl-C loses no result."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

R = TypeVar("R")
GRACE_SECONDS = 5.0  # after Ctrl-C, for the replies that are already being paid for
_POLL_SECONDS = 0.1  # a signal that another thread takes does not wake this one


def run_in_threads(
    count: int,
    work: Callable[[int], R],
    on_done: Callable[[int, R], None],
    at_once: int,
    deadline: float,
    stop: Callable[[str], object],
) -> None:
    """Hands `on_done`, in this thread, the result of each task that ends before the deadline.

    On Ctrl-C it calls `stop`, waits a little for the tasks under way, and raises KeyboardInterrupt.
    A second Ctrl-C ends the wait. The threads are daemons, so a hung one cannot delay the exit.
    """
    waiting = iter(range(count))
    finished = SimpleQueue[tuple[int, Any, Exception | None]]()
    presses = 0

    def worker() -> None:
        for index in waiting:
            try:
                finished.put((index, work(index), None))
            except Exception as error:
                finished.put((index, None, error))

    def interrupt() -> None:
        nonlocal deadline, presses
        presses += 1
        deadline = min(deadline, time.monotonic() + (GRACE_SECONDS if presses == 1 else 0))

    try:
        with _on_ctrl_c(interrupt):
            for _ in range(min(at_once, count)):
                threading.Thread(target=worker, daemon=True).start()
            left = count
            while left and (time.monotonic() < deadline or not finished.empty()):
                if presses:
                    stop("interrupted")
                with suppress(Empty):
                    index, result, error = finished.get(timeout=_POLL_SECONDS)
                    if error:
                        raise error
                    left -= 1
                    on_done(index, result)
    except BaseException:
        stop("the run failed")
        raise
    if presses:
        stop("interrupted")
        raise KeyboardInterrupt


@contextmanager
def _on_ctrl_c(handle: Callable[[], None]) -> Iterator[None]:
    """A KeyboardInterrupt could land between taking a result and storing it, so none is raised."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, lambda *_: handle())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
