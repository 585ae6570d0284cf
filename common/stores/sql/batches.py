"""Which items each batch has, from their arrival on. Their results and reviews are looked up, and not copied."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import and_, bindparam, delete, func, select, tuple_, update

from paraph.amounts import from_cents, in_cents
from paraph.common.records.batches import Tally
from paraph.common.records.listings import PAGE
from paraph.common.records.scans import ScanResult, Upload, now
from paraph.common.stores.sql.queries import Queries
from paraph.common.stores.sql.schema import batch_deliveries, batch_items, batches, results, reviews

ITEM = batch_items.c
WITH_RESULTS = batch_items.outerjoin(results, results.c.id == ITEM.id)
WITH_REVIEWS = WITH_RESULTS.outerjoin(reviews, and_(reviews.c.id == ITEM.id, reviews.c.is_latest))
THIS_ITEM = ITEM.id == bindparam("this")
REMOVE, CLEAR = delete(batch_items).where(THIS_ITEM), update(batch_items).where(THIS_ITEM).values(record=None)
TOUCH = update(batches).where(batches.c.name == bindparam("this")).values(changed_at=bindparam("at"))


class Opened(NamedTuple):
    name: str
    opened_at: datetime
    changed_at: datetime
    letter: str | None


class Group(NamedTuple):
    """The items of a batch that are in one state."""

    machine: str | None
    person: str | None
    is_lacking: bool  # from its cash letter
    is_unsent: bool
    is_due: bool  # to be run again
    tally: Tally


class Batches(Queries):
    def get(self, name: str) -> Opened | None:
        row = self._run(select(batches).where(batches.c.name == name)).first()
        return Opened(*row) if row else None

    def newest(self, start: int, count: int) -> list[str]:
        query = select(batches.c.name).order_by(batches.c.opened_at.desc(), batches.c.name)
        return list(self._run(query.offset(start).limit(count)).scalars())

    def of_letter(self, letter: str) -> str | None:
        return self._run(select(batches.c.name).where(batches.c.letter == letter)).scalar()

    def open(self, name: str, letter: str | None = None) -> None:
        """Or, if it is open, notes that something has come."""
        if not self._run(TOUCH, {"this": name, "at": now()}).rowcount:
            self._add(batches, Opened(name, now(), now(), letter)._asdict())

    def declare(self, name: str, delivery: str, files: int, replaces: bool = True) -> None:
        self._write(batch_deliveries, [{"batch": name, "name": delivery, "files": files}], replaces)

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

    def has_loose_scans(self, name: str) -> bool:
        return self._run(select(ITEM.id).where(ITEM.batch == name, ITEM.item == 0).limit(1)).first() is not None

    def groups(self, name: str) -> list[Group]:
        state = (results.c.decision, reviews.c.decision, ITEM.lacking, ITEM.unsent_from, results.c.is_due)
        query = select(*state, func.count(), func.count(ITEM.cents), func.sum(ITEM.cents)).select_from(WITH_REVIEWS)
        groups = []
        for row in self._run(query.where(ITEM.batch == name).group_by(*state)):
            machine, person, lacking, unsent_from, is_due, rows, with_amount, cents = row
            each = lacking or 1
            tally = Tally(count=each * rows, amount=from_cents(cents or 0), without_amount=each * (rows - with_amount))
            groups.append(Group(machine, person, bool(lacking), unsent_from is not None, bool(is_due), tally))
        return groups

    def problems(self, name: str, count: int) -> list[str]:
        query = select(ITEM.problem).where(ITEM.batch == name, ITEM.problem.is_not(None)).group_by(ITEM.problem)
        return list(self._run(query.order_by(func.min(ITEM.received_at), func.min(ITEM.item)).limit(count)).scalars())

    def pages(self, name: str) -> Iterator[list[Upload]]:
        """In the order of arrival. An item that has a result comes as that."""
        order = (ITEM.received_at, ITEM.item, ITEM.id)
        columns = select(*order, ITEM.unsent_from, ITEM.record, results.c.record.label("result"))
        query = first = columns.select_from(WITH_RESULTS).where(ITEM.batch == name).order_by(*order).limit(PAGE)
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
        "problem": upload.part and (upload.part.fault or upload.part.imbalance),
        "unsent_from": None,
        "record": upload.model_dump_json(),
    }


def _item(row: Any) -> Upload:
    kind = ScanResult if row.result or row.unsent_from is not None else Upload
    return kind.model_validate_json(row.result or row.record)
