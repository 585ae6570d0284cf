"""Keeps a log's size bounded, as logrotate's `copytruncate` does. The process that writes it need not know."""

import shutil
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

MOST_BYTES = 10 * 2**20
KEPT = 4  # NAME.log.1 is the newest


def rotate_if_large(log: Path) -> None:
    with suppress(OSError):  # a full disk or a deleted log must not stop the line
        if log.stat().st_size < MOST_BYTES:
            return
        copies = [log.with_name(f"{log.name}.{number}") for number in range(1, KEPT + 1)]
        for older, newer in pairwise(reversed(copies)):
            with suppress(FileNotFoundError):
                newer.replace(older)
        with log.open("r+b") as current, copies[0].open("wb") as copy:
            shutil.copyfileobj(current, copy)
            current.truncate(0)  # the writer appends, so it goes on at the new end
