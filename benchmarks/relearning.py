"""What it costs the line to relearn every template after a model upgrade."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import paraph
from benchmarks.line import cpu_seconds, processes
from benchmarks.measuring import Crops, Row
from paraph.common.records.signers import Signer
from paraph.common.workflows.enrolling.relearning import installed_model
from tests.commands import eventually
from tests.line.running import RunningLine
from tests.signatures import session_of

COUNTS = (10, 100)


def measure(_: Crops, folder: Path) -> Iterator[Row]:
    template = paraph.enroll(session_of(1))
    outdated = replace(template, learned=replace(template.learned, model="older"))
    with RunningLine(folder, is_quick=False) as line:
        for count in COUNTS:
            names = [f"{count}-{number}" for number in range(count)]
            for name in names:
                line.stores.templates.put(name, outdated)
            before = _cpu_seconds(line)
            with line.stores.database.write() as db:
                for name in names:
                    db.signers.change(Signer(name), template=outdated.id, is_copied=True, is_established=True)
            eventually(lambda: _is_done(line), seconds=1800, pause=0.5)
            yield (
                f"relearning {count} templates: CPU for each",
                f"{1000 * (_cpu_seconds(line) - before) / count:.0f} ms",
            )


def _is_done(line: RunningLine) -> bool:
    with line.stores.database.read() as db:
        return not db.signers.count_outdated(installed_model())


def _cpu_seconds(line: RunningLine) -> float:
    return sum(cpu_seconds(line).values()) + sum(sum(one.cpu_times()[:2]) for one in processes(line, "enroll"))
