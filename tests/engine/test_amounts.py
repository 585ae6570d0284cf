from decimal import Decimal

import pytest

from paraph.amounts import amount_in

SPELLINGS = (
    *("25000", "25000.0", "25000,00", "25,000", "25,000.00", "25.000,00", "25 000,00", "25\u202f000,00", "25'000.00"),
    *("$25,000.00", "US$ 25000", "25.000,00 €", "EUR 25000", "2.5E+04", "25000.000", "025000.00"),
)


@pytest.mark.parametrize("text", SPELLINGS)
def test_an_amount_is_the_same_however_it_is_written(text):
    assert str(amount_in(text)) == "25000.00"


def test_lakhs_millions_and_cents():
    texts = ("1,00,000", "1.000.000", "0,5", "12,34")
    assert [*map(amount_in, texts)] == [100_000, 1_000_000, Decimal("0.5"), Decimal("12.34")]


@pytest.mark.parametrize("text", ["", "25.000", "-5", "(5.00)", "0", "10k", "1,2,3", "9999.999", "1.2E+16", "NaN"])
def test_what_is_ambiguous_or_no_amount_is_refused(text):
    with pytest.raises(ValueError, match=r"Write it as|must be over"):
        amount_in(text)
