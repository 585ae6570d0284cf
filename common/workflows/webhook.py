"""Delivers results to the user's URL, in order and at least once, signed as Standard Webhooks describes."""

import base64
import hmac
import json
import time

import urllib3

from paraph.common.logs import log
from paraph.common.records.listings import Selection, cursor_at
from paraph.common.stores.line import Line
from paraph.common.stores.sql.results import Placed
from paraph.common.stores.sql.state import Fact
from paraph.errors import ConfigurationError

KEY_PREFIX = "whsec_"
BATCH = 100
TIMEOUT_SECONDS = 10
PAUSE_SECONDS = (1, 60)


def signing_key(secret: str) -> bytes:
    """The standard writes a key as `whsec_` and its base64. Any other secret is its own key."""
    if not secret.startswith(KEY_PREFIX):
        return secret.encode()
    encoded = secret.removeprefix(KEY_PREFIX).rstrip("=")
    try:
        return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        raise ConfigurationError(
            f"PARAPH_WEBHOOK_SECRET begins with {KEY_PREFIX}, so the rest must be base64."
        ) from None


def signature(key: bytes, message_id: str, timestamp: int, body: bytes) -> str:
    digest = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(digest).decode()}"


class Webhook:
    def __init__(self, line: Line) -> None:
        self._line, self._key = line, signing_key(line.settings.secret("webhook_secret"))
        ca_file = line.settings.webhook_ca_file
        self._http = urllib3.PoolManager(timeout=TIMEOUT_SECONDS, retries=False, ca_certs=ca_file and str(ca_file))
        self._pause, self._not_before = 0.0, 0.0

    def deliver_batch(self) -> bool:
        """Posts the next results. Returns False if nothing was delivered. Only one process may call it at a time."""
        if time.monotonic() < self._not_before:
            return False
        self._line.check_open()
        with self._line.database.read() as db:
            batch = db.results.page(Selection(), int(db.state.get(Fact.WEBHOOK_POSITION) or 0), BATCH)
        if not batch:
            return False
        if fault := self._post(batch):
            log.warning("webhook failed", cause=fault)
            with self._line.database.write() as db:
                db.state.put(Fact.WEBHOOK_FAULT, fault)
            self._pause = min(max(2 * self._pause, PAUSE_SECONDS[0]), PAUSE_SECONDS[1])
            self._not_before = time.monotonic() + self._pause
            return False
        self._pause = 0
        with self._line.database.write() as db:
            db.state.put(Fact.WEBHOOK_POSITION, batch[-1].position)
            db.state.remove(Fact.WEBHOOK_FAULT)
        return True

    def _post(self, batch: list[Placed]) -> str | None:
        """Returns the cause of a failure, or None.

        A redirect is a failure, since results may go only to the set URL.
        """
        body = json.dumps({"results": [result.model_dump(mode="json") for _, result in batch]}).encode()
        message_id, timestamp = f"{cursor_at(batch[0].position)}_{cursor_at(batch[-1].position)}", int(time.time())
        headers = {
            "content-type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": str(timestamp),
            "webhook-signature": signature(self._key, message_id, timestamp, body),
        }
        try:
            status = self._http.request("POST", str(self._line.settings.webhook_url), body=body, headers=headers).status
        except urllib3.exceptions.HTTPError as error:
            return type(error).__name__
        return None if 200 <= status < 300 else f"HTTP {status}"
