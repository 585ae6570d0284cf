"""Records which versions in the bucket `scans` are finished, so that the sweep skips them."""

from collections.abc import Sequence

from sqlalchemy import delete, func, select

from paraph.common.stores.sql.queries import Queries
from paraph.common.stores.sql.schema import finished_uploads

ID = finished_uploads.c.id


class Uploads(Queries):
    def finish(self, *jobs: str) -> None:
        self._add(finished_uploads, *({"id": job} for job in jobs))

    def reopen(self, job: str) -> None:
        self._run(delete(finished_uploads).where(finished_uploads.c.id == job))

    def unfinished_among(self, jobs: Sequence[str]) -> list[str]:
        finished = set(self._run(select(ID).where(ID.in_(jobs))).scalars())
        return [job for job in jobs if job not in finished]

    def count_cheques(self, letter: str) -> int:
        return self._run(select(func.count()).where(f"{letter}." < ID, f"{letter}/" > ID)).scalar_one()
