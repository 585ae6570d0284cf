"""Copy detection. Nobody signs twice alike, so a signature that matches another stroke for stroke is a copy of it.

For each signature only a short code is stored, in two parts. The coarse part (`rings`) gives the rotation and stretch
that would align a new signature with the stored one. The fine part (`sketch`) then tells whether their strokes
coincide. Codes are a stored format: if the way either part is computed changes, earlier signatures are no longer
recognised.
"""

from paraph.copies.imprint import Imprint

__all__ = ["Imprint"]
