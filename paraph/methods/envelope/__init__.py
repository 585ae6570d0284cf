"""Zimmer and Ling, "A Hybrid On/Off Line Handwritten Signature Verification System" (ICDAR 2003)."""

from paraph.methods.envelope.classifiers import SummedDistance, Vote
from paraph.methods.envelope.matcher import EnvelopeMatcher
from paraph.methods.method import Method

_MATCHER = EnvelopeMatcher()
METHODS = (Method("envelope", _MATCHER, SummedDistance()), Method("envelope-vote", _MATCHER, Vote()))
