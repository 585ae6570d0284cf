"""Apart from export.py, so that `paraph --help` need not load the line."""

from enum import StrEnum


class Records(StrEnum):
    RESULTS = "results"  # each with its latest review
    REVIEWS = "reviews"  # corrections and specimens included


class Format(StrEnum):
    CSV = "csv"
    JSON_LINES = "jsonl"
