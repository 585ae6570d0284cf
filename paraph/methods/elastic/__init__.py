"""The hybrid idea carried further: windows that slide, learned descriptors in each, and a learned judge of them."""

from paraph.methods.elastic.matcher import ElasticMatcher
from paraph.methods.linear import Logistic
from paraph.methods.method import Method

METHODS = (Method("elastic", ElasticMatcher(), Logistic()),)
