from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

CHUNKS_PER_CORE = 25


def map_on_all_cores(job: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
    """In order. The processes start afresh, since a fork would copy OpenCV's and onnxruntime's locks but no threads."""
    from joblib import cpu_count  # it heeds a container's CPU quota, and is slow to import

    cores = cpu_count()
    with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        yield from pool.map(job, items, chunksize=max(1, len(items) // (CHUNKS_PER_CORE * cores)))
