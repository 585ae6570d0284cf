"""A quicker start for `paraph verify SIGNER FILE [--store DIR] [--json]`, which scripts call once for each document.

Typer imports pydantic to convert the arguments, and that takes a sixth of this command's whole time. Every other use
of the command, and every mistake in it, is left to Typer.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unicodedata import normalize

from paraph.workers.cli.folder import DEFAULT_STORE


def arguments_to_verify_one_file(words: Sequence[str]) -> dict[str, Any] | None:
    """The arguments for `folder.verify`, or None if the command line says anything else."""
    store, names = os.environ.get("PARAPH_STORE") or str(DEFAULT_STORE), []
    rest = iter(words)
    for word in rest:
        if word == "--store":
            store = next(rest, "")
        elif word.startswith("--store="):
            store = word.removeprefix("--store=")
        elif word != "--json":
            names.append(word)
    match names:
        case ["verify", signer, file] if words[0] == "verify" and not any(name.startswith("-") for name in names):
            if os.path.isfile(file) and os.path.isdir(store):
                as_json = "--json" in words
                return {"signer": normalize("NFC", signer), "files": [file], "store": Path(store), "as_json": as_json}
    return None
