"""The role `worker`: a Celery worker for one queue or both."""

import threading
from collections.abc import Sequence
from typing import Any

from celery import signals

import tasks.enroll
import tasks.verify  # noqa: F401  (importing registers the tasks)
from common.line import the_line
from common.logs import log_as_json
from paraph.calibration.scorer import shipped_scorer
from paraph.calibration.thresholds import load_rules
from tasks.app import connect
from workers.liveness import beat, repeat


def run_worker(queues: Sequence[str], processes: int) -> None:
    line = the_line()
    # A wrong file of thresholds or models must stop the worker now, and not fail every scan.
    load_rules()
    shipped_scorer(line.settings.method)
    signals.setup_logging.connect(lambda **_: log_as_json("worker"), weak=False)

    def start_beating(**_: Any) -> None:
        repeat(lambda: beat(line, *queues), line.heartbeats.INTERVAL, threading.Event())

    signals.worker_ready.connect(start_beating, weak=False)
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
