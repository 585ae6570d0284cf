"""Peak memory under the largest inputs that the limits allow. Each process must stay under 1 GB."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import urllib3

from benchmarks.line import cpu_seconds, processes
from benchmarks.measuring import Crops, Row
from paraph import limits
from tests.commands import eventually
from tests.line.running import RunningLine
from tests.signatures import cheque, genuine, opened, saved, session_of

UPLOADS, SIGNERS = 3, 20
DOCUMENTS = ((SIGNERS, 45, 1), (SIGNERS, 450, 1), (1, 1000, 2))  # signers, pages, and signatures on each page
PATIENCE_SECONDS = 1800


def peak_megabytes(line: RunningLine, role: str) -> float:
    """The highest resident size that any of the role's processes has had so far, as Linux records it."""
    statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in processes(line, role))
    return max(int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) for status in statuses) * 1024 / 1e6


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
        before = cpu_seconds(line)["verify"]
        line.put_scan(key, document, signers=",".join(map(str, range(signers))), need="any")
        [result] = eventually(lambda key=key: line.results(key), PATIENCE_SECONDS, pause=0.5)
        assert result["signatures"] == pages * on_each, result["reason"]
        spent = f"{peak_megabytes(line, 'verify'):.0f} MB; {cpu_seconds(line)['verify'] - before:.1f} s of CPU"
        yield f"worker, {signers} signers by {pages * on_each:,} signatures", spent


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
    for kind in ("scans", "enrollments"):
        before = cpu_seconds(line)["gateway"]
        with ThreadPoolExecutor(UPLOADS) as senders:
            assert list(senders.map(upload, [f"{kind}?signer=0"] * UPLOADS)) == [202] * UPLOADS
        spent = f"{peak_megabytes(line, 'gateway'):.0f} MB; {cpu_seconds(line)['gateway'] - before:.1f} s of CPU"
        yield f"gateway, {size} to /{kind}", spent
        eventually(lambda: len(line.results("0/")) == UPLOADS, PATIENCE_SECONDS, pause=0.5)
    line.wait_until_idle()
    for role in ("verify", "enroll"):
        yield f"{role} worker, after those", f"{peak_megabytes(line, role):.0f} MB"
