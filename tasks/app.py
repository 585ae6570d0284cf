"""The Celery application."""

import os
import ssl
from urllib.parse import quote

from celery import Celery
from kombu.serialization import register

from paraph.common.settings import Settings
from paraph.common.stores.redis.connection import SentinelAddress, sentinel_address, uses_tls
from paraph.packing import pack, unpack

SERIALIZER = "paraph"
register(SERIALIZER, pack, unpack, content_type="application/x-paraph-msgpack", content_encoding="binary")  # type: ignore[no-untyped-call]

# With Redis a lower number means a higher priority, and each priority is a separate list.
PRIORITIES = (0, 3, 6, 9)
SEPARATOR = ":"

# Celery lets variables such as CELERY_BROKER_URL override any configuration. They belong to the user's own application.
for variable in [name for name in os.environ if name.startswith("CELERY_")]:
    del os.environ[variable]

app = Celery("paraph", set_as_current=False, fixups=[])  # the default fixup would load the user's Django project
app.conf.update(
    task_serializer=SERIALIZER,
    accept_content=[SERIALIZER, "json"],  # events and remote control speak JSON
    # Results go to the database, and the backlog's leases recover lost work. So Celery needs no result backend, and
    # acknowledges tasks early.
    task_ignore_result=True,
    task_acks_late=False,
    worker_prefetch_multiplier=1,
    worker_disable_prefetch=True,
    worker_send_task_events=True,
    worker_max_memory_per_child=400_000,  # KiB. A process that a huge document has left this large is replaced
    worker_proc_alive_timeout=120,
    worker_redirect_stdouts=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_channel_error_retry=True,  # reconnects when a demoted primary answers READONLY
    broker_transport_options={
        "ack_emulation": False,  # it would store a second copy of every message in Redis until it is acknowledged
        "priority_steps": list(PRIORITIES),
        "sep": SEPARATOR,
        "socket_timeout": 10,
        "socket_connect_timeout": 3,
        "socket_keepalive": True,
    },
)


def connect(settings: Settings) -> Celery:
    url = settings.redis_url.get_secret_value()
    app.conf.update(broker_url=url, task_time_limit=settings.step_limit_seconds)
    if address := sentinel_address(settings):
        _use_sentinel(address)
    if uses_tls(url):
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_ca_certs": settings.ca_file}
    return app


def _use_sentinel(address: SentinelAddress) -> None:
    login = ":".join(quote(part or "", safe="") for part in (address.username, address.password))
    app.conf.broker_url = ";".join(
        f"sentinel://{login}@{host}:{port}/{address.database}" for host, port in address.hosts
    )
    app.conf.broker_transport_options |= {
        "master_name": address.primary_name,
        "sentinel_kwargs": address.sentinel_options,
    }


def redis_list(queue: str, priority: int) -> str:
    return f"{queue}{SEPARATOR}{priority}" if priority else queue
