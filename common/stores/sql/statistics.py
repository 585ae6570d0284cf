"""Counts for the overview and the status."""

from datetime import date
from typing import Any

from sqlalchemy import bindparam, func, select

from paraph.common.records.cases import PENDING
from paraph.common.records.scans import REPLACEABLE
from paraph.common.stores.sql.queries import Queries
from paraph.common.stores.sql.schema import backlog_readings, results, reviews
from paraph.results import Decision


def _count_in_hour(decision: Decision) -> Any:
    # A final result is never removed, so the highest serial number in an hour is their count, with no need to scan
    # rows.
    count = func.count() if decision in REPLACEABLE else func.max(results.c.number_in_hour)
    return select(count).where(results.c.decision == decision, results.c.hour == bindparam("hour")).scalar_subquery()


def _settled_since(day: date) -> tuple[Any, ...]:
    return reviews.c.is_latest, reviews.c.day >= day.isoformat(), reviews.c.decision != PENDING


IN_HOUR = select(*map(_count_in_hour, Decision))


class Statistics(Queries):
    def count(self, decision: Decision) -> int:
        return self._run(select(func.count()).where(results.c.decision == decision)).scalar_one()

    def decisions_in(self, hour: int) -> dict[str, int]:
        counts = self._run(IN_HOUR, {"hour": hour}).one()
        return {decision: count or 0 for decision, count in zip(Decision, counts, strict=True)}

    def agreement(self, since: date) -> dict[tuple[str, str, str], int]:
        """Each case's latest review, counted by day, the machine's decision and the person's."""
        group = (reviews.c.day, reviews.c.machine_decision, reviews.c.decision)
        query = select(*group, func.count()).where(*_settled_since(since))
        return {(day, machine, person): count for day, machine, person, count in self._run(query.group_by(*group))}

    def audits(self, since: date) -> tuple[int, int]:
        """How many audit draws people have decided, and how many of those they rejected."""
        counts = select(func.count(), func.count().filter(reviews.c.decision == "reject"))
        decided, overruled = self._run(counts.where(reviews.c.is_audit, *_settled_since(since))).one()
        return decided, overruled

    def note_backlogs(self, hour: int, scans: int, cases: int) -> None:
        self._put(backlog_readings, {"hour": hour, "scans": scans, "cases": cases})

    def backlogs(self, since_hour: int) -> dict[int, tuple[int, int]]:
        """The scans and the cases that waited at each hour's last reading."""
        rows = self._run(select(backlog_readings).where(backlog_readings.c.hour >= since_hour))
        return {hour: (scans, cases) for hour, scans, cases in rows}
