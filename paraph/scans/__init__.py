"""Reading scanned pages."""

from paraph.scans.page import Page
from paraph.scans.raster import is_picture, read_scan

__all__ = ["Page", "is_picture", "read_scan"]
