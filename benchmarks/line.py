"""What documents cost a real line with default settings."""

import io
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import psutil

import paraph
from benchmarks.empty_chain import cpu_ms_of_a_chain
from benchmarks.measuring import Crops, Row, cpu_ms, spread, wall_ms
from tests.commands import eventually
from tests.line.postgres import Postgres
from tests.line.running import RunningLine
from tests.signatures import cash_letter, cheque, genuine, opened, saved, session_of

OWN_ROLES = ("verify", "gateway", "sweeper", "redis", "minio")
SIGNERS, DOCUMENTS, LONE_DOCUMENTS, CHEQUES, LONG_DOCUMENTS = 50, 1_000, 50, 10_000, 40


def processes(line: RunningLine, role: str) -> list[psutil.Process]:
    parent = psutil.Process(line.postgres.process.pid if role == "postgres" else line.pid(role))
    return [parent, *parent.children()]


def cpu_seconds(line: RunningLine) -> dict[str, float]:
    roles = (*OWN_ROLES, *["postgres"] * bool(line.postgres), "flower")
    return {role: sum(sum(one.cpu_times()[:2]) for one in processes(line, role)) for role in roles}


def megabytes(line: RunningLine, role: str) -> float:
    return max(process.memory_info().rss for process in processes(line, role)) / 1e6


def decided(line: RunningLine) -> int:
    return line.decided()


def signer(number: int) -> str:
    return f"000000000-{number % SIGNERS}"


def enrolled_line(folder: Path, workers: int, postgres: Postgres | None = None) -> RunningLine:
    line = RunningLine(folder, workers, is_quick=False, postgres=postgres)
    for number in range(SIGNERS):
        line.put_specimen(f"{signer(number)}/visit.json", session_of(1))
    line.enrollment(signer(-1), 5)
    line.verify(signer(0), cheque(1))
    line.wait_until_idle()
    return line


def measure(_: Crops, folder: Path) -> Iterator[Row]:
    with enrolled_line(folder, workers=1) as line:
        yield from _latency(line)
        yield from _cost(line)


def measure_on_postgresql(_: Crops, folder: Path) -> Iterator[Row]:
    with Postgres() as server, enrolled_line(folder, workers=1, postgres=server) as line:
        yield from ((f"on PostgreSQL, {name}", figure) for name, figure in (*_latency(line), *_cost(line)))


def _latency(line: RunningLine) -> Iterator[Row]:
    def by_bucket(number: int, scan: bytes) -> None:
        before = decided(line)
        line.put_scan(f"{signer(number)}/lone.png", scan)
        eventually(lambda: decided(line) > before, pause=0.003)

    ways = {"upload to result": by_bucket, "verify and wait": lambda number, scan: line.verify(signer(number), scan)}
    for occasion, (name, way) in enumerate(ways.items(), 60):
        waits, scan = [], genuine(1, occasion)
        for number in range(LONE_DOCUMENTS):
            time.sleep(0.1)
            waits.append(wall_ms(partial(way, number, scan)))
        yield f"{name}, on an idle line", spread(waits)


def _cost(line: RunningLine) -> Iterator[Row]:
    scans = [genuine(1, 100 + number // SIGNERS) for number in range(DOCUMENTS)]
    [engine] = cpu_ms([partial(paraph.verify, paraph.enroll(session_of(1)), scans[0])] * 100)
    line.s3.make_bucket("unwatched")
    before = cpu_seconds(line)
    for number, scan in enumerate(scans):
        line.s3.put_object("unwatched", str(number), io.BytesIO(scan), len(scan))
    upload = 1000 * (cpu_seconds(line)["minio"] - before["minio"]) / DOCUMENTS

    before, done = cpu_seconds(line), decided(line)
    for number, scan in enumerate(scans):
        line.put_scan(f"{signer(number)}/{number}.png", scan)
    eventually(lambda: decided(line) >= done + DOCUMENTS, seconds=600, pause=0.3)
    spent = {role: 1000 * (seconds - before[role]) / DOCUMENTS for role, seconds in cpu_seconds(line).items()}
    for role, each in spent.items():
        yield f"{role}: CPU a document; largest process", f"{each:.1f} ms; {megabytes(line, role):.0f} MB"
    with line.frozen("flower"):
        empty = cpu_ms_of_a_chain(line.environment["PARAPH_REDIS_URL"], processes(line, "redis")[0])
    own = sum(spent.values()) - spent["flower"] - engine - upload
    yield "the line's own CPU a document", f"{own:.1f} ms: {own / empty:.1f} times an empty chain's {empty:.1f} ms"


def measure_workers(_: Crops, folder: Path) -> Iterator[Row]:
    long_document = saved(opened(cheque(1)), "TIFF", save_all=True, append_images=[opened(cheque(1))] * 39)
    seconds = []
    for workers in (1, 2):
        with enrolled_line(folder / str(workers), workers) as line:
            done, began = decided(line), time.perf_counter()
            for number in range(LONG_DOCUMENTS):
                line.put_scan(f"{signer(number)}/{number}.tif", long_document)
            eventually(lambda line=line, done=done: decided(line) >= done + LONG_DOCUMENTS, seconds=600)
            seconds.append(time.perf_counter() - began)
            if workers == 2:
                yield "two worker processes against one, on 40 pages each", f"{seconds[0] / seconds[1]:.2f} times"
                yield from _cash_letter(line)


def _cash_letter(line: RunningLine) -> Iterator[Row]:
    items = [(f"{number % SIGNERS}/", cheque(1, occasion=100 + number // SIGNERS)) for number in range(CHEQUES)]
    done, began, sizes, letter = decided(line), time.perf_counter(), [], cash_letter(items)
    line.put_scan("letter", letter)
    for share in (0.1, 0.5, 1):
        eventually(lambda share=share: decided(line) >= done + share * CHEQUES, seconds=3600, pause=0.5)
        sizes.append(f"{megabytes(line, 'verify'):.0f}")
    work = sorted(sum(child.cpu_times()[:2]) for child in processes(line, "verify")[1:])
    shares = " and ".join(f"{seconds / sum(work):.0%}" for seconds in work)
    yield f"a cash letter of {CHEQUES:,} cheques", f"{time.perf_counter() - began:.0f} s; the workers did {shares}"
    yield "largest worker process after a tenth, half and all of it", f"{', '.join(sizes)} MB"
