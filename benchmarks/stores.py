"""How the line bears large numbers of results, of signers and of waiting scans."""

import os
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import Crops, Row, wall_ms
from common.desk import Desk
from common.enrollments import DIRECTORY
from common.line import Line
from common.recent import RecentResults
from common.records import ScanResult
from common.settings import load_settings
from paraph.results import Decision
from tests.line.running import RunningLine

FEW, MANY, RESULTS_A_SIGNER, BURST = 1_000, 1_000_000, 10, 100_000
REQUESTS: dict[str, tuple[str, str, dict[str, object]]] = {
    "one result": ("GET", f"/results/{7:020x}-{7:020x}", {}),
    "100 results": ("GET", "/results", {"limit": 100}),
    "a signer's results": ("GET", "/results", {"signer": "7"}),
    "100 rejects": ("GET", "/results", {"limit": 100, "decision": "reject"}),
    "100 signers": ("GET", "/signers", {}),
    "the next case": ("POST", "/cases/claim", {}),
}


def measure(_: Crops, folder: Path) -> Iterator[Row]:
    with RunningLine(folder, is_quick=False) as running:
        os.environ.update(running.environment)
        line, timings = Line(load_settings()), []
        for numbers in (range(FEW), range(FEW, MANY)):
            _fill(line, numbers)
            requests = [partial(running.api, method, path, **query) for method, path, query in REQUESTS.values()]
            timings.append([statistics.median(wall_ms(request) for _ in range(21)) for request in requests])
        for name, few, many in zip(REQUESTS, *timings, strict=True):
            yield f"{name} over HTTP, among {FEW:,}; among {MANY:,}", f"{few:.1f} ms; {many:.1f} ms"
        yield _backlog(running)


def _fill(line: Line, numbers: range) -> None:
    """Redis alone, which serves them all for their first day. Every fifth waits for a person."""
    pipe = line.redis.pipeline(transaction=False)
    recent, desk = RecentResults(pipe), Desk(pipe, line.buckets, audit_share=0)
    for number in numbers:
        signer, decision = str(number // RESULTS_A_SIGNER), Decision.ACCEPT if number % 5 else Decision.REJECT
        upload = {"key": f"{signer}/{number}", "version": None, "etag": "", "signer": signer}
        result = ScanResult.model_validate(
            upload | {"id": f"{number:020x}-{number:020x}", "decision": decision, "reason": ""}
        )
        recent.publish(result)
        desk.consider(result)
        if number % RESULTS_A_SIGNER == 0:
            pipe.zadd(DIRECTORY, {signer: 0})
        if len(pipe) > 2000:
            pipe.execute()
    pipe.execute()


def _backlog(line: RunningLine) -> Row:
    """Events alone, with the worker stopped: Redis never sees the images anyway."""
    with line.frozen("verify"):
        before = line.redis.info("memory")["used_memory"]
        for start in range(0, BURST, 1000):
            line.send_events(
                [(f"{n:012}/2027-01-02/cheque-{n:09}.tif", f"{n:036}") for n in range(start, start + 1000)]
            )
        grown = line.redis.info("memory")["used_memory"] - before
    return f"Redis memory for a backlog of {BURST:,} scans", f"{grown / 1e6:.0f} MB"
