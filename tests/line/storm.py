"""Scans and enrolments go through a line while it suffers one fault after another."""

import os
import signal
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial

import psutil
from minio.error import MinioException
from redis import RedisError
from urllib3.exceptions import HTTPError

import paraph
from tests.commands import eventually
from tests.signatures import forged, genuine, session_of

HANDS = 5  # synthetic signers, each behind many ids
VISITS = (range(3), range(3, 6))
OVERWRITTEN_EVERY = 10


def insist(action):
    """As a scanner does, it tries again while a store is down."""

    def attempt():
        with suppress(HTTPError, MinioException, RedisError):
            return [action()]

    return eventually(attempt)[0]


def kill_a_child(line):
    eventually(psutil.Process(line.pid("verify")).children)[0].kill()


def kill_the_database(line):
    """SQLite has no server, so there it is every process that has the file open."""
    if line.postgres:
        return line.postgres.crash()
    victims = {role: line.pid(role) for role in ("verify", "enroll", "gateway", "sweeper")}
    for pid in victims.values():
        os.killpg(pid, signal.SIGKILL)
    return eventually(lambda: all(line.pid(role) != pid for role, pid in victims.items()))


def switch_events_off(line):
    for bucket in ("scans", "enrollments"):
        insist(partial(line.s3.delete_bucket_notification, bucket))


def repeat_events(line):
    assert line.run("setup").returncode == 0  # and switch them on again
    versions = insist(lambda: list(line.s3.list_objects("scans", "storm-0/", True, include_version=True)))
    insist(lambda: line.send_events([(found.object_name, found.version_id) for found in versions] * 3))


def restart_in_turn(line):
    for role in ("verify", "enroll", "gateway", "sweeper"):
        line.kill(role, signal.SIGTERM)


FAULTS = {
    "kill -9 of a worker's child": kill_a_child,
    **{
        f"kill -9 of {role}": lambda line, role=role: line.kill(role)
        for role in ("verify", "enroll", "gateway", "sweeper", "redis", "minio")
    },
    "kill -9 of the database": kill_the_database,
    "Redis empty": lambda line: insist(line.redis.flushall),
    "events off": switch_events_off,
    "events repeated": repeat_events,
    "rolling restart": restart_in_turn,
}


@dataclass
class Outcome:
    scans: int
    wrong: list  # the (key, score) pairs that are missing, doubled or unexpected
    pauses: dict  # for each fault, the seconds until a new scan had its result


@cache
def undisturbed_score(hand, scan):
    return paraph.verify(undisturbed_template(hand), scan).score


@cache
def undisturbed_template(hand):
    return paraph.enroll([session_of(hand, visit) for visit in VISITS])


def upload_customer(line, number, scans):
    """Two racing enrolments, and then the scans without waiting. Returns what the results must be."""
    hand, expected = 1 + number % HANDS, []
    with ThreadPoolExecutor(2) as clerks:
        visits = [partial(line.put_specimen, f"storm-{number}/{v.start}.json", session_of(hand, v)) for v in VISITS]
        list(clerks.map(insist, visits))
    for place in range(scans):
        key = f"storm-{number}/{place - (place % OVERWRITTEN_EVERY == 1)}.png"
        scan = forged(hand) if place % 2 else genuine(hand)
        insist(partial(line.put_scan, key, scan))
        expected.append((key, undisturbed_score(hand, scan)))
    return expected


def seconds_to_decide(line, key):
    """A new, urgent scan must get through every part of the line, so its result shows that work has resumed."""
    began = time.monotonic()
    insist(partial(line.put_scan, key, genuine(1), urgent="true"))
    eventually(lambda: line.results(key, file=key.partition("/")[2]), pause=0.3)
    return time.monotonic() - began


def run_storm(line, scans, signers, rounds=1):
    """Each fault strikes `rounds` times, each time with a fresh share of the uploads under way."""
    strikes, expected, pauses = list(FAULTS) * rounds, [], defaultdict(list)
    with ThreadPoolExecutor(1) as scanner:
        for turn, fault in enumerate(strikes):
            before = line.decided()
            customers = range(turn, signers, len(strikes))
            uploads = [scanner.submit(upload_customer, line, number, scans // signers) for number in customers]
            eventually(lambda before=before: line.decided() > before, pause=0.02)
            FAULTS[fault](line)
            witness = f"storm-0/witness-{turn}.png"
            pauses[fault].append(seconds_to_decide(line, witness))
            expected += [
                (witness, undisturbed_score(1, genuine(1))),
                *(pair for job in uploads for pair in job.result()),
            ]
    with suppress(AssertionError):  # what is still missing then shows as wrong
        eventually(lambda: len(line.results("storm-")) >= len(expected), seconds=90 + scans / 5, pause=1 + scans / 1000)
        line.wait_until_idle()
    wanted, found = Counter(expected), Counter((result["key"], result["score"]) for result in line.results("storm-"))
    return Outcome(len(expected), list((wanted - found) + (found - wanted)), dict(pauses))
