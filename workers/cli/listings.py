"""What the commands say of a batch: its rows as CSV, and the signers who need attention."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from paraph.spreadsheets import BYTE_ORDER_MARK, csv_line
from paraph.workers.cli.output import printable

if TYPE_CHECKING:
    from paraph.batch.attention import Standing

RowWriter = Callable[[Mapping[str, str], Sequence[object]], None]


@contextmanager
def csv_rows(file: Path | None, columns: Sequence[str], added: Sequence[str]) -> Iterator[RowWriter]:
    """Writes a manifest's cells, and more after them. Without a file, to standard output."""
    with file.open("wb") if file else nullcontext(sys.stdout.buffer) as stream:

        def write(cells: Mapping[str, str], more: Sequence[object]) -> None:
            stream.write(csv_line([*(cells.get(column, "") for column in columns), *more]).encode(errors="replace"))
            stream.flush()

        stream.write(BYTE_ORDER_MARK.encode() if file else b"")
        write({column: f"manifest_{column}" if column.lower() in added else column for column in columns}, added)
        yield write


def report_attention(standings: Iterable["Standing"], columns: Sequence[str], out: Path | None) -> bool:
    """False if any row or sample had a problem. Those with a mere warning are listed together under it."""
    problems, warned, enrolled, signers, in_need, learning = [], defaultdict(list), 0, 0, 0, 0
    with csv_rows(out, columns, ("references", "attention")) if out else nullcontext() as write:
        for one in standings:
            signers += bool(one.signer)
            enrolled += bool(one.references)
            learning += one.is_learning
            in_need += bool(one.signer) and one.needs_attention
            name = f"{one.signer} (line {one.line})" if one.signer else "No signer"
            if one.problems:
                problems.append([name + ("" if one.references or one.is_learning else ": not enrolled"), *one.problems])
            for warning in one.warnings:
                warned[warning].append(name)
            if write and one.needs_attention:
                write(one.cells, (one.references, " ".join([*one.problems, *one.warnings])))
    for heading, *details in [*problems, *([warning, ", ".join(names)] for warning, names in warned.items())]:
        print(*map(printable, [heading, *details]), sep="\n    ")
    print(f"Signers enrolled: {enrolled:,} of {signers:,}. In need of attention: {in_need:,}.")
    if learning:
        print(f"Still being learned: {learning:,}. Run this again to hear of them.")
    return not problems
