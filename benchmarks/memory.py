"""Peak memory under the largest inputs that the limits allow. Each process must stay under 1 GB."""

import re
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import urllib3

from benchmarks.line import processes
from benchmarks.measuring import Crops, Row
from paraph import limits
from tests.commands import eventually
from tests.line.running import RunningLine
from tests.signatures import cheque, genuine, opened, saved, session_of

UPLOADS, SIGNERS = 3, 20
DOCUMENTS = ((SIGNERS, 45, 1), (SIGNERS, 450, 1), (1, 1000, 2))  # signers, pages, and signatures on each page
PATIENCE_SECONDS, POLL_SECONDS = 1800, 0.1


@dataclass
class Usage:
    megabytes: float = 0  # the peak of the largest process
    cpu_seconds: float = 0

    def __str__(self) -> str:
        return f"{self.megabytes:.0f} MB; {self.cpu_seconds:.1f} s of CPU"


@contextmanager
def watching(line: RunningLine, role: str) -> Iterator[Usage]:
    """Follows each of the role's processes, since a worker replaces one that has grown large."""
    usage, stop = Usage(), threading.Event()

    def watch() -> None:
        while True:
            is_last = stop.wait(POLL_SECONDS)
            for process in processes(line, role):
                with suppress(psutil.NoSuchProcess, OSError, IndexError):
                    peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
                    usage.megabytes = max(usage.megabytes, int(peak) * 1024 / 1e6)
            if is_last:
                return

    for process in processes(line, role):
        Path(f"/proc/{process.pid}/clear_refs").write_text("5")  # resets Linux's record of the peak
    before, watcher = _cpu_seconds(line, role), threading.Thread(target=watch)
    watcher.start()
    try:
        yield usage
    finally:
        stop.set()
        watcher.join()
    usage.cpu_seconds = _cpu_seconds(line, role) - before


def _cpu_seconds(line: RunningLine, role: str) -> float:
    return sum(sum(process.cpu_times()[:4]) for process in processes(line, role))  # with children that have ended


def measure(_: Crops, folder: Path) -> Iterator[Row]:
    """The limit on a step's time is raised, so that a busy machine measures the same memory."""
    with RunningLine(folder / "line", is_quick=False, PARAPH_STEP_LIMIT_SECONDS=str(PATIENCE_SECONDS)) as line:
        for number in range(SIGNERS):
            line.put_specimen(f"{number}/visit.json", session_of(1 + number))
        for number in range(SIGNERS):
            line.enrollment(str(number), 5)
        yield from _many_signers_and_signatures(line)
        yield from _large_uploads(line, folder / "large.png")


def _many_signers_and_signatures(line: RunningLine) -> Iterator[Row]:
    for signers, pages, on_each in DOCUMENTS:
        page = opened(cheque(*range(1, on_each + 1)))
        document, key = saved(page, "TIFF", save_all=True, append_images=[page] * (pages - 1)), f"joint/{pages}.tif"
        with watching(line, "verify") as usage:
            line.put_scan(key, document, signers=",".join(map(str, range(signers))), need="any")
            [result] = eventually(lambda key=key: line.results(key), PATIENCE_SECONDS, pause=0.5)
        assert result["signatures"] == pages * on_each, result["reason"]
        yield f"worker, signers by signatures: {signers} by {pages * on_each:,}", str(usage)


def _large_uploads(line: RunningLine, file: Path) -> Iterator[Row]:
    with file.open("wb") as stream:
        stream.write(genuine(1))
        stream.truncate(limits.BYTES.most)  # a reader ignores what follows the picture

    def upload(path: str) -> int:
        url = f"{line.environment['PARAPH_API_URL']}/api/v1/{path}"
        headers = {"Authorization": f"Bearer {line.environment['PARAPH_API_TOKEN']}"}
        with file.open("rb") as body:
            return urllib3.request("POST", url, body=body, headers=headers, timeout=PATIENCE_SECONDS).status

    size = f"{UPLOADS} uploads of {limits.BYTES.most // 2**20} MiB at once"
    for kind, queue in (("scans", "verify"), ("enrollments", "enroll")):
        with watching(line, "gateway") as gateway, watching(line, queue) as worker:
            with ThreadPoolExecutor(UPLOADS) as senders:
                assert list(senders.map(upload, [f"{kind}?signer=0"] * UPLOADS)) == [202] * UPLOADS
            eventually(lambda: not line.redis.exists("paraph:verify:jobs", "paraph:enroll:jobs"), PATIENCE_SECONDS)
        yield f"gateway, {size} to /{kind}", str(gateway)
        yield f"the {queue} worker that reads them", str(worker)
