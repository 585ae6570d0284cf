"""Every figure of docs/performance.md, in one table."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import batches, commands, engine, line, manifests, memory, relearning, stores
from benchmarks.measuring import Crops, Row
from paraph.workers.cli.output import print_table, with_progress

PARTS = {
    "engine": engine.measure,
    "commands": commands.measure,
    "manifests": manifests.measure,
    "line": line.measure,
    "postgresql": line.measure_on_postgresql,
    "workers": line.measure_workers,
    "memory": memory.measure,
    "relearning": relearning.measure,
    "stores": stores.measure,
    "batches": batches.measure,
}


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Of: {', '.join(PARTS)}.")] = None,
    corpus: Path | None = None,
) -> None:
    chosen = parts or list(PARTS)
    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as scratch:
        crops = Crops.of(corpus, Path(scratch))
        for part in with_progress(chosen, len(chosen), "Measuring"):
            with tempfile.TemporaryDirectory() as folder:
                rows += PARTS[part](crops, Path(folder))
    print_table(("what", "measured"), rows)


if __name__ == "__main__":
    typer.run(main)
