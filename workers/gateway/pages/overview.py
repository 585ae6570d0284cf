"""Volume, decisions, backlog, and how often people overrule the machine."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from fastapi import APIRouter, Request, Response

from common.line import the_line
from common.records import now
from common.volume import CASES_WAITING, SCANS_WAITING, last_day
from paraph.results import Decision
from workers.gateway.access import Reviewer
from workers.gateway.pages.rendering import render

router = APIRouter()

DAYS = 14
# What a person says who agrees with the machine. To `review` it gave no answer, so that cannot be overruled.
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
    hours = {f"{hour.start:%H}h": hour.counts for hour in last_day(line.redis)}
    days: dict[str, Counter[str]] = {f"{now() - timedelta(ago):%Y-%m-%d}": Counter() for ago in reversed(range(DAYS))}
    by_machine: dict[str, Counter[str]] = {}
    for (day, machine, person), count in sorted(line.desk.agreement().items()):
        if day in days and count:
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
        "scans waiting": f"{line.scans.summary().unfinished:,}",
        "cases waiting": f"{line.desk.backlog():,}",
        f"overruled in {DAYS} days": _share(
            (reviews := sum(days.values(), Counter[str]()))["overruled"], reviews["agreed"] + reviews["overruled"]
        ),
    }
    return render(request, "overview.html", charts=charts, figures=figures, by_machine=by_machine, days=DAYS)


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "none"
