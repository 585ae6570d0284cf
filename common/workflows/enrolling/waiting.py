"""Decides when learning starts. Files that arrive together are judged together, so it waits while more may come."""

import secrets
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from paraph import limits
from paraph.common.records.scans import METADATA_PREFIX, now
from paraph.common.records.signers import Signer
from paraph.common.stores.buckets import ENROLLMENTS, Entry
from paraph.common.stores.line import Line
from paraph.errors import UnreadableError
from paraph.pen import read_traces
from paraph.scans import is_scan

AFTER_SESSION_SECONDS = 0.3  # a second session from the same sender comes sooner than this
FOR_MISSING_FILES_SECONDS = 60
TOGETHER = "together"  # the metadata NAME:COUNT, which is the same on all the files of one enrolment


def together(files: int) -> dict[str, str]:
    """The metadata for files that are sent as one enrolment."""
    return {TOGETHER: f"{secrets.token_hex(8)}:{files}"} if files > 1 else {}


def seconds_to_wait(line: Line, signer: Signer, arrivals: Sequence[Entry]) -> float:
    quiet_seconds = line.settings.quiet_seconds
    ages = [(now() - moment).total_seconds() for moment in (signer.changed_at, *(one.modified for one in arrivals))]
    # A time far in the future comes from another machine's wrong clock, and is ignored.
    age = min((age for age in ages if age > -quiet_seconds), default=FOR_MISSING_FILES_SECONDS)
    if age < FOR_MISSING_FILES_SECONDS and not signer.is_established and _lacks_files(line, arrivals):
        return min(quiet_seconds, FOR_MISSING_FILES_SECONDS - age)
    if age < quiet_seconds and _is_session(line, arrivals[-1]):
        quiet_seconds = 0 if signer.is_established else min(quiet_seconds, AFTER_SESSION_SECONDS)
    return max(quiet_seconds - age, 0)


def _lacks_files(line: Line, arrivals: Sequence[Entry]) -> bool:
    groups: Counter[str] = Counter()
    for entry in arrivals:
        with suppress(UnreadableError):
            groups[line.buckets.headers(ENROLLMENTS, entry.key, entry.version).get(METADATA_PREFIX + TOGETHER, "")] += 1
    promised = {group: group.rpartition(":")[2] for group in groups}
    return any(count.isdecimal() and groups[group] < int(count) for group, count in promised.items())


def _is_session(line: Line, entry: Entry) -> bool:
    try:
        content = line.buckets.get(ENROLLMENTS, entry.key, entry.version, limits.PEN_BYTES) or b""
        return not is_scan(content) and len(read_traces(content)) > 1
    except UnreadableError:
        return False
