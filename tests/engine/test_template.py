from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import paraph
from paraph.folder_store import FolderStore, file_name_of
from paraph.methods import PACKAGES
from paraph.methods.elastic.description import Descriptions
from tests.signatures import genuine

STORED = Path(__file__).parent / "stored"


def assert_knows_its_signer(template):
    own, stranger = (paraph.verify(template, genuine(signer)) for signer in (1, 2))
    assert own.decision == "accept" if template.method == "elastic" else own.decision != "reject"
    assert stranger.score < min(own.score - 1, 0)


@pytest.mark.parametrize("method", PACKAGES)
def test_a_saved_template_gives_the_same_result(templates, method, tmp_path):
    templates[method].save(tmp_path / "signer")
    loaded = paraph.Template.load(tmp_path / "signer")
    assert paraph.verify(loaded, genuine(1)) == paraph.verify(templates[method], genuine(1))
    assert loaded.samples == templates[method].samples
    assert (tmp_path / "signer").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("method", ["elastic", "envelope", "radon"])
def test_a_template_of_format_1_still_opens(method):
    """The files hold synthetic signer 1. They must never be written again."""
    template = paraph.Template.load(STORED / f"format-1-{method}.paraph")
    assert_knows_its_signer(template)


@pytest.mark.parametrize("method", PACKAGES)
def test_a_template_of_format_2_still_opens_and_knows_copies_of_its_references(method):
    """The files hold three traces and two scans of synthetic signer 1. They must never be written again."""
    template = paraph.Template.load(STORED / f"format-2-{method}.paraph")
    assert_knows_its_signer(template)
    assert paraph.verify(template, genuine(1, 3)).copy_of == "reference"


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_template_knows_a_copy_of_a_tablets_reference(version):
    template = paraph.Template.load(STORED / f"format-{version}-elastic.paraph")
    assert paraph.verify(template, np.pad(~template.inks()[0].mask, 30, constant_values=255)).copy_of == "reference"


def test_a_template_from_an_older_model_verifies_as_a_new_one(template):
    foreign = Descriptions({"shape": np.ones((5, 3, 7), np.int8)}, {"shape": np.ones((5, 1, 1))})
    old = replace(template, learned=replace(template.learned, model="elastic-older", descriptions=foreign, usual=None))
    result = paraph.verify(paraph.Template.from_bytes(old.to_bytes()), genuine(1))
    assert (result.score, result.template) == (paraph.verify(template, genuine(1)).score, old.id)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: b"", "not a paraph template"),
        (lambda content: content[:-1], "cut short or damaged"),
        (lambda content: content[:900] + bytes([content[900] ^ 1]) + content[901:], "cut short or damaged"),
        (lambda content: b"PARAPH\0\x63" + content[8:], "newer paraph"),
    ],
)
def test_bad_bytes_are_refused_with_their_cause(template, damage, cause):
    with pytest.raises(paraph.TemplateError, match=cause):
        paraph.Template.from_bytes(damage(template.to_bytes()))


@pytest.mark.parametrize("signer", ["../x", "..", "a/b", "", "Łódź 李", "x" * 1000, "CON", "a\0b"])
def test_any_text_is_a_signer_and_stays_in_the_store(template, tmp_path, signer):
    store = FolderStore(tmp_path / "store")
    store.put(signer, template)
    assert store.get(signer).id == template.id
    assert [file.parent for file in tmp_path.rglob("*") if file.is_file()] == [store.folder]


def test_a_composed_and_a_decomposed_id_are_one_signer_unless_an_earlier_release_stored_both(templates, tmp_path):
    store, composed, decomposed = FolderStore(tmp_path), "Zo\u00eb", "Zoe\u0308"
    templates["radon"].save(tmp_path / file_name_of(decomposed))
    assert store.get(composed).method == "radon"
    templates["envelope"].save(tmp_path / file_name_of(composed))
    with pytest.raises(paraph.TemplateError, match="two Unicode spellings"):
        store.get(composed)
    store.put(decomposed, templates["elastic"])
    assert store.get(composed).method == store.get(decomposed).method == "elastic"


@given(st.text(max_size=200), st.text(min_size=1, max_size=3))
def test_different_signers_never_share_a_file(signer, more):
    assert file_name_of(signer).lower() != file_name_of(signer + more).lower()
    assert file_name_of(signer + "a").lower() != file_name_of(signer + "A").lower()
