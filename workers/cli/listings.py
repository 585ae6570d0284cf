"""What the commands say of a manifest: its rows with their results, and the signers who need attention."""

import sys
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from paraph.batch.attention import Standing
from paraph.spreadsheets import csv_line
from paraph.workers.cli.output import printable
from paraph.workers.cli.tables import table_file

type Listed = tuple[Mapping[str, str], Sequence[object]]  # a manifest's cells, and those that are added after them


def write_list(listed: Iterable[Listed], columns: Sequence[str], added: Sequence[str], out: Path | None) -> None:
    """Writes a file whole, in the format that its name asks for. Without a file, prints CSV as the rows come."""
    headings = [*(f"manifest_{column}" if column.lower() in added else column for column in columns), *added]
    rows = ([*map(cells.get, columns), *more] for cells, more in listed)
    if out:
        from paraph.common.workflows.tables import write_rows

        with table_file(out, None, has_mark=True) as (file, file_format):
            write_rows(headings, rows, added, file_format, file)
        return
    is_watched = sys.stdout.isatty()
    for line in chain([csv_line(headings)], map(csv_line, rows)):
        if is_watched:
            print(printable(line.rstrip()))  # which keeps the rows above the progress bar
        else:
            sys.stdout.buffer.write(line.encode(errors="replace"))
            sys.stdout.buffer.flush()


def report_attention(standings: Iterable[Standing], columns: Sequence[str], out: Path | None) -> bool:
    """Returns False if any row or sample had a problem."""
    report = _Attention()
    in_need = ((one.cells, (one.references, " ".join(one.problems + one.warnings))) for one in report.among(standings))
    if out:
        write_list(in_need, columns, ("references", "attention"), out)
    else:
        deque(in_need, maxlen=0)
    report.print()
    return not report.problems


class _Attention:
    """Signers who have the same warning are listed together under it, since they may be thousands."""

    def __init__(self) -> None:
        self.problems: list[list[str]] = []
        self._warned: dict[str, list[str]] = defaultdict(list)
        self._counts: Counter[str] = Counter()

    def among(self, standings: Iterable[Standing]) -> Iterator[Standing]:
        """Notes them all, and passes on those who need attention."""
        for one in standings:
            if one.signer:
                states = {"enrolled": one.references, "learning": one.is_learning, "in need": one.needs_attention}
                self._counts.update(["signers", *(state for state, applies in states.items() if applies)])
            name = f"{one.signer} (line {one.line})" if one.signer else "No signer"
            if one.problems:
                is_left_out = one.signer and not (one.references or one.is_learning)
                self.problems.append([f"{name}: not enrolled" if is_left_out else name, *one.problems])
            for warning in one.warnings:
                self._warned[warning].append(name)
            if one.needs_attention:
                yield one

    def print(self) -> None:
        for lines in [*self.problems, *([warning, ", ".join(names)] for warning, names in self._warned.items())]:
            print(*map(printable, lines), sep="\n    ")
        counts = self._counts
        enrolled = f"Signers enrolled: {counts['enrolled']:,} of {counts['signers']:,}."
        print(f"{enrolled} In need of attention: {counts['in need']:,}.")
        if counts["learning"]:
            print(f"Still being learned: {counts['learning']:,}. Run this again to hear of them.")
