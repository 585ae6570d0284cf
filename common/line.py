"""One handle on all that the line's processes share, and the moves that touch several stores."""

import os
import time
from functools import cache
from typing import Any

from pydantic import BaseModel, Field
from redis import Redis
from redis.backoff import ExponentialBackoff
from redis.exceptions import RedisError
from redis.retry import Retry

from common.accounts import Accounts
from common.backlog import Backlog
from common.buckets import RESULTS, Buckets, Entry, StoreError
from common.desk import Desk
from common.enrollments import Enrollment, Enrollments, digests_of
from common.erasures import Erasures
from common.heartbeats import Heartbeats
from common.history import History
from common.ids import SECRET_KEY, Ids
from common.keys import decode_signer
from common.policies import Policy
from common.records import ScanResult, Upload
from common.registry import Registry
from common.results import ResultStore
from common.settings import Settings, load_settings
from common.tally import Tally
from common.templates import TemplateStore
from paraph.results import Decision

OUTAGES = (StoreError, RedisError)
VERIFY, ENROLL = "verify", "enroll"
AWAITING = "paraph:results:awaiting:"


class LearningJob(BaseModel):
    signer: str
    asked_at: float = Field(default_factory=time.time)


class Line:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.redis = _connect(settings)
        self.buckets = Buckets(settings)
        self.ids = Ids(self.buckets)
        self.scans = Backlog(self.redis, VERIFY, remembers=True)
        self.signers = Backlog(self.redis, ENROLL, remembers=False)
        self.results = ResultStore(self.redis, self.buckets)
        self.templates = TemplateStore(self.buckets)
        self.history = History(self.buckets)
        self.desk = Desk(self.redis, self.buckets, settings.audit_share)
        self.enrollments = Enrollments(self.redis, self.buckets, self.ids, self.desk)
        self.erasures = Erasures(self.redis, self.buckets, self.ids, self.enrollments)
        self.accounts = Accounts(self.redis, self.buckets)
        self.policies = Registry(self.redis, self.buckets, "policies", Policy)
        self.tally = Tally(self.redis)
        self.heartbeats = Heartbeats(self.redis)

    def check_stores(self) -> None:
        """Raises one of OUTAGES unless both stores answer."""
        self.redis.ping()
        self.buckets.get(RESULTS, SECRET_KEY)

    def admit(self, upload: Upload, again: bool = False) -> bool:
        return self.scans.add(self.ids.upload(upload), upload.model_dump_json(), urgent=upload.urgent, again=again)

    def has_room(self) -> bool:
        """Past the limit, scans wait in the bucket alone, and the sweeper brings them in later."""
        return self.scans.summary().unfinished < self.settings.max_backlog

    def specimens_changed(self, folder: str, again: bool = True) -> None:
        signer = decode_signer(folder)
        self.enrollments.note_folder(signer, folder)
        self.ask_to_learn(signer, again)

    def ask_to_learn(self, signer: str, again: bool = True) -> None:
        self.signers.add(self.ids.signer(signer), LearningJob(signer=signer).model_dump_json(), again=again)

    def learn_again(self, signer: str) -> None:
        """Though the specimens are the same: after a failure, or to change to the line's present method."""
        last = self.enrollments.last(signer)
        self.enrollments.save(last.model_copy(update={"digests": dict.fromkeys(last.digests, "")}))
        self.ask_to_learn(signer)

    def erase(self, signer: str, by: str) -> None:
        self.erasures.erase(signer, by)
        self.ask_to_learn(signer)  # which takes back what a learning in flight still writes

    def is_outdated(self, last: Enrollment, listing: list[Entry]) -> bool:
        if digests_of(listing) != last.digests or self.enrollments.rulings(last.signer) != last.rulings:
            return True
        return bool(last.digests) and not last.problem and not self.templates.exists(last.signer)

    def is_learning(self, signer: str) -> bool:
        return self.ids.signer(signer) in self.signers

    def follow_up(self, result: ScanResult) -> None:
        """Hands a result to the review desk, or has an `unknown_signer` run again once the signer has a template."""
        self.desk.consider(result)
        if result.decision is not Decision.UNKNOWN_SIGNER:
            return
        for signer in result.awaits or result.claimed:
            self.redis.sadd(AWAITING + self.ids.signer(signer), result.upload.model_dump_json())
            self.wake_scans(signer)  # the template may have come since this scan looked

    def wake_scans(self, signer: str) -> None:
        awaiting = AWAITING + self.ids.signer(signer)
        uploads: Any = self.redis.smembers(awaiting)
        if uploads and self.templates.exists(signer):
            for upload in uploads:
                self.admit(Upload.model_validate_json(upload), again=True)
                self.redis.srem(awaiting, upload)


@cache
def the_line() -> Line:
    """The line that the environment names."""
    return Line(load_settings())


os.register_at_fork(after_in_child=the_line.cache_clear)  # a child must not share its parent's sockets


def _connect(settings: Settings) -> Redis:
    url = settings.redis_url.get_secret_value()
    trust = {"ssl_ca_certs": settings.ca_file} if url.startswith("rediss:") else {}
    retry = Retry(ExponentialBackoff(cap=1, base=0.05), 5)
    return Redis.from_url(url, decode_responses=True, socket_timeout=5, socket_connect_timeout=3, retry=retry, **trust)
