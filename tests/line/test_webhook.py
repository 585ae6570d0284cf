import base64
import hashlib
import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.commands import eventually
from tests.line.running import RunningLine

SECRET = "a secret that only this test knows"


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
        assert [result | {"review": None} for result in delivered] == line.results()
        assert line.run("status").returncode == 0
    for headers, body in receiver.taken:
        signed = "{webhook-id}.{webhook-timestamp}.".format_map(headers).encode() + body
        expected = base64.b64encode(hmac.new(SECRET.encode(), signed, hashlib.sha256).digest()).decode()
        assert headers["webhook-signature"] == f"v1,{expected}"
