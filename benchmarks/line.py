"""What documents cost a real line with default settings: python -m benchmarks.line"""

import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from common.line import Line
from common.settings import load_settings
from tests.commands import eventually
from tests.line.running import RunningLine
from tests.signatures import genuine, session_of
from workers.cli.output import print_table
from workers.sweeper import sweep_scans

ROLES = ("verify", "enroll", "gateway", "sweeper", "flower", "redis", "minio")
SIGNERS, DOCUMENTS, LONE_DOCUMENTS, SWEPT, BURST = 50, 1_000, 40, 10_000, 100_000
Row = tuple[str, str]


def processes(line: RunningLine, role: str) -> list[psutil.Process]:
    parent = psutil.Process(line.pid(role))
    return [parent, *parent.children()]


def cpu_seconds(line: RunningLine) -> dict[str, float]:
    return {role: sum(sum(process.cpu_times()[:2]) for process in processes(line, role)) for role in ROLES}


def redis_bytes(line: RunningLine) -> int:
    return line.redis.info("memory")["used_memory"]


def latency(line: RunningLine) -> Iterator[Row]:
    waits = []
    for number in range(LONE_DOCUMENTS + 1):
        decided, began = line.decided(), time.perf_counter()
        line.put_scan(f"{number % SIGNERS}/lone-{number}.png", genuine(1))
        eventually(lambda decided=decided: line.decided() > decided, pause=0.002)
        waits.append(1000 * (time.perf_counter() - began))
        time.sleep(0.1)
    median, slow = statistics.median(waits[1:]), statistics.quantiles(waits[1:], n=20)[-1]
    yield "upload to result, idle line: median, 95th percentile", f"{median:.0f} ms, {slow:.0f} ms"


def cost(line: RunningLine) -> Iterator[Row]:
    before, memory, decided, began = cpu_seconds(line), redis_bytes(line), line.decided(), time.perf_counter()
    for number in range(DOCUMENTS):
        line.put_scan(f"{number % SIGNERS}/{number}.png", genuine(1))
    eventually(lambda: line.decided() >= decided + DOCUMENTS, seconds=600)
    yield "documents a second, one worker process, uploads included", f"{DOCUMENTS / (time.perf_counter() - began):.0f}"
    for role, seconds in cpu_seconds(line).items():
        largest = max(process.memory_info().rss for process in processes(line, role))
        yield (
            f"{role}: CPU a document, largest process",
            f"{1000 * (seconds - before[role]) / DOCUMENTS:.1f} ms, {largest / 1e6:.0f} MB",
        )
    yield "Redis memory for each recent result", f"{(redis_bytes(line) - memory) / DOCUMENTS:.0f} bytes"


def sweep(line: RunningLine) -> Iterator[Row]:
    """The added objects are empty, which a listing cannot tell."""
    with line.frozen("verify"):
        for number in range(SWEPT - DOCUMENTS - LONE_DOCUMENTS - 1):
            line.put_scan(f"{number % SIGNERS}/{number}.empty", b"")
        os.environ.update(line.environment)
        with line.frozen("sweeper"):
            eventually(lambda: line.redis.zcard("paraph:verify:since") + line.decided() >= SWEPT, seconds=600)
            began = time.perf_counter()
            sweep_scans(Line(load_settings()))
            yield f"a full sweep of {SWEPT:,} objects", f"{time.perf_counter() - began:.1f} s"


def burst(line: RunningLine) -> Iterator[Row]:
    """Events alone, with the worker stopped: Redis never sees the images anyway."""
    processes(line, "verify")[0].suspend()
    memory = redis_bytes(line)
    for start in range(0, BURST, 1000):
        line.send_events([(f"{n:012}/2027-01-02/cheque-{n:09}.tif", f"{n:036}") for n in range(start, start + 1000)])
    yield f"Redis memory for a backlog of {BURST:,} scans", f"{(redis_bytes(line) - memory) / 1e6:.0f} MB"
    processes(line, "verify")[0].resume()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, RunningLine(Path(folder), is_quick=False) as line:
        for signer in range(SIGNERS):
            line.put_specimen(f"{signer}/visit.json", session_of(1))
        line.enrollment(str(SIGNERS - 1), 5)
        line.wait_until_idle()
        print_table(("what", "measured"), [row for part in (latency, cost, sweep, burst) for row in part(line)])


if __name__ == "__main__":
    main()
