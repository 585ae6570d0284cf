"""Synthetic signatures, by the number of their signer."""

import io
from functools import cache

import numpy as np
from PIL import Image

from paraph.pen import session
from paraph.synthetic import Signer, scan_of


@cache
def session_of(signer, occasions=range(5)):
    return session.write([Signer(signer).sign(occasion) for occasion in occasions])


def trace_of(signer, occasion):
    return session_of(signer, (occasion,))


@cache
def genuine(signer, occasion=50):
    return scan_of(Signer(signer).sign(occasion), seed=occasion)


@cache
def forged(signer, attempt=0):
    return scan_of(Signer(signer).forge(attempt), seed=attempt)


def blank():
    return saved(Image.fromarray(np.random.default_rng(0).normal(240, 2, (200, 600)).astype(np.uint8)))


def opened(content):
    return Image.open(io.BytesIO(content))


def saved(picture, file_format="PNG", **options):
    file = io.BytesIO()
    picture.save(file, file_format, **options)
    return file.getvalue()
