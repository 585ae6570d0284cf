"""The whole line's metrics, for Prometheus. Every gateway gives the same figures."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import accumulate

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, Metric, generate_latest
from prometheus_client.metrics_core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from paraph.common.records.scans import now
from paraph.common.stores.line import the_line
from paraph.common.stores.redis.metrics import BOUNDS, DECISIONS, SCORES, STEP_FAILURES, STEP_SECONDS
from paraph.common.workflows.status import status_of
from paraph.results import Decision
from paraph.tasks.dispatch import CHAINS
from paraph.workers.gateway.access import requires

router = APIRouter(dependencies=[requires("metrics_token")], include_in_schema=False)

AUDIT_DAYS = 7


@router.get("/metrics")
def metrics() -> Response:
    return Response(generate_latest(_LineCollector()), media_type=CONTENT_TYPE_LATEST)


class _LineCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        the_line().check_stores()
        status = status_of(the_line())
        queues = status.backlogs.items()
        yield _gauge("backlog", "Unfinished jobs.", "queue", {name: queue.unfinished for name, queue in queues})
        ages = {name: queue.oldest_seconds for name, queue in queues}
        yield _gauge("backlog_oldest_seconds", "Age of the oldest unfinished job.", "queue", ages)
        yield _gauge("processes", "Processes that gave a sign of life lately.", "role", dict(status.roles))
        yield GaugeMetricFamily(
            "paraph_failed_scans", "Scans that wait for a retry.", status.decisions[Decision.FAILED]
        )
        yield GaugeMetricFamily("paraph_webhook_failing", "1 while deliveries fail.", status.webhook_fault is not None)
        yield from _audits()
        steps = [step for chain in CHAINS.values() for step in chain]
        yield _counter(DECISIONS, "Results recorded.", "decision", list(Decision))
        yield _counter(STEP_FAILURES, "Steps that raised an error.", "step", steps)
        yield _histogram(STEP_SECONDS, "Time in each step.", "step")
        yield _histogram(SCORES, "Scores, as log10 likelihood ratios.", "method")


def _audits() -> Iterator[Metric]:
    """From the database, so that they outlast Redis and follow corrections."""
    with the_line().database.read() as db:
        decided, overruled = db.statistics.audits(since=now().date() - timedelta(AUDIT_DAYS - 1))
    yield GaugeMetricFamily("paraph_audits_decided", f"Audit draws decided in {AUDIT_DAYS} days.", decided)
    yield GaugeMetricFamily("paraph_audits_overruled", "Of those, the ones that a person rejected.", overruled)
    yield GaugeMetricFamily("paraph_audit_overrule_ratio", "Their share.", overruled / max(decided, 1))


def _gauge(name: str, meaning: str, label: str, values: dict[str, float]) -> Metric:
    family = GaugeMetricFamily(f"paraph_{name}", meaning, labels=[label])
    for labelled, value in values.items():
        family.add_metric([labelled], value)
    return family


def _counter(name: str, meaning: str, label: str, known: list[str]) -> Metric:
    """Every known label starts at 0, or Prometheus would miss its first increase."""
    family, totals = CounterMetricFamily(f"paraph_{name}", meaning, labels=[label]), the_line().metrics.totals(name)
    for labelled in known:
        family.add_metric([labelled], totals.get(labelled, 0))
    return family


def _histogram(name: str, meaning: str, label: str) -> Metric:
    family, totals = HistogramMetricFamily(f"paraph_{name}", meaning, labels=[label]), the_line().metrics.totals(name)
    for labelled in sorted({field.split()[0] for field in totals}):
        counts = accumulate(totals.get(f"{labelled} {bound}", 0) for bound in BOUNDS[name])
        buckets = list(zip(map(floatToGoString, BOUNDS[name]), counts, strict=True))
        family.add_metric([labelled], buckets, totals[f"{labelled} sum"])
    return family
