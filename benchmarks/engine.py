"""CPU time of the library for each method: python -m benchmarks.engine [CORPUS]"""

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import paraph
from paraph.corpus import Writer, read_corpus
from paraph.methods import PACKAGES
from paraph.synthetic.corpus import write_corpus
from workers.cli.output import print_table

WRITERS, REFERENCES, SCANS = 12, 5, 5


def cpu_ms(jobs: Sequence[Callable[[], object]]) -> str:
    jobs[0]()  # loads the models
    began = time.process_time()
    for job in jobs:
        job()
    return f"{1000 * (time.process_time() - began) / len(jobs):.1f}"


def measure(method: str, writers: Sequence[Writer]) -> list[str]:
    enrolments = [partial(paraph.enroll, writer.genuine.scans[:REFERENCES], method) for writer in writers]
    templates = [enrol() for enrol in enrolments]
    stored = [template.to_bytes() for template in templates]
    scans = [(place, scan) for place, w in enumerate(writers) for scan in w.genuine.scans[REFERENCES:][:SCANS]]

    def from_bytes(place: int, scan: Path) -> None:
        paraph.verify(paraph.Template.from_bytes(stored[place]), scan)

    return [
        method,
        cpu_ms([partial(paraph.verify, templates[place], scan) for place, scan in scans]),
        cpu_ms([partial(from_bytes, *pair) for pair in scans]),
        cpu_ms(enrolments),
        f"{sum(map(len, stored)) / len(stored) / 1000:.0f}",
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as synthetic:
        if len(sys.argv) < 2:
            write_corpus(Path(synthetic), WRITERS, REFERENCES + SCANS, forged=0)
        corpus = Path(sys.argv[1] if sys.argv[1:] else synthetic)
        writers = [writer for writer in read_corpus(corpus) if len(writer.genuine.scans) > REFERENCES]
        rows = [measure(method, writers[:: max(1, len(writers) // WRITERS)]) for method in PACKAGES]
    print_table(("method", "verify, ms", "with loading the template, ms", "enrol, ms", "template, KB"), rows)


if __name__ == "__main__":
    main()
