"""Commands that copy a whole line to a folder, and back."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Typer

from paraph.workers.cli.client import connected_line
from paraph.workers.cli.output import printable

if TYPE_CHECKING:
    from paraph.common.workflows.backup import Manifest

commands = Typer()


@commands.command()
def backup(folder: Annotated[Path, Argument(file_okay=False, help="A new or empty folder.")]) -> None:
    """Copy everything of a running line into a folder. It then holds signatures, so guard it as you do the line."""
    from paraph.common.workflows.backup import back_up

    with connected_line() as line:
        manifest = back_up(line, folder)
    for key in manifest.unreadable:
        print(f"Left out, since the store does not serve it: {printable(key)}")
    print(f"Backed up to {folder} ({_summary(manifest)}).")


@commands.command()
def restore(folder: Annotated[Path, Argument(exists=True, file_okay=False)]) -> None:
    """Put a backup into an empty running line. If it is interrupted, run it again."""
    from paraph.common.workflows.restore import restore

    with connected_line(must_be_open=False) as line:
        manifest = restore(line, folder)
    print(f"Restored the line as it was on {manifest.taken_at:%Y-%m-%d at %H:%M} UTC ({_summary(manifest)}).")


def _summary(manifest: Manifest) -> str:
    counts = {table: manifest.rows.get(table, 0) for table in ("results", "reviews", "signers")}
    return ", ".join(f"{name}: {count:,}" for name, count in (counts | {"files": manifest.objects}).items())
