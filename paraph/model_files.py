"""Where the networks, scorers and default thresholds lie."""

import os
from pathlib import Path

from paraph.errors import ConfigurationError

SHIPPED = Path(__file__).parent / "models"


def read_model(name: str) -> bytes:
    """From the folder PARAPH_MODELS if it has that file, else as shipped."""
    folder = Path(os.environ.get("PARAPH_MODELS") or SHIPPED)
    if not folder.is_dir():
        raise ConfigurationError(f"PARAPH_MODELS names {folder}, which is not a folder.")
    return (folder / name if (folder / name).exists() else SHIPPED / name).read_bytes()
