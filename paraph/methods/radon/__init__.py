"""Abdalla Ali and Zhirkov, "Off Line Signature Verification Using Radon Transform and SVM/KNN Classifiers"."""

from paraph.methods.method import Method
from paraph.methods.radon.classifiers import NearestNeighbours, SupportVectors
from paraph.methods.radon.matcher import RadonMatcher

_MATCHER = RadonMatcher()
METHODS = (Method("radon", _MATCHER, SupportVectors()), Method("radon-knn", _MATCHER, NearestNeighbours()))
