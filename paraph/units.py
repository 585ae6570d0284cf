"""Lengths. The engine measures in pixels at 300 dpi, as both papers do."""

MM_PER_INCH = 25.4
WORKING_DPI = 300.0
PX_PER_MM = WORKING_DPI / MM_PER_INCH

MM_PER_UNIT = {
    "m": 1000.0,
    "cm": 10.0,
    "mm": 1.0,
    "himetric": 0.01,
    "in": MM_PER_INCH,
    "pt": MM_PER_INCH / 72,
    "pc": MM_PER_INCH / 6,
}
