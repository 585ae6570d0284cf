"""Synthetic signers for the demo, the tests and the benchmarks. No real signature went into them."""

from paraph.synthetic.paper import scan_of
from paraph.synthetic.signer import Signer

__all__ = ["Signer", "scan_of"]
