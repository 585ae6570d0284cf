"""Locates the files of the networks, the scorers and the default thresholds."""

import os
from pathlib import Path

from paraph.errors import ConfigurationError

SHIPPED = Path(__file__).parent / "models"


def read_model(name: str) -> bytes:
    return path_of_model(name).read_bytes()


def path_of_model(name: str) -> Path:
    """The file in the folder PARAPH_MODELS if it exists there, and otherwise the shipped one."""
    folder = Path(os.environ.get("PARAPH_MODELS") or SHIPPED)
    if not folder.is_dir():
        raise ConfigurationError(f"PARAPH_MODELS names {folder}, which is not a folder.")
    if not holds_models(folder):
        raise ConfigurationError(
            f"PARAPH_MODELS names {folder}, which holds no model. Name the --out folder of `paraph train`, or unset it."
        )
    return folder / name if (folder / name).exists() else SHIPPED / name


def holds_models(folder: Path) -> bool:
    return any((folder / file.name).is_file() for file in SHIPPED.iterdir())
