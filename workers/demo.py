"""The real line, with synthetic signers and their cheques."""

import time
from collections.abc import Iterator

from paraph.common.records.listings import Selection
from paraph.common.records.scans import ScanResult
from paraph.common.stores.buckets import ENROLLMENTS, SCANS
from paraph.common.stores.line import Line
from paraph.common.workflows.listing import results_after
from paraph.errors import ParaphError
from paraph.pen import session
from paraph.synthetic import Signer
from paraph.synthetic.documents import cheque_of

SIGNERS = {f"synthetic-{number}": Signer(number) for number in (1, 2, 3)}
SAMPLES = 5
PATIENCE_SECONDS = 60


def enroll_signers(line: Line) -> None:
    for name, signer in SIGNERS.items():
        visit = session.write([signer.sign(occasion) for occasion in range(SAMPLES)])
        line.buckets.put(ENROLLMENTS, f"{name}/tablet-session.json", visit)


def verify_cheques(line: Line) -> list[ScanResult]:
    cheques = dict(_cheques())
    again = {"synthetic-1/presented-twice.tif": cheques["synthetic-1/genuine-1.tif"]}
    return [*_results_of(line, cheques), *_results_of(line, again)]


def _results_of(line: Line, scans: dict[str, bytes]) -> list[ScanResult]:
    for key, content in scans.items():
        line.buckets.put(SCANS, key, content)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (
        not scans.keys() <= (results := {result.key: result for _, result in results_after(line, Selection())}).keys()
    ):
        if time.monotonic() > deadline:
            raise ParaphError(f"Some of the {len(scans)} scans had no result after {PATIENCE_SECONDS} s.")
        time.sleep(0.1)
    return [results[key] for key in scans]


def _cheques() -> Iterator[tuple[str, bytes]]:
    for name, signer in SIGNERS.items():
        signings = {
            "forged": signer.forge(0),
            "genuine-1": signer.sign(SAMPLES),
            "genuine-2": signer.sign(SAMPLES + 1),
            "stranger": Signer(signer.seed + 100).sign(0),
        }
        for number, (kind, trace) in enumerate(signings.items()):
            yield f"{name}/{kind}.tif", cheque_of([trace], seed=10 * signer.seed + number)
    yield "synthetic-1/unsigned.tif", cheque_of([])
    yield "synthetic-1/cut-off.tif", cheque_of([])[:2000]
    yield "synthetic-4/never-enrolled.tif", cheque_of([Signer(4).sign(0)])
