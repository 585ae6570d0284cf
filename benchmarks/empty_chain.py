"""The baseline for the line's overhead: a Celery chain of four tasks that only pass on 20 KB."""

import os
import subprocess
import sys
import time

import psutil
from celery import Celery, chain
from redis import Redis

from tests.commands import eventually

CHAINS, PAYLOAD = 1000, bytes(20_000)

app = Celery("empty", broker=os.environ.get("EMPTY_CHAIN_BROKER"))
app.conf.update(task_serializer="msgpack", accept_content=["msgpack", "json"], worker_send_task_events=True)


@app.task(name="pass_on", ignore_result=True)  # type: ignore[untyped-decorator]
def pass_on(payload: bytes) -> bytes:
    return payload


def cpu_ms_of_a_chain(redis_url: str, redis: psutil.Process) -> float:
    """The CPU time of the sender, the worker and Redis together."""
    app.conf.broker_url = url = f"{redis_url.rpartition('/')[0]}/1"
    command = [sys.executable, *f"-m celery -q -A {__name__} worker -c1 --without-gossip --without-mingle".split()]
    environment = os.environ | {"EMPTY_CHAIN_BROKER": url}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as worker:
        _run(1, url)
        processes = [redis, psutil.Process(worker.pid), *psutil.Process(worker.pid).children()]
        before = sum(sum(process.cpu_times()[:2]) for process in processes)
        sending = _run(CHAINS, url)
        spent = sum(sum(process.cpu_times()[:2]) for process in processes) - before + sending
        worker.terminate()
    return 1000 * spent / CHAINS


def _run(count: int, url: str) -> float:
    began = time.process_time()
    for _ in range(count):
        chain(*(pass_on.s() for _ in range(4))).apply_async((PAYLOAD,))
    sending, redis = time.process_time() - began, Redis.from_url(url)
    eventually(lambda: not redis.exists("celery", "unacked"), seconds=600, pause=0.5)
    return sending
