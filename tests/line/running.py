"""A real line, started by `paraph up`, and what a test does to it from outside."""

import io
import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from urllib.parse import quote, quote_plus, urlencode, urlsplit

import psutil
import urllib3
from minio import Minio
from redis import Redis

from paraph.workers.stack.processes import roles
from tests.commands import PARAPH, eventually, run
from tests.line.stores import line_for

QUICK = {"PARAPH_QUIET_SECONDS": "1", "PARAPH_SWEEP_SECONDS": "1", "PARAPH_LEASE_SECONDS": "3"}


class Client:
    def __init__(self, environment, ca_file=None):
        self.environment, self._ca_file = environment, ca_file
        self.s3, self.scanner = (self._s3(account) for account in ("S3", "SCANNER"))

    @cached_property
    def redis(self):
        trust = {"ssl_ca_certs": self._ca_file} if self._ca_file else {}
        return Redis.from_url(self.environment["PARAPH_REDIS_URL"], decode_responses=True, **trust)

    @cached_property
    def stores(self):
        """The line's own handle, for what no outside call reaches."""
        return line_for(self.environment)

    def _s3(self, account):
        keys = [self.environment[f"PARAPH_{account}_{kind}_KEY"] for kind in ("ACCESS", "SECRET")]
        retries = urllib3.Retry(2, respect_retry_after_header=False)  # a starting MinIO asks for a whole minute
        http = urllib3.PoolManager(ca_certs=self._ca_file, timeout=30, retries=retries)
        address = urlsplit(self.environment["PARAPH_S3_ENDPOINT"]).netloc
        return Minio(address, *keys, secure=bool(self._ca_file), region="us-east-1", http_client=http)

    def run(self, *arguments, **options):
        return run(*arguments, environment=self.environment, **options)

    def bucket(self, name):
        return self.environment.get("PARAPH_BUCKET_PREFIX", "") + self.environment.get(
            f"PARAPH_{name.upper()}_BUCKET", name
        )

    def put_scan(self, key, content, **metadata):
        return self.scanner.put_object(self.bucket("scans"), key, io.BytesIO(content), len(content), metadata=metadata)

    def put_specimen(self, key, content):
        self.s3.put_object(self.bucket("enrollments"), key, io.BytesIO(content), len(content))

    def send_events(self, versions, **more):
        """For (key, version) pairs. Like AWS's, they carry no metadata unless it is given."""
        objects = [{"key": quote_plus(key), "versionId": version, **more} for key, version in versions]
        records = [
            {"eventName": "s3:ObjectCreated:Put", "s3": {"bucket": {"name": "scans"}, "object": one}} for one in objects
        ]
        return self.http("/events", "POST", "PARAPH_EVENT_TOKEN", json={"Records": records}, timeout=120)

    def http(self, path, method="GET", token="PARAPH_API_TOKEN", **options):
        headers = {"Authorization": f"Bearer {self.environment.get(token, token)}"} if token else {}
        return urllib3.request(
            method, self.environment["PARAPH_API_URL"] + path, headers=headers, retries=False, **options
        )

    def api(self, method, path, body=None, token="PARAPH_API_TOKEN", **query):
        """The status and the JSON of an answer. A body is a file's bytes, or else goes as JSON."""
        sent = {"body": body} if isinstance(body, bytes) else {"json": body}
        answer = self.http(f"/api/v1{path}?{urlencode(query, doseq=True)}", method, token, timeout=90, **sent)
        return answer.status, answer.json() if answer.data else None

    def verify(self, signer, content, **query):
        status, result = self.api("POST", "/verify", content, signer=signer, wait=60, **query)
        assert status == 200, result
        return result

    def enrollment(self, signer, samples):
        """The signer's report, once it has that many samples and nothing is being learned."""

        def report():
            status, found = self.api("GET", f"/signers/{quote(signer, safe='')}")
            return status == 200 and len(found["samples"]) == samples and not found["learning"] and found

        return eventually(report)

    def statuses(self, signer, samples):
        return [sample["status"] for sample in self.enrollment(signer, samples)["samples"]]

    def cases(self, signer=None):
        return [case for case in self.api("GET", "/cases", limit=1000)[1]["cases"] if signer in (None, case["signer"])]

    def rule(self, case_id, decision, **more):
        status, review = self.api("POST", f"/cases/{case_id}/reviews", {"decision": decision, **more})
        assert status == 201, review
        return review

    def flower(self, path):
        url = urlsplit(self.environment["PARAPH_FLOWER_URL"])
        headers = urllib3.make_headers(basic_auth=f"{url.username}:{url.password}")
        return urllib3.request("GET", f"http://{url.hostname}:{url.port}{path}", headers=headers)

    def results(self, prefix="", **query):
        """Over HTTP. Empty while the gateway or a store is down."""
        found, after = [], "0-0"
        while after:
            try:
                response = self.http(f"/api/v1/results?{urlencode({'after': after} | query)}")
            except urllib3.exceptions.HTTPError:
                return []
            if response.status == 503:
                return []
            found, after = found + response.json()["results"], response.json()["next"]
        return [result for result in found if result["key"].startswith(prefix)]

    def wait_for(self, prefix, count=1):
        """The results under a prefix, once there are that many and the line has nothing left to do."""
        eventually(lambda: len(self.results(prefix)) >= count)
        self.wait_until_idle()
        return eventually(lambda: self.results(prefix))

    def wait_until_idle(self):
        eventually(lambda: not self.redis.exists("paraph:verify:jobs", "paraph:enroll:jobs"))


class RunningLine(Client):
    def __init__(self, folder, workers=1, is_quick=True, postgres=None, **settings):
        self.folder, self.postgres = folder, postgres
        settings |= {"PARAPH_DATABASE_URL": postgres.new_database()} if postgres else {}
        command = [*PARAPH, "up", "--dir", folder, f"--workers={workers}"]
        self.supervisor = subprocess.Popen(
            command, env=os.environ | (QUICK if is_quick else {}) | settings, stdout=subprocess.DEVNULL
        )
        eventually(lambda: self.supervisor.poll() is not None or (folder / "env").exists(), seconds=300)
        super().__init__(dict(line.split("=", 1) for line in (folder / "env").read_text().splitlines()))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.supervisor.terminate()
        self.supervisor.wait(60)

    def pid(self, role):
        return int(eventually((self.folder / "pids" / role).read_text))

    def kill(self, role, blow=signal.SIGKILL):
        victim = self.pid(role)
        os.kill(victim, blow)
        eventually(lambda: self.pid(role) != victim)

    @contextmanager
    def frozen(self, role):
        parent = psutil.Process(self.pid(role))
        processes = [parent, *parent.children()]
        for process in processes:
            process.suspend()
        try:
            yield
        finally:
            for process in processes:
                process.resume()

    def decided(self):
        """How many chains have ended so far. The log knows even while Redis does not."""
        return (self.folder / "logs/verify.log").read_text().count('"event": "decided"')


@contextmanager
def roles_on(stores, **settings):
    """Every role, on the stores of `stores_alone`. Nothing restarts a role, and one that dies fails the test."""
    environment = stores.environment | QUICK | settings
    processes = [replace(one, environment=os.environ | environment) for one in roles(stores.folder, stores.layout, 1)]

    def is_ready():
        with suppress(urllib3.exceptions.HTTPError):
            return Client(environment).http("/readyz").status == 200

    try:
        for process in processes:
            process.start()
        eventually(is_ready, seconds=300)
        yield Client(environment)
        assert [process.name for process in processes if process.has_died] == []
    finally:
        for process in processes:
            process.ask_to_stop()
        for process in processes:
            process.wait_or_kill()
