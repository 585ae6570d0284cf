"""Rate and memory of the folder commands on a manifest, at two lengths."""

import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import psutil

import paraph
from benchmarks.commands import PARAPH
from benchmarks.measuring import Crops, Row, cpu_ms
from paraph.spreadsheets import csv_line

SIGNERS, SCANS = (200, 2_000), (5_000, 50_000)
SAMPLE_SECONDS = 0.5


def measure(crops: Crops, folder: Path) -> Iterator[Row]:
    templates = [paraph.enroll(files) for files in crops.references]
    enrolment_ms, scan_ms = cpu_ms(
        [partial(paraph.enroll, files) for files in crops.references],
        [partial(paraph.verify, templates[writer], scan) for writer, scan in crops.scans],
    )
    for signers, rows in zip(SIGNERS, SCANS, strict=True):
        store = folder / str(signers)
        cards = [(file, signer) for signer in range(signers) for file in crops.references[signer % len(templates)]]
        yield _run("enroll", cards, store, signers * enrolment_ms)
        # Each scan is claimed for another of the signers who share its writer's references, so few templates repeat.
        rounds, scans = signers // len(templates), enumerate(islice(cycle(crops.scans), rows))
        night = [(scan, writer + row % rounds * len(templates)) for row, (writer, scan) in scans]
        yield _run("verify", night, store, rows * scan_ms)


def _run(command: str, rows: Sequence[tuple[Path, int]], store: Path, library_ms: float) -> Row:
    manifest, lines = store.with_suffix(".csv"), (csv_line((file.resolve(), signer)) for file, signer in rows)
    manifest.write_text("".join(["file,signer\n", *lines]), "utf-8")
    wall, cpu, memory = _cost_of(PARAPH, command, f"--manifest={manifest}", f"--store={store}")
    rate = f"{library_ms / 1000 / cpu:.0%} of the library's rate by CPU time"
    return f"paraph {command}, {len(rows):,} rows", f"{wall:.0f} s on {cpu / wall:.1f} cores, {rate}, {memory:.0f} MB"


def _cost_of(*command: str) -> tuple[float, float, float]:
    """Seconds of wall time and of CPU time, and the peak of all its processes' proportional memory, in MB."""
    began, spent, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_full_info().pss for one in (process, *process.children())))
        time.sleep(SAMPLE_SECONDS)
    assert process.returncode in (0, 1)
    return time.perf_counter() - began, sum(os.times()[2:4]) - spent, peak / 1e6
