"""Profiles, which say where a known form is signed. The file PARAPH_PROFILES has a named zone for each form."""

import os
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from paraph.errors import ConfigurationError


@dataclass(frozen=True)
class Zone:
    """A part of the upright page, in shares of its width and height."""

    x: float = 0
    y: float = 0
    width: float = 1
    height: float = 1
    page: int = 1

    def __post_init__(self) -> None:
        left, top, right, bottom = self.edges
        is_on_page = 0 <= left < right <= 1.0001 and 0 <= top < bottom <= 1.0001
        if not (is_on_page and isinstance(self.page, int) and self.page >= 1):
            raise ConfigurationError("A zone lies within 0 and 1 each way, and its page counts from 1.")

    @property
    def edges(self) -> tuple[float, float, float, float]:
        return self.x, self.y, self.x + self.width, self.y + self.height


def profiles() -> dict[str, Zone]:
    return _read(os.environ.get("PARAPH_PROFILES"))


@cache
def _read(file: str | None) -> dict[str, Zone]:
    try:
        tables = tomllib.loads(Path(file).read_text("utf-8-sig")) if file else {}
        return {name: Zone(**table) for name, table in tables.items()}
    except (OSError, ValueError, TypeError, ConfigurationError) as error:
        raise ConfigurationError(f"PARAPH_PROFILES names {file}, which is no file of profiles: {error}") from error
