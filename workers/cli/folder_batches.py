"""How the folder commands run many files, and what they print meanwhile. It is imported only when one of them runs."""

import json
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path

from paraph.batch.manifest import Manifest
from paraph.batch.running import Checked, check_all
from paraph.batch.verifying import jobs_for
from paraph.folder_store import FolderStore
from paraph.parallel import map_if_worth_it
from paraph.results import Decision
from paraph.workers.cli.output import printable, with_progress

SIGNERS_WORTH_A_POOL = 5
ERRORS = (Decision.UNREADABLE, Decision.FAILED)


def enroll_manifest(manifest: Manifest, store: FolderStore, method: str, replaces: bool, out: Path | None) -> bool:
    """Returns False if any row or sample had a problem."""
    from paraph.batch.enrolling import enroll_signer
    from paraph.workers.cli.listings import report_attention

    rows, job = manifest.rows_of_signers(), partial(enroll_signer, store, method, replaces)
    standings = map_if_worth_it(job, manifest.by_signer(rows), SIGNERS_WORTH_A_POOL)
    return report_attention(with_progress(standings, len(rows), "Enrolling"), manifest.sheet.columns, out)


def verify_manifest(
    manifest: Manifest, store: FolderStore, as_json: bool, out: Path | None, report: Path | None
) -> bool:
    """Returns whether all were accepted. The journal stays while there are rows to mend, so the next run is short."""
    from paraph.batch.journal import Journal
    from paraph.workers.cli.listings import write_list

    total = sum(1 for _ in jobs_for(manifest)) if sys.stderr.isatty() else 0  # only the progress bar needs it
    journal, counts, is_done = Journal(manifest.path, store), Counter[Decision](), False
    try:
        outcomes = with_progress(check_all(store, jobs_for(manifest), journal, bool(report)), total, "Verifying")
        listed = (
            (one.job.entry.cells | {"file": one.job.title}, (one.result.decision, one.result.score, one.result.reason))
            for one in shown(_counted(outcomes, counts), as_json, report, manifest.path.name)
        )
        if as_json and not out:
            deque(listed, maxlen=0)
        else:
            write_list(listed, manifest.sheet.columns, ("decision", "score", "reason"), out)
        is_done = not counts.keys() & ERRORS
    finally:
        journal.close(is_done)
    tally = ", ".join(f"{counts[decision]:,} {decision}" for decision in Decision if counts[decision])
    resumed = f" An earlier run had checked {journal.recalled:,}." if journal.recalled else ""
    print(f"Checked {counts.total():,}: {tally}.{resumed}", file=sys.stderr)
    return counts.keys() == {Decision.ACCEPT}


def shown(outcomes: Iterable[Checked], as_json: bool, report: Path | None, title: str) -> Iterator[Checked]:
    """Passes each outcome on, after printing it as JSON or adding it to the report if that was asked for."""
    printed = map(_printed_as_json, outcomes) if as_json else iter(outcomes)
    return _reported(printed, report, title) if report else printed


def _counted(outcomes: Iterable[Checked], counts: Counter[Decision]) -> Iterator[Checked]:
    for one in outcomes:
        counts[one.result.decision] += 1
        if one.result.decision in ERRORS:
            print(printable(one.result.reason), file=sys.stderr)
        yield one


def _reported(outcomes: Iterable[Checked], file: Path, title: str) -> Iterator[Checked]:
    from paraph.batch.report import Report

    report = Report()
    for one in outcomes:
        report.add(one.result.decision, one.exhibit)
        yield one
    report.write(file, title)


def _printed_as_json(one: Checked) -> Checked:
    entry, cheque = one.job.entry, one.job.cheque
    item = {"item": cheque.item, **cheque.fields} if cheque else {"item": None}
    row = {"line": entry.line, "signer": entry.claim.signer, "columns": entry.cells} if entry.line else {}
    print(json.dumps({"file": entry.file, **item, **row, **asdict(one.result)}, default=str), flush=True)
    return one
