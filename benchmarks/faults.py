"""The long fault run, with default settings, on PostgreSQL: python -m benchmarks.faults"""

import tempfile
from pathlib import Path

from paraph.workers.cli.output import print_table
from tests.line.postgres import Postgres
from tests.line.running import RunningLine
from tests.line.storm import run_storm

SCANS, SIGNERS, ROUNDS = 5_000, 100, 3
LONGEST_PAUSE_SECONDS = 30


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Postgres() as server,
        RunningLine(Path(folder), workers=2, is_quick=False, postgres=server) as line,
    ):
        outcome = run_storm(line, SCANS, SIGNERS, ROUNDS)
    rows = [(fault, len(pauses), f"{max(pauses):.1f}") for fault, pauses in outcome.pauses.items()]
    print_table(("fault", "times", "longest until a new scan had its result, s"), rows)
    print(f"{outcome.scans:,} scans; missing, doubled or with another score: {len(outcome.wrong)}", *outcome.wrong[:20])
    raise SystemExit(bool(outcome.wrong) or max(map(max, outcome.pauses.values())) > LONGEST_PAUSE_SECONDS)


if __name__ == "__main__":
    main()
