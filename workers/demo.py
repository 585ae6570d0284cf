"""A bank's night on the real line, told with the commands that a bank would type."""

import csv
import subprocess
from pathlib import Path

from paraph.errors import ParaphError
from paraph.synthetic.bank import stories, write_files
from paraph.workers.cli.output import print_table
from paraph.workers.stack.processes import PARAPH

STEPS = {
    "Load the signature cards from a manifest.": "submit --manifest cards.csv --enroll",
    "Load the mandates: any one holder up to 10,000, and both above.": "mandates import mandates.csv",
    "Send the night's cash letter.": "submit night.x937",
    "Wait for the list of what to pay.": "batch night.x937 --wait --timeout 300 --out list.csv",
}
SHOWN = ("account", "serial", "amount", "outcome", "decision", "reason")


def run_a_night(folder: Path) -> None:
    """On the line that the environment names."""
    print("Making synthetic signature cards and cheques...", flush=True)
    write_files(folder)
    for number, (purpose, command) in enumerate(STEPS.items(), 1):
        print(f"\n{number}. {purpose}\n$ paraph {command}", flush=True)
        finished = subprocess.run([*PARAPH, *command.split()], cwd=folder, stderr=subprocess.STDOUT)
        if finished.returncode:
            raise ParaphError(f"`paraph {command}` ended with the status {finished.returncode}.")
    print()
    with (folder / "list.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = zip(stories(), csv.DictReader(file), strict=True)
        print_table(("the cheque is", *SHOWN), [(story.truth, *map(row.get, SHOWN)) for story, row in rows])
