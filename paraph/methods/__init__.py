"""The ways to compare signatures. A new one is a package here and a line in PACKAGES."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from paraph.errors import ConfigurationError

if TYPE_CHECKING:
    from paraph.methods.method import Method

DEFAULT_METHOD = "elastic"
PACKAGES = {
    "elastic": "elastic",
    "envelope": "envelope",
    "envelope-vote": "envelope",
    "radon": "radon",
    "radon-knn": "radon",
}


def check_method(name: str) -> str:
    if name not in PACKAGES:
        raise ConfigurationError(f"There is no method {name!r}. Choose from: {', '.join(PACKAGES)}.")
    return name


@cache
def method_named(name: str) -> Method:
    package = import_module(f"{__name__}.{PACKAGES[check_method(name)]}")
    return next(method for method in package.METHODS if method.name == name)
