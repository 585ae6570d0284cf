"""The role `worker`: a Celery worker for one queue or both."""

from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

from celery import signals

from paraph.calibration.thresholds import check_rules
from paraph.common.logs import log_as_json
from paraph.common.stores.errors import OUTAGES
from paraph.common.stores.line import ENROLL, the_line
from paraph.common.workflows.enrolling.relearning import installed_model
from paraph.profiles import profiles
from paraph.tasks.app import connect
from paraph.workers.liveness import beat


def run_worker(queues: Sequence[str], processes: int) -> None:
    line = the_line()
    for queue in queues:
        import_module(f"paraph.tasks.{queue}")  # registers its tasks; a worker for one queue loads fewer libraries
    # A wrong file of thresholds or models must stop the worker now, and not fail every scan.
    check_rules(line.settings.method)
    profiles()
    installed_model()
    signals.setup_logging.connect(lambda **_: log_as_json("worker"), weak=False)

    def on_heartbeat(**_: Any) -> None:
        # Celery's event loop sends this signal, so the heartbeat stops if that loop hangs.
        with suppress(*OUTAGES):
            beat(line, *queues)
            if ENROLL in queues:
                line.heartbeats.announce_model(installed_model())

    def hand_in_metrics(**_: Any) -> None:
        with suppress(*OUTAGES):
            the_line().metrics.flush()

    signals.heartbeat_sent.connect(on_heartbeat, weak=False)
    signals.worker_process_shutdown.connect(hand_in_metrics, weak=False)
    connect(line.settings).worker_main(
        [
            "--quiet",
            "worker",
            f"--queues={','.join(queues)}",
            f"--concurrency={processes}",
            f"--hostname={'-'.join(queues)}@%h",
            "--without-gossip",
            "--without-mingle",
        ]
    )
