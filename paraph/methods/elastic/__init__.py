"""The hybrid idea carried further: windows that slide, learned descriptors, and a second view of the hand."""

from paraph.methods.elastic.matcher import ElasticMatcher
from paraph.methods.linear import Logistic
from paraph.methods.method import Method

METHODS = (Method("elastic", ElasticMatcher(), Logistic()),)
