from unicodedata import normalize

from hypothesis import example, given
from hypothesis import strategies as st

from paraph.common.records.keys import file_name_in, key_for, signer_of

NAMES = st.text(min_size=1, max_size=200) | st.text("Жঅ李😀%/ ", min_size=25, max_size=200)


@given(NAMES, NAMES)
@example("Ж" * 48, "অ" * 29)
def test_any_name_fits_in_a_key_and_comes_back_composed(signer, file_name):
    key = key_for(signer, file_name)
    assert max(len(segment.encode()) for segment in key.split("/")) <= 255
    assert (signer_of(key), file_name_in(key)) == (normalize("NFC", signer), normalize("NFC", file_name))
