import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from itertools import chain, islice
from multiprocessing import get_context, parent_process
from pathlib import Path

CHUNKS_PER_CORE = 25  # that are under way at a time
MOST_PROCESSES = 61  # Windows can wait for no more
THREADS = Path("/proc/self/task")


def map_on_all_cores[Item, Outcome](
    job: Callable[[Item], Outcome], items: Iterable[Item], chunk: int = 1
) -> Iterator[Outcome]:
    """In order, and in flat memory. The work starts at once, before the caller's progress bar has a thread."""
    from joblib import cpu_count  # it heeds a container's CPU quota, and is slow to import

    cores = min(cpu_count(), MOST_PROCESSES)
    if isinstance(items, Sized):
        chunk = max(1, len(items) // (CHUNKS_PER_CORE * cores))
    # Forking saves the imports. But it is safe only with no other thread, whose locks would be copied while held.
    is_alone = THREADS.exists() and len(os.listdir(THREADS)) == 1
    pool = ProcessPoolExecutor(cores, get_context("fork" if is_alone else "spawn"), _end_with_the_parent)
    return _map(pool, job, items, chunk, CHUNKS_PER_CORE * cores)


def map_if_worth_it[Item, Outcome](
    job: Callable[[Item], Outcome], items: Iterable[Item], fewest: int
) -> Iterator[Outcome]:
    """On all cores from `fewest` items up, since starting processes takes about as long as that many."""
    rest = iter(items)
    first = list(islice(rest, fewest))
    if len(first) < fewest:
        return map(job, first)
    return map_on_all_cores(job, chain(first, rest), chunk=max(1, fewest // 5))


def map_in_threads[Item, Outcome](
    job: Callable[[Item], Outcome], items: Iterable[Item], threads: int
) -> Iterator[Outcome]:
    """For jobs that wait on a network. In order, and in flat memory."""
    return _map(ThreadPoolExecutor(threads), job, items, 1, CHUNKS_PER_CORE * threads)


def _map[Item, Outcome](
    pool: Executor, job: Callable[[Item], Outcome], items: Iterable[Item], chunk: int, ahead: int
) -> Iterator[Outcome]:
    rest = iter(items)
    futures = (pool.submit(_each, job, some) for some in iter(lambda: list(islice(rest, chunk)), []))
    return _until_done(pool, deque(islice(futures, ahead)), futures)


def _until_done[Outcome](
    pool: Executor, under_way: deque[Future[list[Outcome]]], futures: Iterator[Future[list[Outcome]]]
) -> Iterator[Outcome]:
    try:
        while under_way:
            yield from under_way.popleft().result()
            under_way.extend(islice(futures, 1))
    finally:
        pool.shutdown(cancel_futures=True)


def _each[Item, Outcome](job: Callable[[Item], Outcome], items: list[Item]) -> list[Outcome]:
    return [job(item) for item in items]


def _end_with_the_parent() -> None:
    """Else Ctrl-C would print a traceback from each process, and those of a killed parent would wait for ever."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
