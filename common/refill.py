"""Refills an empty Redis from the buckets."""

import secrets
from itertools import islice

from common.buckets import RESULTS
from common.ledger import Position
from common.line import Line
from common.results import CLOCK_SKEW_MS, FINAL, OPEN, PAGE

STATE, FILLED = "paraph:refill", "filled"
FINISH = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('SET', KEYS[1], ARGV[2]) end"


def is_filled(line: Line) -> bool:
    return line.redis.get(STATE) == FILLED


def refill(line: Line) -> None:
    """Safe to run in several processes at once, and while the line works."""
    # The mark vanishes if Redis is emptied again meanwhile, and the refill then starts over.
    while (mark := line.redis.set(STATE, secrets.token_hex(8), nx=True, get=True)) != FILLED:
        if mark is not None:
            _restore(line)
            line.redis.eval(FINISH, 1, STATE, str(mark), FILLED)


def _restore(line: Line) -> None:
    last, ledger = Position(), line.results.ledger.after(Position())
    while page := list(islice(ledger, PAGE)):
        line.scans.mark_finished([line.ids.upload(result) for _, result in page])
        last = page[-1][0]
    # Final results from well before the ledger's end are in it. Should one be missing, the sweep runs its scan.
    horizon = max(last.milliseconds - CLOCK_SKEW_MS, 0)
    archived = {result.id for _, result in line.results.ledger.after(Position(max(horizon - CLOCK_SKEW_MS, 0)))}
    for entry in line.buckets.entries(RESULTS, FINAL):
        is_archived = 1000 * entry.modified.timestamp() < horizon or entry.key[len(FINAL) : -len(".json")] in archived
        if not is_archived and (result := line.results.read(entry.key)):
            line.results.publish(result)
            line.scans.mark_finished([line.ids.upload(result)])
    for entry in line.buckets.entries(RESULTS, OPEN):
        if line.buckets.headers(RESULTS, FINAL + entry.key.removeprefix(OPEN), None):
            line.buckets.delete(RESULTS, entry.key)
        elif result := line.results.read(entry.key):
            line.results.publish(result)
            line.scans.mark_finished([line.ids.upload(result)])
            line.await_signer(result)
