"""The files that a person means by a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

CLUTTER = {"thumbs.db", "desktop.ini", "__macosx"}


def files_under(folder: Path) -> Iterator[Path]:
    """By name, with those in its subfolders, and without what file managers leave behind."""
    for name in sorted(os.listdir(folder)):
        if name.startswith(".") or name.lower() in CLUTTER:
            continue
        yield from files_under(folder / name) if (folder / name).is_dir() else [folder / name]


def stamp_of(file: Path) -> tuple[int, ...]:
    """Changes whenever the file does."""
    found = file.stat()
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
