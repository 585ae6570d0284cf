"""How the line bears large numbers of results, of signers and of waiting scans."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import Crops, Row, wall_ms
from paraph.common.records.cases import Kind, Review
from paraph.common.records.scans import ScanResult, now
from paraph.common.records.searching import searched_text
from paraph.common.records.signers import Signer
from paraph.common.stores.sql.cases import row_of
from paraph.common.stores.sql.results import hour_of
from paraph.results import Decision
from tests.line.postgres import Postgres
from tests.line.running import RunningLine

RESULTS, RESULTS_A_SIGNER, BATCH, BURST = 1_000_000, 10, 10_000, 100_000
OLD_SHARE, OLD_DAYS = 0.1, 400  # the rest are of the last day, which is the hardest case for the overview
BEGAN = now()
OLD_DAY = f"{now() - timedelta(OLD_DAYS / 2):%Y-%m-%d}"
REQUESTS = {
    "a result by its id": f"/api/v1/results/{7:020x}-{7:020x}",
    "a signer's results": "/api/v1/results?signer=7",
    "results by file name": "/api/v1/results?file=777.tif",
    "100 results of an old day": f"/api/v1/results?limit=100&day={OLD_DAY}",
    "100 results of today": f"/api/v1/results?limit=100&day={now():%Y-%m-%d}",
    "100 rejects": "/api/v1/results?limit=100&decision=reject",
    "a signer's rejects": "/api/v1/results?signer=7&decision=reject",
    "the Results page for an old day": f"/results?day={OLD_DAY}&decision=accept",
    "a search that finds many results": "/results?search=77",
    "a search that finds one result": "/results?search=777777.TIF",
    "a search that finds one reject": "/results?search=777775.TIF&decision=reject",
    "the results that people rejected": "/results?person=reject",
    "a search that finds one signer": "/signers?search=77777",
    "near names": "/api/v1/signers?near=77777",
    "100 signers": "/api/v1/signers?starting=5",
    "the next case": "/api/v1/cases/claim",
    "the overview": "/overview",
}


def measure(_: Crops, folder: Path) -> Iterator[Row]:
    with RunningLine(folder / "sqlite", is_quick=False) as line:
        on_sqlite = _timings(line)
        size = sum(file.stat().st_size for file in (line.folder / "database").iterdir())
        backlog = _backlog(line)
    with Postgres() as server, RunningLine(folder / "postgresql", is_quick=False, postgres=server) as line:
        on_postgresql = _timings(line)
    for name, one, other in zip(REQUESTS, on_sqlite, on_postgresql, strict=True):
        yield f"{name}, among {RESULTS:,}: SQLite; PostgreSQL", f"{one:.1f} ms; {other:.1f} ms"
    yield "SQLite's file, for each result", f"{size / RESULTS / 1000:.1f} KB"
    yield backlog


def _timings(line: RunningLine) -> list[float]:
    def request(path: str) -> None:
        assert line.http(path, "POST" if "claim" in path else "GET").status == 200

    numbers: Counter[tuple[str, int]] = Counter()
    for start in range(0, RESULTS, BATCH):
        tables = _rows(range(start, start + BATCH), numbers)
        with line.stores.database.write() as db:
            for table, rows in tables.items():
                db.dump.load(table, rows)
    if line.postgres:
        with line.stores.database.read() as db:
            db.connection.exec_driver_sql("VACUUM ANALYZE")  # as autovacuum would have done on the way
    return [statistics.median(wall_ms(partial(request, path)) for _ in range(21)) for path in REQUESTS.values()]


def _rows(places: range, numbers: Counter[tuple[str, int]]) -> dict[str, list[dict[str, Any]]]:
    """Rows to insert directly.

    Every fifth result is a reject; half of those wait for a person, and half have a review.
    """
    tables: dict[str, list[Any]] = defaultdict(list)
    for place in places:
        result = _result(place)
        position, group = int(result.finished_at.timestamp() * 1e9), (result.decision, hour_of(result.finished_at))
        numbers[group] += 1
        tables["results"].append(
            {"position": position, "file_name": f"{place}.tif", "hour": group[1], "number_in_hour": numbers[group]}
            | result.model_dump(include={"id", "decision", "finished_at", "version"})
            | {"is_due": False, "record": result.model_dump_json()}
        )
        tables["result_signers"].append({"signer": result.signer, "position": position})
        tables["result_texts"].append({"position": position, "text": searched_text(result)})
        if place % 10 == 0:
            tables["cases"].append({"id": result.id, "signer": result.signer, "rank": place})
        if place % 10 == 5:
            tables["reviews"].append(_review(result))
        if place < RESULTS // RESULTS_A_SIGNER:
            tables["signers"].append(vars(Signer(str(place), revision="0", template="0")) | {"folded": str(place)})
    return tables


def _result(place: int) -> ScanResult:
    left, signer = 1 - place / RESULTS, str(place % (RESULTS // RESULTS_A_SIGNER))
    days_ago = 0.9 * left + OLD_DAYS * max(left - 1 + OLD_SHARE, 0) / OLD_SHARE
    return ScanResult(
        id=f"{place:020x}-{place:020x}",
        key=f"{signer}/{place}.tif",
        version=f"{place:036}",
        etag=f"{place:032}",
        signer=signer,
        decision=Decision.ACCEPT if place % 5 else Decision.REJECT,
        reason="The signature differs from the references more than this signer does.",
        finished_at=BEGAN - timedelta(days_ago),
    )


def _review(result: ScanResult) -> dict[str, Any]:
    review = Review(
        id=result.id,
        kind=Kind.DOCUMENT,
        key=result.key,
        signer=result.signer,
        machine_decision=result.decision,
        machine_score=None,
        decision="reject",
        reviewer="benchmark",
        decided_at=result.finished_at,
    )
    return row_of(review)


def _backlog(line: RunningLine) -> Row:
    """Fills the backlog with events only, while the worker is stopped. The backlog holds no images anyway."""
    with line.frozen("verify"):
        before = line.redis.info("memory")["used_memory"]
        for start in range(0, BURST, 1000):
            line.send_events(
                [(f"{n:012}/2027-01-02/cheque-{n:09}.tif", f"{n:036}") for n in range(start, start + 1000)],
                userMetadata={"content-type": "image/tiff"},
            )
        grown = line.redis.info("memory")["used_memory"] - before
    return f"Redis memory for a backlog of {BURST:,} scans", f"{grown / 1e6:.0f} MB"
