import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

CHUNKS_PER_CORE = 25
THREADS = Path("/proc/self/task")


def map_on_all_cores(job: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
    """In order. The work starts at once, before the caller's progress bar has a thread."""
    from joblib import cpu_count  # it heeds a container's CPU quota, and is slow to import

    cores = cpu_count()
    # A fork saves the imports, but would copy other threads' locks without the threads.
    is_alone = THREADS.exists() and len(os.listdir(THREADS)) == 1
    pool = ProcessPoolExecutor(cores, get_context("fork" if is_alone else "spawn"))
    return _until_done(pool, pool.map(job, items, chunksize=max(1, len(items) // (CHUNKS_PER_CORE * cores))))


def _until_done(pool: ProcessPoolExecutor, outcomes: Iterator[Outcome]) -> Iterator[Outcome]:
    try:
        yield from outcomes
    finally:
        pool.shutdown(cancel_futures=True)
