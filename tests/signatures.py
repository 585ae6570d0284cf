"""Synthetic signatures, by the number of their signer."""

import io
import itertools
from functools import cache

import numpy as np
from PIL import Image

from paraph.pen import session
from paraph.synthetic import Signer, scan_of
from paraph.synthetic.cash_letters import Item, records_of, with_lengths
from paraph.synthetic.documents import cheque_of

_occasions = itertools.count(1000)
_joint_occasions = itertools.count(2000)  # counted apart, so that the order of the tests hardly changes which are used


@cache
def session_of(signer, occasions=range(5)):
    return session.write([Signer(signer).sign(occasion) for occasion in occasions])


def trace_of(signer, occasion):
    return session_of(signer, (occasion,))


@cache
def genuine(signer, occasion=50):
    return scan_of(Signer(signer).sign(occasion), seed=occasion)


def fresh(signer):
    """A signing that no other call gives, so the line takes it for no copy."""
    return genuine(signer, next(_occasions))


@cache
def cheque(*signers, occasion=50):
    return cheque_of([Signer(signer).sign(occasion) for signer in signers], seed=occasion)


def fresh_cheque(*signers):
    return cheque(*signers, occasion=next(_joint_occasions if len(signers) > 1 else _occasions))


def cash_letter(items, encoding="ascii"):
    """X9.37, from (on-us field, picture of the front or None[, cents[, auxiliary on-us[, routing]]])."""
    return with_lengths(records_of([Item(*item) for item in items], encoding=encoding))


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


def copied(scan):
    """Smaller, a little turned, and compressed again."""
    picture = opened(scan).convert("L")
    turned = picture.rotate(3, Image.Resampling.BICUBIC, expand=True, fillcolor=picture.getpixel((0, 0)))
    return saved(turned.resize((turned.width * 4 // 5, turned.height * 4 // 5)), "JPEG", quality=60)
