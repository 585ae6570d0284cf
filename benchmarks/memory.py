"""Peak memory under the largest inputs that the limits allow. Each process must stay under 1 GB."""

import io
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import urllib3
from PIL import Image

from benchmarks.line import processes
from benchmarks.measuring import Crops, Row
from paraph import limits
from tests.commands import eventually
from tests.line.running import RunningLine
from tests.signatures import cheque, genuine, opened, session_of

UPLOADS, SIGNERS, SIGNATURES = 3, 20, (45, 450)
PATIENCE_SECONDS = 1800


def peak_megabytes(line: RunningLine, role: str) -> float:
    """The highest resident size that any of the role's processes has had so far, as Linux records it."""
    statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in processes(line, role))
    return max(int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) for status in statuses) * 1024 / 1e6


def measure(_: Crops, folder: Path) -> Iterator[Row]:
    with RunningLine(folder / "line", is_quick=False) as line:
        for number in range(SIGNERS):
            line.put_specimen(f"{number}/visit.json", session_of(1 + number))
        for number in range(SIGNERS):
            line.enrollment(str(number), 5)
        yield from _many_signers_and_signatures(line)
        yield from _large_uploads(line, folder / "large.png")


def _many_signers_and_signatures(line: RunningLine) -> Iterator[Row]:
    page: Image.Image = opened(cheque(1))
    for count in SIGNATURES:
        page.save(document := io.BytesIO(), "TIFF", save_all=True, append_images=[page] * (count - 1))
        key, began = f"joint/{count}", time.perf_counter()
        line.put_scan(key, document.getvalue(), signers=",".join(map(str, range(SIGNERS))), need="any")
        [result] = eventually(lambda key=key: line.results(key), PATIENCE_SECONDS, pause=0.5)
        assert result["signatures"] == count, result["reason"]
        spent = f"{peak_megabytes(line, 'verify'):.0f} MB, {time.perf_counter() - began:.0f} s"
        yield f"worker, {SIGNERS} signers by {count} signatures", spent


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
        with ThreadPoolExecutor(UPLOADS) as senders:
            assert list(senders.map(upload, [f"{kind}?signer=0"] * UPLOADS)) == [202] * UPLOADS
        yield f"gateway, {size} to /{kind}", f"{peak_megabytes(line, 'gateway'):.0f} MB"
        eventually(lambda: len(line.results("0/")) == UPLOADS, PATIENCE_SECONDS, pause=0.5)
    line.wait_until_idle()
    for role in ("verify", "enroll"):
        yield f"{role} worker, after those", f"{peak_megabytes(line, role):.0f} MB"
