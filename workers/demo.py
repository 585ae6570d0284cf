"""The real line, with synthetic signers."""

import time
from collections.abc import Iterator

from common.buckets import ENROLLMENTS, SCANS
from common.ledger import Position
from common.line import Line
from common.records import ScanResult
from paraph.errors import ParaphError
from paraph.pen import session
from paraph.synthetic import Signer, scan_of

SIGNERS = {f"synthetic-{number}": Signer(number) for number in (1, 2, 3)}
SAMPLES = 5
PATIENCE_SECONDS = 60


def enroll_signers(line: Line) -> None:
    for name, signer in SIGNERS.items():
        visit = session.write([signer.sign(occasion) for occasion in range(SAMPLES)])
        line.buckets.put(ENROLLMENTS, f"{name}/tablet-session.json", visit)


def verify_scans(line: Line) -> list[ScanResult]:
    scans = dict(_scans())
    for key, content in scans.items():
        line.buckets.put(SCANS, key, content)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while len(results := {result.key: result for _, result in line.results.after(Position())}) < len(scans):
        if time.monotonic() > deadline:
            raise ParaphError(f"Only {len(results)} of {len(scans)} scans had a result after {PATIENCE_SECONDS} s.")
        time.sleep(0.1)
    return [results[key] for key in scans]


def _scans() -> Iterator[tuple[str, bytes]]:
    for name, signer in SIGNERS.items():
        yield f"{name}/genuine-1.png", scan_of(signer.sign(SAMPLES), seed=1)
        yield f"{name}/genuine-2.png", scan_of(signer.sign(SAMPLES + 1), seed=2)
        yield f"{name}/forged.png", scan_of(signer.forge(0), seed=3)
        yield f"{name}/stranger.png", scan_of(Signer(signer.seed + 100).sign(0), seed=4)
    yield "synthetic-1/cut-off.png", scan_of(Signer(1).sign(0))[:2000]
    yield "synthetic-4/never-enrolled.png", scan_of(Signer(4).sign(0))
