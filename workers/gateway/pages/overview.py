"""Volume, decisions, backlog, and how often people overrule the machine."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from fastapi import APIRouter, Request, Response

from paraph.common.records.scans import now
from paraph.common.stores.line import the_line
from paraph.common.stores.sql.database import Transaction
from paraph.common.stores.sql.results import hour_of
from paraph.results import Decision
from paraph.workers.gateway.access import Reviewer
from paraph.workers.gateway.pages.rendering import render

router = APIRouter()

HOURS, DAYS = 24, 14
SCANS_WAITING, CASES_WAITING = "scans waiting", "cases waiting"
# For each of the machine's decisions, the person's decision that agrees with it. `review` is no answer, so a person can
# neither agree with it nor overrule it.
AGREEING = {"accept": "accept", "reject": "reject", "unsigned": "reject", "held": "reject", "stranger": "reject"}
OUTCOMES = ("agreed", "overruled", "settled")


@dataclass(frozen=True)
class Chart:
    """Stacked bars."""

    title: str
    series: Sequence[str]
    bars: Mapping[str, Mapping[str, int]]

    @property
    def tallest(self) -> int:
        return max(sum(bar.get(name, 0) for name in self.series) for bar in self.bars.values())


@router.get("/overview")
def overview(_: Reviewer, request: Request) -> Response:
    line = the_line()
    with line.database.read() as db:
        hours, cases, agreement = (
            _last_hours(db),
            db.cases.count(),
            db.statistics.agreement(now().date() - timedelta(DAYS)),
        )
    days: dict[str, Counter[str]] = {f"{now() - timedelta(ago):%Y-%m-%d}": Counter() for ago in reversed(range(DAYS))}
    by_machine: dict[str, Counter[str]] = {}
    for (day, machine, person), count in sorted(agreement.items()):
        # Retiring a reference answers no question that the machine asked, so it is not counted.
        if day in days and (machine in AGREEING or machine == Decision.REVIEW):
            days[day]["settled" if machine not in AGREEING else OUTCOMES[AGREEING[machine] != person]] += count
            by_machine.setdefault(machine, Counter())[person] += count
    charts = [
        Chart("Results each hour", list(Decision), hours),
        Chart("Backlog at the end of each hour", (SCANS_WAITING, CASES_WAITING), hours),
        Chart("Reviews each day", OUTCOMES, {day[5:]: counts for day, counts in days.items()}),
    ]
    decided = Counter({name: sum(hour.get(name, 0) for hour in hours.values()) for name in Decision})
    figures = {
        "results in 24 hours": f"{decided.total():,}",
        "accepted by the machine": _share(decided[Decision.ACCEPT], decided.total()),
        "scans waiting": f"{line.scan_jobs.summary().unfinished:,}",
        "cases waiting": f"{cases:,}",
        f"overruled in {DAYS} days": _share(
            (reviews := sum(days.values(), Counter[str]()))["overruled"], reviews["agreed"] + reviews["overruled"]
        ),
    }
    return render(request, "overview.html", charts=charts, figures=figures, by_machine=by_machine, days=DAYS)


def _last_hours(db: Transaction) -> dict[str, dict[str, int]]:
    """Results by decision, and the two backlogs as they last were."""
    first = hour_of(now()) - HOURS + 1
    backlogs = db.statistics.backlogs(since_hour=first)
    return {
        f"{hour % 24:02}h": db.statistics.decisions_in(hour)
        | dict(zip((SCANS_WAITING, CASES_WAITING), backlogs.get(hour, (0, 0)), strict=True))
        for hour in range(first, first + HOURS)
    }


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "none"
