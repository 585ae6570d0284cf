"""The line goes on, with no process restarted, when another Redis server becomes the primary."""

import select
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest
import trustme
from redis import Redis, RedisError

from paraph.common.workflows.setup import set_up
from paraph.errors import ConfigurationError
from paraph.tasks.app import connect
from paraph.workers.stack.programs import find_program
from tests.commands import eventually
from tests.line.postgres import free_port
from tests.line.running import roles_on
from tests.line.stores import line_for, stores_alone
from tests.signatures import fresh, session_of

PASSWORD, WRITTEN_PASSWORD = "p@ss;word", "p%40ss%3Bword"
OTHER_STORES = dict.fromkeys(("s3_access_key", "s3_secret_key"), "unused") | {
    "database_url": "sqlite:///unused",
    "s3_endpoint": "http://127.0.0.1",
}


@pytest.fixture
def stores(tmp_path):
    with stores_alone(tmp_path) as line:
        set_up(line, is_minio=True, report=print)
        yield line


@pytest.fixture
def start_redis(tmp_path):
    """Gives a client, which also has the server's `port` and `process`."""

    def start(*settings, password=PASSWORD, options=()):
        port = free_port()
        common = [f"port {port}", "bind 127.0.0.1", f'requirepass "{password}"', f"dir {tmp_path}"]
        (config := tmp_path / f"{port}.conf").write_text("\n".join([*common, *settings]))
        command = [find_program("redis-server"), config, *options]
        process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
        stack.callback(process.kill)
        client = Redis("127.0.0.1", port, password=password, decode_responses=True)
        client.port, client.process = port, process
        eventually(lambda: answer_of(client.ping))
        return client

    with ExitStack() as stack:
        yield start


@pytest.fixture
def pair(start_redis):
    settings = [f'masterauth "{PASSWORD}"', 'save ""', "repl-diskless-sync-delay 0", "repl-diskless-load swapdb"]
    primary = start_redis(*settings)
    replica = start_redis(*settings, f"replicaof 127.0.0.1 {primary.port}")
    eventually(lambda: replica.info("replication")["master_link_status"] == "up")
    return primary, replica


def answer_of(request):
    with suppress(RedisError):
        return request()


class Forwarder(BaseRequestHandler):
    def handle(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target)) as upstream:
            other = {self.request: upstream, upstream: self.request}
            while content := (source := select.select(list(other), [], [])[0][0]).recv(2**16):
                other[source].sendall(content)


@contextmanager
def primary_endpoint(port):
    """Like a managed service's DNS name: new connections go to its `target`, and open ones stay where they are."""
    with ThreadingTCPServer(("127.0.0.1", 0), Forwarder) as server:
        server.target, server.daemon_threads = port, True
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server
        finally:
            server.shutdown()


def check_that_it_enrols_and_verifies(line, signer):
    line.put_specimen(f"{signer}/visit.json", session_of(1))
    line.put_scan(f"{signer}/scan", fresh(1))
    assert [result["decision"] for result in eventually(lambda: line.results(f"{signer}/"))] == ["accept"]
    assert line.http("/readyz").status == 200


def test_clients_leave_a_demoted_primary_and_ignore_the_users_celery_settings(stores, pair, start_redis):
    old, new = pair
    theirs = start_redis(password="theirs")
    their_url = f"redis://:theirs@127.0.0.1:{theirs.port}/0"
    users = dict.fromkeys(("CELERY_BROKER_URL", "CELERY_BROKER_WRITE_URL", "CELERY_RESULT_BACKEND"), their_url)
    users |= {"CELERY_CONFIG_MODULE": "their.config", "DJANGO_SETTINGS_MODULE": "their.settings"}
    with primary_endpoint(old.port) as endpoint:
        url = f"redis://:{WRITTEN_PASSWORD}@127.0.0.1:{endpoint.server_address[1]}/0"
        with roles_on(stores, PARAPH_REDIS_URL=url, **users) as line:
            check_that_it_enrols_and_verifies(line, "before")
            new.replicaof("no", "one")
            old.replicaof("127.0.0.1", new.port)
            assert line.http("/readyz", timeout=60).status == 503
            assert "read-only replica" in line.run("status").stdout
            endpoint.target = new.port
            check_that_it_enrols_and_verifies(line, "after")
    assert theirs.info("stats")["total_connections_received"] == 1  # this test's own


def test_sentinel_leads_every_role_to_the_new_primary(stores, pair, start_redis):
    old, new = pair
    watch = [
        f"monitor main 127.0.0.1 {old.port} 1",
        f'auth-pass main "{PASSWORD}"',
        "down-after-milliseconds main 2000",
    ]
    sentinel = start_redis(*(f"sentinel {words}" for words in watch), password="watchman", options=["--sentinel"])
    stopped = start_redis(options=["--sentinel"])
    stopped.process.kill()
    hosts = f"127.0.0.1:{stopped.port},127.0.0.1:{sentinel.port}"
    url = f"redis+sentinel://:{WRITTEN_PASSWORD}@{hosts}/main/2?sentinel_password=watchman"
    with roles_on(stores, PARAPH_REDIS_URL=url) as line:
        check_that_it_enrols_and_verifies(line, "before")
        old.process.kill()
        check_that_it_enrols_and_verifies(line, "after")
        eventually(lambda: line.flower("/api/workers?refresh=1").json())
    assert new.info("keyspace").keys() == {"db2"}


def test_sentinel_works_over_tls_and_its_errors_show_no_password(start_redis, tmp_path):
    authority, primary_port, sentinel_port = trustme.CA(), free_port(), free_port()
    authority.cert_pem.write_to_path(ca := tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(own := tmp_path / "own.pem")
    tls = [f"tls-cert-file {own}", f"tls-key-file {own}", f"tls-ca-cert-file {ca}", "tls-auth-clients no"]
    primary = start_redis(*tls, f"tls-port {primary_port}")
    watch = [f"sentinel monitor main 127.0.0.1 {primary_port} 1", f'sentinel auth-pass main "{PASSWORD}"']
    start_redis(*tls, f"tls-port {sentinel_port}", "tls-replication yes", *watch, options=["--sentinel"])
    url = f"rediss+sentinel://:{WRITTEN_PASSWORD}@127.0.0.1:{sentinel_port}/main?sentinel_password={WRITTEN_PASSWORD}"

    line = line_for({}, **OTHER_STORES, redis_url=url, ca_file=ca)
    line.heartbeats.check_writable()
    connect(line.settings).send_task("anything", queue="sent-by-celery")
    assert primary.llen("sent-by-celery") == 1
    with pytest.raises(RedisError, match="No master found") as raised:
        line_for({}, **OTHER_STORES, redis_url=url).redis.ping()  # which does not trust the certificate
    assert PASSWORD not in str(raised.value)


@pytest.mark.parametrize("url", ["localhost:6379", "redis+sentinel://:hush@one,two", "redis+sentinel://:hush@one:x/a"])
def test_a_wrong_url_is_explained_without_its_password(url):
    with pytest.raises(ConfigurationError, match=r"redis\+sentinel://") as raised:
        line_for({}, **OTHER_STORES, redis_url=url)
    assert "hush" not in str(raised.value)


def test_a_connection_that_breaks_during_the_first_send_is_replaced(start_redis):
    server = start_redis('save ""')
    script = "from paraph.tasks.dispatch import *; app.conf.broker_url = input(); start_chain(VERIFY, Lease(*'ab'), '')"
    server.client_pause(60_000, all=False)  # holds up the first write
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, text=True) as sender:
        print(f"redis://:{WRITTEN_PASSWORD}@127.0.0.1:{server.port}", file=sender.stdin, flush=True)
        eventually(lambda: server.info("clients")["blocked_clients"])
        server.client_kill_filter(_type="normal")
        server.client_unpause()
    assert (sender.returncode, server.llen("verify:9")) == (0, 1)
