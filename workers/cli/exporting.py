"""The command `paraph export`."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument, BadParameter, Option, Typer

from paraph.common.records.exports import Records
from paraph.workers.cli.client import DAY, connected_line
from paraph.workers.cli.options import place_to_write
from paraph.workers.cli.output import printable
from paraph.workers.cli.tables import TableFormat, table_file

commands = Typer()

CORPUS = "corpus"
KINDS = (*Records, CORPUS)
DEFAULT_FOLDER = Path("paraph-corpus")


@commands.command()
def export(
    kind: Annotated[str, Argument(metavar="|".join(KINDS))],
    place: Annotated[Path | None, Argument(callback=place_to_write, help="The same as --out.")] = None,
    file_format: TableFormat = None,
    output: Annotated[
        Path | None,
        Option("--out", "--output", "-o", callback=place_to_write, help="A file, or for a corpus a new folder."),
    ] = None,
    batch: Annotated[str | None, Option(help="Only this batch's.")] = None,
    day: Annotated[datetime | None, Option(formats=DAY, help="Only those of this day, in UTC.")] = None,
    since: Annotated[datetime | None, Option(formats=DAY, help="From this day on.")] = None,
    until: Annotated[datetime | None, Option(formats=DAY, help="Up to and with this day.")] = None,
    reasons: Annotated[
        list[str] | None, Option("--reason", help="For a corpus: a code whose rejections are forgeries. [default: all]")
    ] = None,
) -> None:
    """Print results, reviews or people to contact, as CSV, JSON lines or a workbook. Or write a corpus."""
    from paraph.common.records.listings import Selection
    from paraph.common.workflows.batches import full_name
    from paraph.common.workflows.export import export

    if kind not in KINDS:
        raise BadParameter(f"Choose from: {', '.join(KINDS)}.")
    if file_format if kind == CORPUS else reasons:
        raise BadParameter("--format is for records, and --reason for a corpus.")
    on, first, last = (moment.date() if moment else None for moment in (day, since, until))
    with connected_line() as line:
        selection = Selection(day=on, batch=full_name(line, batch) if batch else None, since=first, until=last)
        if kind == CORPUS:
            from paraph.common.workflows.corpus_export import corpus_files

            _write_corpus(corpus_files(line, selection, reasons or ()), output or place or DEFAULT_FOLDER)
        else:
            with table_file(output or place, file_format, has_mark=True) as (file, file_format):
                export(line, Records(kind), file_format, selection, file)


def _write_corpus(files: Iterable[tuple[str, bytes]], folder: Path) -> None:
    """Whole or not at all. An earlier export is not added to, since its labels may have been corrected since."""
    if folder.exists() and any(folder.iterdir()):
        raise BadParameter(f"{folder} is not empty. Name a new folder.", param_hint="--out")
    counts: Counter[str] = Counter()
    with TemporaryDirectory(dir=folder.resolve().parent, prefix=".") as temporary:
        for name, content in files:
            (file := Path(temporary, name)).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
            counts[file.parent.name] += 1
        folder.mkdir(mode=0o700, exist_ok=True)
        writers = [writer.rename(folder / writer.name) for writer in list(Path(temporary).iterdir())]
    samples = ", ".join(f"{counts[label]:,} {label}" for label in ("references", "genuine", "forged"))
    print(printable(f"Writers in {folder}: {len(writers):,}, with {samples}."))
