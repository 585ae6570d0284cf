"""Which items each batch has, from their arrival on. Their results and reviews are looked up, and not copied."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import and_, bindparam, case, delete, func, select, tuple_, update

from paraph.amounts import from_cents, in_cents
from paraph.common.records.batches import State, Tally, Unfinished
from paraph.common.records.scans import ScanResult, Upload, now
from paraph.common.stores.sql.queries import Queries
from paraph.common.stores.sql.schema import batch_deliveries, batch_items, batches, results, reviews

ITEM = batch_items.c
WITH_REVIEWS = batch_items.outerjoin(results, results.c.id == ITEM.id).outerjoin(
    reviews, and_(reviews.c.id == ITEM.id, reviews.c.is_latest)
)
STATE = case(
    (ITEM.unsent_from.is_not(None), State.MISSING.value),
    (results.c.id.is_(None) | results.c.is_due, State.IN_PROGRESS.value),
    (ITEM.lacking > 0, State.MISSING.value),
    (func.coalesce(reviews.c.decision, results.c.decision) == "accept", State.PAY.value),
    (reviews.c.decision == "reject", State.RETURNED.value),
    else_=State.WAITING.value,
)
THIS_ITEM = ITEM.id == bindparam("this")
REMOVE, CLEAR = delete(batch_items).where(THIS_ITEM), update(batch_items).where(THIS_ITEM).values(record=None)
TOUCH = update(batches).where(batches.c.name == bindparam("this")).values(changed_at=bindparam("at"))


class Opened(NamedTuple):
    name: str
    opened_at: datetime
    changed_at: datetime
    letter: str | None


class Batches(Queries):
    def get(self, name: str) -> Opened | None:
        row = self._run(select(batches).where(batches.c.name == name)).first()
        return Opened(*row) if row else None

    def newest(self, start: int, count: int) -> list[str]:
        query = select(batches.c.name).order_by(batches.c.opened_at.desc(), batches.c.name)
        return list(self._run(query.offset(start).limit(count)).scalars())

    def of_letter(self, letter: str) -> str | None:
        return self._run(select(batches.c.name).where(batches.c.letter == letter)).scalar()

    def letters_ending(self, end: str, count: int) -> list[Opened]:
        is_so = batches.c.letter.is_not(None) & batches.c.name.endswith(end, autoescape=True)
        return [Opened(*row) for row in self._run(select(batches).where(is_so).order_by("name").limit(count))]

    def open(self, name: str, letter: str | None = None) -> None:
        """Or, if it is open, notes that something has come."""
        if not self._run(TOUCH, {"this": name, "at": now()}).rowcount:
            self._add(batches, Opened(name, now(), now(), letter)._asdict())

    def declare(self, name: str, delivery: str, files: int, replaces: bool = True) -> None:
        self._write(batch_deliveries, [{"batch": name, "name": delivery, "files": files}], replaces)

    def forget_counts(self, name: str) -> None:
        self._run(update(batch_deliveries).where(batch_deliveries.c.batch == name).values(files=0))

    def put_unsent(self, name: str, delivery: str, unsent: Mapping[str, ScanResult]) -> None:
        self._run(delete(batch_items).where(ITEM.batch == name, ITEM.unsent_from == delivery))
        rows = (_row(item, one) | {"unsent_from": delivery, "problem": one.reason} for item, one in unsent.items())
        self._add(batch_items, *rows)

    def expect(self, uploads: Mapping[str, Upload]) -> None:
        """By their ids."""
        self._add(batch_items, *(_row(*pair) for pair in uploads.items()))

    def finish(self, job: str, result: ScanResult) -> None:
        """A cash letter's cheques are known by their results' ids from the start, and other scans by their jobs'."""
        if result.item:
            self._run(CLEAR, {"this": result.id})
        else:
            self.forget(job)
            self._add(batch_items, _row(result.id, result) | {"record": None})

    def forget(self, item: str) -> None:
        self._run(REMOVE, {"this": item})

    def move(self, old_job: str, new_job: str) -> None:
        self._run(update(batch_items).where(ITEM.id == old_job).values(id=new_job))

    def files(self, name: str) -> tuple[int | None, int]:
        """How many were declared, and how many have arrived."""
        declared = select(func.sum(batch_deliveries.c.files)).where(batch_deliveries.c.batch == name)
        arrived = select(func.count()).where(ITEM.batch == name, ITEM.item <= 1, ITEM.unsent_from.is_(None))
        return self._run(declared).scalar(), self._run(arrived).scalar_one()

    def tallies(self, name: str) -> dict[State, Tally]:
        count = case((ITEM.lacking > 0, ITEM.lacking), else_=1)
        items = select(STATE.label("state"), count.label("many"), ITEM.cents).select_from(WITH_REVIEWS)
        state, many, cents = items.where(ITEM.batch == name).subquery().c
        sums = map(func.sum, (many, func.coalesce(cents, 0), case((cents.is_(None), many), else_=0)))
        return dict.fromkeys(State, Tally()) | {
            State(found): Tally(count=count, amount=from_cents(total), without_amount=unknown)
            for found, count, total, unknown in self._run(select(state, *sums).group_by(state))
        }

    def problems(self, name: str, count: int) -> list[str]:
        query = select(ITEM.problem).where(ITEM.batch == name, ITEM.problem.is_not(None)).group_by(ITEM.problem)
        return list(self._run(query.order_by(func.min(ITEM.received_at), func.min(ITEM.item)).limit(count)).scalars())

    def pages(self, name: str, state: State | None, start: int, count: int) -> Iterator[list[ScanResult | Unfinished]]:
        """In the order of arrival."""
        order = (ITEM.received_at, ITEM.item, ITEM.id)
        columns = select(*order, ITEM.unsent_from, ITEM.record, results.c.record.label("result"))
        first = columns.select_from(WITH_REVIEWS).where(ITEM.batch == name).order_by(*order).limit(count)
        first = first.where(STATE.in_([state])) if state else first
        query = first.offset(start)
        while rows := self._run(query).all():
            yield [_item(row) for row in rows]
            query = first.where(tuple_(*order) > tuple(rows[-1][:3]))


def _row(item: str, upload: Upload) -> dict[str, Any]:
    return {
        "id": item,
        "batch": upload.batch,
        "received_at": upload.received_at,
        "item": upload.item or 0,
        "lacking": upload.part.missing if upload.part else 0,
        "cents": upload.amount and in_cents(upload.amount),
        "problem": upload.part and (upload.part.fault or upload.part.imbalance or upload.part.remark),
        "unsent_from": None,
        "record": upload.model_dump_json(),
    }


def _item(row: Any) -> ScanResult | Unfinished:
    kind = ScanResult if row.result or row.unsent_from is not None else Unfinished
    return kind.model_validate_json(row.result or row.record)
