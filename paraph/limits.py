"""How large an input may be. Every limit lies well above real use, and an environment variable moves it."""

import os
from dataclasses import dataclass

from paraph.errors import ConfigurationError, LimitError


@dataclass(frozen=True)
class Limit:
    unit: str
    default: int
    variable: str

    @property
    def most(self) -> int:
        setting = os.environ.get(self.variable, str(self.default))
        if not setting.isdecimal():
            raise ConfigurationError(f"{self.variable} must be a whole number, not {setting!r}.")
        return int(setting)

    def check(self, amount: int, is_partial: bool = False) -> None:
        """`is_partial` says that counting has stopped at this amount."""
        if amount > self.most:
            raise LimitError(
                f"The input has {amount:,}{' or more' * is_partial} {self.unit}; the limit is {self.most:,}. "
                f"Make it smaller, or raise {self.variable}."
            )


BYTES = Limit("bytes", 512 * 2**20, "PARAPH_MAX_BYTES")
PIXELS = Limit("pixels on a page", 80_000_000, "PARAPH_MAX_PIXELS")
PAGES = Limit("pages", 1_000, "PARAPH_MAX_PAGES")
CHEQUES = Limit("cheques in one cash letter", 100_000, "PARAPH_MAX_CHEQUES")
SIGNATURES = Limit("signatures in one document", 2_000, "PARAPH_MAX_SIGNATURES")
SIGNERS = Limit("signers of one document", 20, "PARAPH_MAX_SIGNERS")
REQUEST_BYTES = Limit("bytes in a request that is no upload", 2**20, "PARAPH_MAX_REQUEST_BYTES")
PEN_BYTES = Limit("bytes of pen data", 16 * 2**20, "PARAPH_MAX_PEN_BYTES")
PEN_POINTS = Limit("pen points in one sample", 100_000, "PARAPH_MAX_PEN_POINTS")
PEN_STROKES = Limit("strokes in one sample", 2_000, "PARAPH_MAX_PEN_STROKES")
SAMPLES = Limit("samples in one enrolment", 100, "PARAPH_MAX_SAMPLES")
ARCHIVED_FILES = Limit("files in one ZIP file", 100_000, "PARAPH_MAX_ARCHIVED_FILES")
UNPACKED_BYTES = Limit("bytes in a ZIP file once it is unpacked", 2**30, "PARAPH_MAX_UNPACKED_BYTES")
XML_DEPTH = Limit("levels of XML nesting", 100, "PARAPH_MAX_XML_DEPTH")
