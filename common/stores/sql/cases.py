"""The review desk's queue, and what people decided."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, delete, func, insert, or_, select, tuple_, update

from paraph.common.records.cases import Case, Desk, Kind, Review, ReviewedResult, Ruling
from paraph.common.records.listings import PAGE, Selection
from paraph.common.records.scans import ScanResult, now
from paraph.common.stores.sql.queries import Queries
from paraph.common.stores.sql.results import Results
from paraph.common.stores.sql.schema import cases, results, reviews
from paraph.common.stores.sql.signers import Samples
from paraph.errors import ConflictError

HOLD = timedelta(minutes=5)
URGENT_LEAD_SECONDS = 1e9  # an urgent case ranks as if it had come decades ago
IN_ORDER = select(cases.c.id).order_by(cases.c.rank, cases.c.id)


class Cases(Queries):
    def find(self, case_id: str) -> Case | None:
        """Any result or sample, whether it waits or not."""
        if result := Results(self._connection).get(case_id):
            return Case.of(result)
        sample = Samples(self._connection).get(case_id)
        return Case.of_sample(sample) if sample else None

    def open(self, case: Case) -> None:
        rank = case.since.timestamp() - URGENT_LEAD_SECONDS * bool(case.result and case.result.urgent)
        self._add(cases, {"id": case.id, "signer": case.signer, "rank": rank})

    def await_second(self, case: Case, first_reviewer: str) -> None:
        """The case is free again, and is offered to everyone else."""
        self.open(case)
        self._run(update(cases).where(cases.c.id == case.id).values(first_reviewer=first_reviewer, holder=None))

    def close(self, case_id: str) -> None:
        self._run(delete(cases).where(cases.c.id == case_id))

    def close_all_of(self, signer: str) -> None:
        self._run(delete(cases).where(cases.c.signer == signer))

    def is_open(self, case_id: str) -> bool:
        return self._run(select(cases.c.id).where(cases.c.id == case_id)).first() is not None

    def count(self) -> int:
        return self._run(select(func.count()).select_from(cases)).scalar_one()

    def waiting(self, start: int, count: int) -> list[Case]:
        return self._found(IN_ORDER.offset(start).limit(count))

    def claim(self, desk: Desk, passing: Sequence[str] = ()) -> Case | None:
        """The first case that no other desk holds."""
        is_for_them = and_(_is_free_for(desk), cases.c.first_reviewer.is_distinct_from(desk.reviewer))
        for case in self._found(IN_ORDER.where(cases.c.id.not_in(passing), is_for_them).limit(1)):
            self.hold(case.id, desk)
            return case
        return None

    def hold(self, case_id: str, desk: Desk) -> None:
        this = cases.c.id == case_id
        if holder := self._run(select(cases.c.holder).where(this, ~_is_free_for(desk))).scalar():
            where = "open on another page of yours" if holder == desk.reviewer else f"with {holder}"
            raise ConflictError(f"This case is {where}.")
        held = {"holder": desk.reviewer, "holders_session": desk.session, "holders_desk": desk.id}
        self._run(update(cases).where(this).values(**held, held_until=now() + HOLD))

    def release(self, desk: Desk, case_id: str | None = None) -> None:
        """Without a case, all that the desk holds."""
        theirs = update(cases).where(_is_held_by(desk)).values(holder=None)
        self._run(theirs.where(cases.c.id == case_id) if case_id else theirs)

    def release_session(self, desk: Desk) -> None:
        """All that is held by any page of the same login."""
        theirs = and_(cases.c.holder == desk.reviewer, cases.c.holders_session == desk.session)
        self._run(update(cases).where(theirs).values(holder=None))

    def _found(self, ids: Select[Any]) -> list[Case]:
        return [case for case_id in self._run(ids).scalars().all() if (case := self.find(case_id))]


class Reviews(Queries):
    def add(self, review: Review) -> None:
        """Appends a review. A case's reviews must be added in the order of their revisions."""
        self._run(update(reviews).where(reviews.c.id == review.id).values(is_latest=False))
        self._run(insert(reviews), row_of(review))

    def history(self, case_id: str) -> list[Review]:
        return self._read(select(reviews.c.record).where(reviews.c.id == case_id).order_by(reviews.c.revision))

    def made_by_request(self, case_id: str, ruling: Ruling) -> Review | None:
        """The review that this very request made when it first came."""
        request = (ruling.desk.reviewer, ruling.request_id, ruling.decision)
        made = (one for one in self.history(case_id) if (one.reviewer, one.request_id, one.decision) == request)
        return next(made, None) if ruling.request_id else None

    def beside(self, results: Sequence[ScanResult]) -> list[ReviewedResult]:
        query = select(reviews.c.record).where(reviews.c.id.in_([result.id for result in results]))
        latest = {review.id: review for review in self._read(query.order_by(reviews.c.id, reviews.c.revision))}
        return [ReviewedResult(**vars(result), review=latest.get(result.id)) for result in results]

    def page(self, selection: Selection, after: Review | None) -> list[Review]:
        """In the order in which they were made. Of the selection, the batch and the period apply."""
        order = (reviews.c.decided_at, reviews.c.id, reviews.c.revision)
        query = select(reviews.c.record).order_by(*order).limit(PAGE)
        if selection.batch is not None:
            query = query.join(results, results.c.id == reviews.c.id).where(results.c.batch == selection.batch)
        if period := selection.period:
            query = query.where(reviews.c.decided_at >= period[0], reviews.c.decided_at < period[1])
        return self._read(
            query.where(tuple_(*order) > (after.decided_at, after.id, after.revision)) if after else query
        )

    def _read(self, query: Select[Any]) -> list[Review]:
        return [Review.model_validate_json(record) for record in self._run(query).scalars()]


def row_of(latest: Review) -> dict[str, Any]:
    return latest.model_dump(include={"id", "revision", "decided_at", "machine_decision"}) | {
        "decision": latest.standing,
        "is_latest": True,
        "is_audit": latest.kind is Kind.AUDIT,
        "day": f"{latest.decided_at:%Y-%m-%d}",
        "record": latest.model_dump_json(),
    }


def _is_held_by(desk: Desk) -> ColumnElement[bool]:
    return and_(cases.c.holder == desk.reviewer, cases.c.holders_desk.is_not_distinct_from(desk.id))


def _is_free_for(desk: Desk) -> ColumnElement[bool]:
    return or_(cases.c.holder.is_(None), _is_held_by(desk), cases.c.held_until < now())
