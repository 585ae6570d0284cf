"""Nobody signs twice alike, so a signature that matches another stroke for stroke is a copy of it.

A stored code has two parts. Its rings tell how a new signature would have to be turned and stretched to lie on it, and
its sketch then tells whether the strokes coincide. Codes are stored, so a change to how either part is made leaves
earlier signatures unrecognisable.
"""

from paraph.copies.imprint import Imprint

__all__ = ["Imprint"]
