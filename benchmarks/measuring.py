"""What the parts of the benchmark share."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from paraph.corpus import read_corpus
from paraph.synthetic.corpus import write_corpus

Row = tuple[str, str]
Job = Callable[[], object]
WRITERS, REFERENCES, SCANS = 24, 5, 5
TURN = 10  # jobs that one contestant runs before it is the next one's turn


@dataclass(frozen=True)
class Crops:
    corpus: Path
    references: list[Sequence[Path]]  # for each writer
    scans: list[tuple[int, Path]]  # with the writer's place

    @classmethod
    def of(cls, corpus: Path | None, scratch: Path) -> Crops:
        if corpus is None:
            write_corpus(corpus := scratch, WRITERS, REFERENCES + SCANS, forged=2)
        writers = [writer.genuine.scans for writer in read_corpus(corpus) if len(writer.genuine.scans) > REFERENCES]
        writers = writers[:: max(1, len(writers) // WRITERS)]
        scans = [(place, scan) for place, own in enumerate(writers) for scan in own[REFERENCES:][:SCANS]]
        return cls(corpus, [own[:REFERENCES] for own in writers], scans)


def cpu_ms(*contestants: Sequence[Job]) -> list[float]:
    """Each contestant's mean CPU time for a job. They take turns, so that noise affects them all alike."""
    spent = [0.0] * len(contestants)
    for jobs in contestants:
        jobs[0]()  # loads the models
    for start in range(0, max(map(len, contestants)), TURN):
        for place, jobs in enumerate(contestants):
            began = time.process_time()
            for job in jobs[start : start + TURN]:
                job()
            spent[place] += time.process_time() - began
    return [1000 * seconds / len(jobs) for seconds, jobs in zip(spent, contestants, strict=True)]


def wall_ms(job: Job) -> float:
    began = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - began)


def spread(waits: Sequence[float]) -> str:
    return f"median {statistics.median(waits):.0f} ms, 95th percentile {statistics.quantiles(waits, n=20)[-1]:.0f} ms"
