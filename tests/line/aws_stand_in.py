"""A local stand-in for what only AWS does, written from its documentation. It passes S3 requests on to a MinIO."""

import json
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import urllib3
from minio.credentials import AssumeRoleProvider

WEB_IDENTITY = "a-token-from-the-cluster"
ROLES = "/latest/meta-data/iam/security-credentials/"


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.startswith("/latest/"):
            self.reply(200, self.instance_metadata())
        elif b"Action=AssumeRoleWithWebIdentity" in body and WEB_IDENTITY.encode() in body:
            fields = "".join(f"<{name}>{value}</{name}>" for name, value in self.temporary_keys("SessionToken").items())
            result = f"<AssumeRoleWithWebIdentityResult><Credentials>{fields}</Credentials></AssumeRoleWithWebIdentityResult>"  # noqa: E501
            self.reply(200, f"<Response>{result}</Response>".encode())
        elif self.server.refusals:
            self.refuse(*self.server.refusals.pop(0))
        elif self.command == "PUT" and "Content-MD5" not in self.headers and self.path.count("/") > 1:
            self.refuse(400, "InvalidRequest")  # as a bucket with Object Lock does
        else:
            url = self.server.minio + self.path
            answer = urllib3.request(self.command, url, body=body or None, headers=dict(self.headers), retries=False)
            self.reply(answer.status, answer.data, answer.headers)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = answer  # noqa: N815

    def instance_metadata(self):
        if self.path == f"{ROLES}paraph":
            return json.dumps(self.temporary_keys("Token")).encode()
        return b"paraph" if self.path == ROLES else b"a-session"

    def temporary_keys(self, token_name):
        """Real ones, from MinIO. They are said to expire so soon that a client renews them for every request."""
        access_key, secret_key = self.server.keys
        keys = AssumeRoleProvider(
            sts_endpoint=self.server.minio, access_key=access_key, secret_key=secret_key
        ).retrieve()
        self.server.issued.append(keys)
        expiry = f"{datetime.now(UTC) + timedelta(minutes=self.server.minutes):%Y-%m-%dT%H:%M:%SZ}"
        names = ("AccessKeyId", "SecretAccessKey", token_name, "Expiration")
        return dict(zip(names, (keys.access_key, keys.secret_key, keys.session_token, expiry), strict=True))

    def refuse(self, status, code):
        body = b"" if self.command == "HEAD" else f"<Error><Code>{code}</Code></Error>".encode()
        self.reply(status, body, {"Content-Type": "application/xml"})

    def reply(self, status, body, headers=None):
        self.send_response_only(status)
        for name, value in (headers or {}).items():
            if name.lower() not in ("transfer-encoding", "connection"):
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def aws_stand_in(settings):
    """Its `refusals` are (status, code) pairs, one for each of the next S3 requests."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.minio = f"http://127.0.0.1:{server.server_port}", str(settings.s3_endpoint).rstrip("/")
        server.keys = settings.s3_access_key, settings.s3_secret_key.get_secret_value()
        server.refusals, server.issued, server.minutes = [], [], 5
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server
        finally:
            server.shutdown()
