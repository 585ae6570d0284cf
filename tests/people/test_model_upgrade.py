"""After a model upgrade, the line relearns its templates by itself."""

from dataclasses import replace
from pathlib import Path

import pytest

import paraph
from paraph.common.stores.buckets import TEMPLATES
from paraph.common.workflows.enrolling.relearning import installed_model
from paraph.folder_store import file_name_of
from tests.commands import eventually
from tests.signatures import fresh

STORED = Path(__file__).parents[1] / "engine/stored"


def is_from_the_installed_model(line, signer):
    return installed_model().encode() in line.stores.buckets.get(TEMPLATES, file_name_of(signer))


@pytest.mark.both_databases
def test_a_template_from_an_older_model_is_relearned_without_any_scan_and_keeps_its_id(line, enrol):
    signer, scan = enrol(), fresh(1)
    line.wait_until_idle()
    template = line.stores.templates.current(signer)
    older = replace(template, learned=replace(template.learned, model="older"), original_id=template.id)
    line.stores.templates.put(signer, older)
    assert not is_from_the_installed_model(line, signer)
    with line.stores.database.write() as db:
        db.signers.note_model(signer, "older")

    eventually(lambda: is_from_the_installed_model(line, signer))
    result = line.verify(signer, scan)
    assert (result["template"], result["score"]) == (template.id, paraph.verify(template, scan).score)
    assert line.statuses(signer, 5) == ["used"] * 5


@pytest.mark.parametrize("method", ["elastic", "radon"])
def test_an_old_template_that_is_copied_in_keeps_its_method_and_its_scores(line, method):
    signer, old, scan = f"copied-{method}-format-2", (STORED / f"format-2-{method}.paraph").read_bytes(), fresh(1)
    expected = paraph.verify(paraph.Template.from_bytes(old), scan)
    line.stores.buckets.put(TEMPLATES, file_name_of(signer), old)
    results = [line.verify(signer, scan)]
    line.wait_until_idle()
    results.append(line.verify(signer, scan))
    assert {(one["template"], one["method"], one["score"]) for one in results} == {
        (expected.template, method, expected.score)
    }
    assert is_from_the_installed_model(line, signer) == (method == "elastic")
