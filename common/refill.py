"""Refills an empty Redis from the buckets."""

import secrets
from itertools import islice

from common.buckets import RESULTS
from common.ledger import Position
from common.line import Line
from common.records import ScanResult
from common.results import CLOCK_SKEW_MS, FINAL, OPEN, PAGE

# Count the name up when Redis must hold something new, and an upgraded line fills it in.
STATE, FILLED = "paraph:refill:2", "filled"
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
    line.desk.refill()  # first, so that no decided case is offered again
    last, ledger = Position(), line.results.ledger.after(Position())
    while page := list(islice(ledger, PAGE)):
        line.scans.mark_finished([line.ids.upload(result) for _, result in page])
        for _, old in page:
            line.follow_up(old)
        last = page[-1][0]
    # Final results from well before the ledger's end are in it. Should one be missing, the sweep runs its scan.
    horizon = max(last.milliseconds - CLOCK_SKEW_MS, 0)
    archived = {result.id for _, result in line.results.ledger.after(Position(max(horizon - CLOCK_SKEW_MS, 0)))}
    for entry in line.buckets.entries(RESULTS, FINAL):
        is_archived = 1000 * entry.modified.timestamp() < horizon or entry.key[len(FINAL) : -len(".json")] in archived
        if not is_archived and (result := line.results.read(entry.key)):
            _take_back(line, result)
    for entry in line.buckets.entries(RESULTS, OPEN):
        if line.buckets.headers(RESULTS, FINAL + entry.key.removeprefix(OPEN), None):
            line.buckets.delete(RESULTS, entry.key)
        elif result := line.results.read(entry.key):
            _take_back(line, result)


def _take_back(line: Line, result: ScanResult) -> None:
    line.results.publish(result)
    line.follow_up(result)
    line.scans.mark_finished([line.ids.upload(result)])
