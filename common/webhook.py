"""Delivers results to the user's URL, in order and at least once, signed as Standard Webhooks describes."""

import base64
import hmac
import json
import time

import urllib3

from common.buckets import RESULTS
from common.ledger import Placed, Position
from common.line import Line
from common.logs import log

CURSOR_KEY = "webhook-cursor"  # in the bucket, so that an empty Redis does not send everything again
FAULT = "paraph:webhook:fault"
BATCH = 100
TIMEOUT_SECONDS = 10
PAUSE_SECONDS = (1, 60)


def signature(secret: str, message_id: str, timestamp: int, body: bytes) -> str:
    digest = hmac.digest(secret.encode(), f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(digest).decode()}"


class Webhook:
    def __init__(self, line: Line) -> None:
        self._line, self._secret = line, line.settings.secret("webhook_secret")
        ca_file = line.settings.webhook_ca_file
        self._http = urllib3.PoolManager(timeout=TIMEOUT_SECONDS, retries=False, ca_certs=ca_file and str(ca_file))
        self._pause, self._not_before = 0.0, 0.0

    def deliver_batch(self) -> bool:
        """One caller at a time. False where there is nothing to deliver just now."""
        if time.monotonic() < self._not_before:
            return False
        cursor = self._line.buckets.get(RESULTS, CURSOR_KEY)
        batch = self._line.results.page(Position.parse(cursor.decode()) if cursor else Position(), BATCH)
        if not batch:
            return False
        if fault := self._post(batch):
            log.warning("webhook failed", cause=fault)
            self._line.redis.set(FAULT, fault)
            self._pause = min(max(2 * self._pause, PAUSE_SECONDS[0]), PAUSE_SECONDS[1])
            self._not_before = time.monotonic() + self._pause
            return False
        self._pause = 0
        self._line.buckets.put(RESULTS, CURSOR_KEY, str(batch[-1][0]).encode())
        self._line.redis.delete(FAULT)
        return True

    def _post(self, batch: list[Placed]) -> str | None:
        """What went wrong, if anything. A redirect counts as a fault: results go to the one URL only."""
        body = json.dumps({"results": [result.model_dump(mode="json") for _, result in batch]}).encode()
        message_id, timestamp = f"{batch[0][0]}_{batch[-1][0]}", int(time.time())
        headers = {
            "content-type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": str(timestamp),
            "webhook-signature": signature(self._secret, message_id, timestamp, body),
        }
        try:
            status = self._http.request("POST", str(self._line.settings.webhook_url), body=body, headers=headers).status
        except urllib3.exceptions.HTTPError as error:
            return type(error).__name__
        return None if 200 <= status < 300 else f"HTTP {status}"
