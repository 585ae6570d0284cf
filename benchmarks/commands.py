"""Wall time of the command line."""

import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from joblib import cpu_count

import paraph
from benchmarks.measuring import Crops, Row, cpu_ms, wall_ms
from paraph.folder_store import FolderStore

PARAPH = str(Path(sys.executable).parent / "paraph")
FILES, STARTS = 1000, 9


def run_ms(*command: str | Path) -> float:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return wall_ms(partial(subprocess.run, command, env=environment, capture_output=True))


def measure(crops: Crops, folder: Path) -> Iterator[Row]:
    template, scans = paraph.enroll(crops.references[0]), [scan for _, scan in crops.scans]
    FolderStore(folder).put("signer", template)
    verify = (PARAPH, "verify", "signer", f"--store={folder}")
    starts = [(sys.executable, "-c", "import numpy, cv2"), (PARAPH, "--help"), (*verify, str(scans[0]))]
    rounds = [[run_ms(*command) for command in starts] for _ in range(STARTS)]
    bare, *ours = map(statistics.median, zip(*rounds, strict=True))
    for name, spent in zip(("paraph --help", "paraph verify, one file"), ours, strict=True):
        yield name, f"{spent:.0f} ms: {spent / bare:.1f} times importing NumPy and OpenCV"

    [each] = cpu_ms([partial(paraph.verify, template, scan) for scan in scans])
    spent = run_ms(*verify, "--json", *islice(cycle(scans), FILES))
    share = FILES * each / cpu_count() / spent
    yield f"paraph verify, {FILES:,} files", f"{spent / 1000:.1f} s: {share:.0%} of the library's rate on all cores"
    spent = run_ms(PARAPH, "evaluate", crops.corpus, "--draws=1", f"--report={folder / 'report.html'}")
    yield "paraph evaluate, one draw", f"{spent / 1000:.0f} s for {len(list(crops.corpus.rglob('*.*'))):,} files"
