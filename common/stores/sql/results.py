"""Exactly one result for each scan, in the order in which they finished."""

import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Select,
    bindparam,
    cast,
    delete,
    exists,
    func,
    insert,
    select,
    union,
    update,
)

from paraph.common.records.keys import file_name_in
from paraph.common.records.listings import PAGE, Person, Selection
from paraph.common.records.scans import REPLACEABLE, ScanJob, ScanResult
from paraph.common.records.searching import searched_text
from paraph.common.stores.sql.queries import Queries, has_words
from paraph.common.stores.sql.schema import (
    awaited_accounts,
    cases,
    result_signers,
    result_texts,
    results,
    reviews,
    state,
)
from paraph.common.stores.sql.state import Fact
from paraph.micr import Account
from paraph.results import Decision

CLOCK_SKEW = timedelta(minutes=1)  # between workers, as far as a filter by day allows for it
FEW_CASES = 20_000

BY_ID = select(results.c.record).where(results.c.id == bindparam("id"))
HIGHEST = select(
    select(func.max(results.c.position)).scalar_subquery(),
    select(cast(state.c.value, BigInteger)).where(state.c.name == Fact.RETIRED_POSITION).scalar_subquery(),
    select(func.max(results.c.number_in_hour))
    .where(results.c.decision == bindparam("decision"), results.c.hour == bindparam("hour"))
    .scalar_subquery(),
)
AWAITED = awaited_accounts.c
INSERT_RESULT, INSERT_SIGNER, INSERT_TEXT = insert(results), insert(result_signers), insert(result_texts)


class Placed(NamedTuple):
    position: int
    result: ScanResult


def hour_of(moment: datetime) -> int:
    return int(moment.timestamp() // 3600)


class Results(Queries):
    def get(self, result_id: str) -> ScanResult | None:
        record = self._run(BY_ID, {"id": result_id}).scalar()
        return ScanResult.model_validate_json(record) if record else None

    def of_document(self, id_start: str, selection: Selection) -> list[ScanResult]:
        """For a result's id, or for a document's id from the logs."""
        query = self._selected(selection)[0].where(_id_begins(id_start))
        return [result for _, result in sorted(self._placed(query), key=lambda placed: placed.position)]

    def page(self, selection: Selection, after: int = 0, count: int = PAGE) -> list[Placed]:
        query, position = self._selected(selection)
        return self._placed(query.where(position > after).order_by(position).limit(count))

    def newest(self, selection: Selection, before: int, count: int) -> list[Placed]:
        query, position = self._selected(selection)
        return self._placed(query.where(position < before).order_by(position.desc()).limit(count))

    def position_of(self, result_id: str) -> int | None:
        return self._run(select(results.c.position).where(results.c.id == result_id)).scalar()

    def is_taken(self, position: int) -> bool:
        return self._run(select(results.c.id).where(results.c.position == position)).first() is not None

    def add(self, result: ScanResult, position: int | None = None) -> int:
        """Gives its position. That never goes back, whatever the clock does, and follows the clock so that it is also
        ahead of every follower's cursor after an older backup has been restored."""
        group = {"decision": result.decision, "hour": hour_of(result.finished_at)}
        last, retired, number = self._run(HIGHEST, group).one()
        position = position or max((last or 0) + 1, (retired or 0) + 1, time.time_ns())
        row = {
            "position": position,
            "id": result.id,
            "file_name": file_name_in(result.key),
            "finished_at": result.finished_at,
            "number_in_hour": (number or 0) + 1,
            "version": result.version,
            "is_due": False,
            "batch": result.batch,
            "record": result.model_dump_json(),
        }
        self._run(INSERT_RESULT, row | group)
        self._run(INSERT_TEXT, {"position": position, "text": searched_text(result)})
        if result.names:
            self._run(INSERT_SIGNER, [{"signer": name, "position": position} for name in result.names])
        if result.decision is Decision.UNKNOWN_SIGNER:
            self._add(awaited_accounts, *({"position": position, **one._asdict()} for one in result.accounts))
        return position

    def remove(self, replaceable: ScanResult) -> None:
        assert not replaceable.is_final
        self.retire_positions(self._run(select(func.max(results.c.position))).scalar_one())
        removal = delete(results).where(results.c.id == replaceable.id).returning(results.c.position)
        position, link = self._run(removal).scalar_one(), result_signers.c
        self._run(delete(result_signers).where(link.signer.in_(replaceable.names), link.position == position))
        self._run(delete(result_texts).where(result_texts.c.position == position))
        self._run(delete(awaited_accounts).where(AWAITED.position == position))

    def retire_positions(self, up_to: int) -> None:
        _, retired, _ = self._run(HIGHEST, {"decision": "", "hour": 0}).one()
        self._put(state, {"name": Fact.RETIRED_POSITION, "value": str(max(up_to, retired or 0))})

    def confirm(self, result_id: str, version: str | None) -> None:
        """A further run, on this version of the scan, has left the result as it was."""
        self._run(update(results).where(results.c.id == result_id).values(version=version, is_due=False))

    def move(self, document: str, old_version: str | None, new_version: str | None) -> None:
        self._run(
            update(results).where(_id_begins(document), results.c.version == old_version).values(version=new_version)
        )

    def job_of(self, result_id: str) -> ScanJob:
        """What would make the result again."""
        return self._jobs(select(results.c.version, results.c.record).where(results.c.id == result_id))[0]

    def make_due(self, decision: Decision, signer: str | None = None) -> list[ScanJob]:
        """Notes that these are to be run again, so that it happens even if Redis forgets."""
        query, _ = self._selected(Selection(signer, decision))
        named = query.with_only_columns(results.c.position).correlate(None)
        if signer and decision is Decision.UNKNOWN_SIGNER:  # the signer may be an account, spelled another way
            return self._make_due(union(named, _awaiting(AWAITED.number == Account.named(signer).number)))
        return self._make_due(named)

    def wake_accounts(self, accounts: Sequence[Account]) -> list[ScanJob]:
        """Makes those due that may be drawn on one of these, and found no signer."""
        return self._make_due(_awaiting(AWAITED.number.in_([account.number for account in accounts])))

    def wake_routing(self, routing: str) -> list[ScanJob]:
        return self._make_due(_awaiting(AWAITED.routing == routing))

    def due(self, after: int, count: int) -> tuple[list[ScanJob], int]:
        """Also gives the position at which to go on."""
        query = select(results.c.position, results.c.version, results.c.record).order_by(results.c.position)
        rows = self._run(query.where(results.c.is_due, results.c.position > after).limit(count)).all()
        return [_job(row) for row in rows], rows[-1].position if rows else after

    def _selected(self, selection: Selection) -> tuple[Select[Any, Any], ColumnElement[int]]:
        """The query, and the column of positions that its best index has."""
        query, position = select(results.c.position, results.c.record), results.c.position
        if selection.signer is not None:
            position = result_signers.c.position
            query = query.join(result_signers, position == results.c.position)
            query = query.where(result_signers.c.signer == selection.signer)
        if selection.file_name is not None:
            query = query.where(results.c.file_name == selection.file_name)
        if selection.batch is not None:
            query = query.where(results.c.batch == selection.batch)
        is_named = any((selection.signer, selection.file_name, selection.batch))
        leads_with_text = bool(selection.text) and not is_named and selection.decision in (None, Decision.ACCEPT)
        if selection.text:
            position = result_texts.c.position if leads_with_text else position
            query = query.join(result_texts, result_texts.c.position == results.c.position)
            query = query.where(has_words(result_texts.c.text, selection.text))
        if selection.person is not None:
            query = query.where(self._is_with(selection.person, selection.decision, position))
        if selection.decision is not None:
            # The empty text keeps the planner from this index where a name narrows the search far more.
            decision = results.c.decision + "" if is_named or leads_with_text else results.c.decision
            query = query.where(decision == selection.decision)
        if selection.period:
            query = query.where(*self._within(*selection.period, position))
        return query, position

    def _is_with(self, person: Person, decision: Decision | None, position: ColumnElement[int]) -> ColumnElement[bool]:
        if person is Person.NONE:
            return ~exists().where(reviews.c.id == results.c.id)
        theirs = [reviews.c.is_latest, reviews.c.decision == person]
        if decision is not None:  # a review outlives the replacement of the result on which it was made
            theirs.append(reviews.c.machine_decision.in_({decision, *REPLACEABLE}))
        ids = select(cases.c.id) if person is Person.WAITING else select(reviews.c.id).where(*theirs)
        if self._run(ids.offset(FEW_CASES).limit(1)).first() is None:
            found = results.alias()
            return position.in_(select(found.c.position).where(found.c.id.in_(ids)))
        # There are so many that a page of them is soon met among the results.
        if person is Person.WAITING:
            return exists().where(cases.c.id == results.c.id)
        latest = select(reviews.c.decision).where(reviews.c.id == results.c.id).order_by(reviews.c.revision.desc())
        return latest.limit(1).scalar_subquery() == person

    def _within(self, start: datetime, end: datetime, position: ColumnElement[int]) -> Sequence[ColumnElement[bool]]:
        """Positions grow with time, so a period is a range of them, which every index can serve in order."""
        finished_at, some = results.c.finished_at, select(results.c.position).limit(1)
        first = self._run(some.where(finished_at >= start - CLOCK_SKEW).order_by(finished_at)).scalar()
        last = self._run(some.where(finished_at < end + CLOCK_SKEW).order_by(finished_at.desc())).scalar()
        is_then = (results.c.hour + 0).between(hour_of(start), hour_of(end) - 1)
        return [position.between(first or 0, last if first and last else 0), is_then]

    def _make_due(self, positions: Any) -> list[ScanJob]:
        due = update(results).where(results.c.position.in_(positions)).values(is_due=True)
        return self._jobs(due.returning(results.c.version, results.c.record))

    def _placed(self, query: Select[Any, Any]) -> list[Placed]:
        return [Placed(position, ScanResult.model_validate_json(record)) for position, record in self._run(query)]

    def _jobs(self, statement: Any) -> list[ScanJob]:
        return [_job(row) for row in self._run(statement)]


def _job(row: Any) -> ScanJob:
    result = ScanResult.model_validate_json(row.record)
    return ScanJob(**vars(result) | {"version": row.version}, result_id=result.id)


def _awaiting(condition: ColumnElement[bool]) -> Select[Any]:
    return select(AWAITED.position).where(condition)


def _id_begins(start: str) -> ColumnElement[bool]:
    return (results.c.id >= start) & (results.c.id < f"{start}~")
