"""Checks handwritten signatures.

template = paraph.enroll(["a.inkml", "b.inkml", "card.png"])
paraph.verify(template, "scan.tif").decision
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from paraph.errors import (
    ConfigurationError,
    EnrollmentError,
    LimitError,
    ParaphError,
    TemplateError,
    UnreadableError,
)
from paraph.results import Box, Decision, Result, Thresholds

if TYPE_CHECKING:
    from paraph.enrollment.learning import enroll
    from paraph.explanation import explain
    from paraph.finding.signatures import locate
    from paraph.profiles import Zone
    from paraph.template import Template
    from paraph.verification import verify

__all__ = [
    "Box",
    "ConfigurationError",
    "Decision",
    "EnrollmentError",
    "LimitError",
    "ParaphError",
    "Result",
    "Template",
    "TemplateError",
    "Thresholds",
    "UnreadableError",
    "Zone",
    "enroll",
    "explain",
    "locate",
    "verify",
]

# Without this, onnxruntime stores a device id and sends telemetry. It reads the variable when it is first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Imported on first use, so that the gateway and `paraph --help` never load OpenCV.
_MODULES = {
    "enroll": "enrollment.learning",
    "explain": "explanation",
    "locate": "finding.signatures",
    "Template": "template",
    "verify": "verification",
    "Zone": "profiles",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    return globals()[name]
