"""What the commands print for people."""

import sys
from collections.abc import Iterable, Iterator, Sequence

COLOURS = {"pay": "green", "refer": "yellow", "return": "red"}
COLOURS |= {"accept": "green", "used": "green", "review": "yellow", "reject": "red", "failed": "red", "stranger": "red"}


def printable(text: str) -> str:
    """Escapes what a terminal would obey, since keys and names come from outside."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def score_text(score: float | None) -> str:
    return "" if score is None else f"{score:+.2f}"


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(str(cell)), COLOURS.get(str(cell), "")) for cell in row))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


def with_progress[Item](items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    """A bar on standard error, where a person is watching."""
    if total < 2 or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as progress:
        yield from progress.track(items, total, description=description)
