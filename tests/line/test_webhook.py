import base64
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from standardwebhooks import Webhook

from paraph.common.workflows.webhook import signature, signing_key
from paraph.errors import ConfigurationError
from tests.commands import eventually
from tests.line.running import RunningLine

SECRET = "whsec_" + base64.b64encode(bytes(range(224, 256))).decode()


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body, status = self.rfile.read(int(self.headers["Content-Length"])), self.server.status
        if status == 200:
            self.server.taken.append((self.headers, body))
        self.send_response(status)
        self.end_headers()


@pytest.fixture
def receiver():
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.status, server.taken = 500, []
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_results_arrive_signed_and_in_order_once_the_receiver_is_back(tmp_path, receiver):
    url = f"http://127.0.0.1:{receiver.server_port}/results"
    with RunningLine(tmp_path, PARAPH_WEBHOOK_URL=url, PARAPH_WEBHOOK_SECRET=SECRET) as line:
        line.put_scan("first", b"")
        eventually(lambda: "The webhook fails (HTTP 500)" in line.run("status").stdout)
        receiver.status = 200
        eventually(lambda: receiver.taken)
        line.put_scan("second", b"")
        eventually(lambda: len(receiver.taken) == 2)
        delivered = [result for _, body in receiver.taken for result in json.loads(body)["results"]]
        assert delivered == [{field: result[field] for field in delivered[0]} for result in line.results()]
        assert {"id", "key", "decision", "score"} <= delivered[0].keys()
        assert line.run("status").returncode == 0
    for headers, body in receiver.taken:
        assert Webhook(SECRET).verify(body, dict(headers))["results"]


def test_a_plain_secret_is_its_own_key():
    secret, now = "a secret that only this test knows", int(time.time())
    headers = {"id": "1", "timestamp": str(now), "signature": signature(signing_key(secret), "1", now, b"[1]")}
    assert Webhook(secret.encode()).verify(b"[1]", {f"webhook-{name}": text for name, text in headers.items()}) == [1]


def test_a_key_may_lack_its_padding_but_must_be_base64():
    assert signing_key(SECRET.rstrip("=")) == bytes(range(224, 256))
    with pytest.raises(ConfigurationError, match="base64"):
        signing_key("whsec_this is no key at all!")
