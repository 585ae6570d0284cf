"""Over any order of events with two hands, the second is never accepted unless a person let it in."""

import itertools
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import paraph
from paraph.common.records.cases import Desk, Ruling
from paraph.common.records.scans import ScanJob
from paraph.common.stores.buckets import ENROLLMENTS, SCANS, TEMPLATES
from paraph.common.stores.redis.backlog import Lease
from paraph.common.workflows import reviewing
from paraph.common.workflows.admission import specimens_changed
from paraph.common.workflows.backup import back_up
from paraph.common.workflows.enrolling.learning import UpToDate, bring_up_to_date
from paraph.common.workflows.erasing import erase
from paraph.common.workflows.intake import Decided, uncompared
from paraph.common.workflows.lookup import template_of
from paraph.common.workflows.recording import conclude
from paraph.common.workflows.restore import restore
from paraph.common.workflows.setup import set_up
from paraph.enrollment.specimen_files import read_specimens
from paraph.errors import ConflictError
from tests.commands import eventually
from tests.line.stores import stores_alone
from tests.signatures import genuine, session_of

OWNER, INTRUDER = 1, 2
NAME = "victim"
HANDS = st.sampled_from([OWNER, INTRUDER])
_documents = itertools.count()


class TwoHands(RuleBasedStateMachine):
    """A file's key begins with its hand, and so does a kept document's."""

    def __init__(self, line):
        super().__init__()
        self.line, self.restores, self.keys, self.documents = line, 0, set(), {}
        self.let_in = set()  # the cases whose standing decision admits the intruder's hand
        erase(line, NAME, "test")
        self.learn()

    def samples(self):
        with self.line.database.read() as db:
            return db.samples.of(NAME)

    def is_intruders(self, sample):
        return sample.name.startswith(f"{NAME}/{INTRUDER}") or self.documents.get(sample.kept_from) == INTRUDER

    @initialize(is_disputed=st.booleans())
    def enrol(self, is_disputed):
        for hand in (OWNER, INTRUDER) if is_disputed else (OWNER,):
            self.upload(hand, start=0, count=3, slot=0)
        self.learn()

    @rule(hand=HANDS, start=st.integers(0, 8), count=st.integers(1, 3), slot=st.integers(0, 1))
    def upload(self, hand, start, count, slot):
        self.keys.add(key := f"{NAME}/{hand}-{slot}.json")
        self.line.buckets.put(ENROLLMENTS, key, session_of(hand, range(start, start + count)))
        specimens_changed(self.line, NAME)

    @rule(data=st.data())
    def delete(self, data):
        self.line.buckets.delete(ENROLLMENTS, data.draw(st.sampled_from(sorted(self.keys))))
        specimens_changed(self.line, NAME)

    @rule()
    def learn(self):
        eventually(lambda: bring_up_to_date(self.line, NAME) == UpToDate(), pause=0.01)

    def decide(self, case_id, decision, is_intruders, keep=None):
        ruling = Ruling(decision, Desk("reviewer"), corrects=True)
        try:
            if keep:
                reviewing.decide_and_keep(self.line, case_id, ruling, NAME, keep)
            else:
                reviewing.decide(self.line, case_id, ruling)
        except ConflictError:
            return
        self.let_in.discard(case_id)
        if is_intruders and decision == "accept":
            self.let_in.add(case_id)

    @rule(place=st.integers(0, 99), decision=st.sampled_from(["accept", "reject"]))
    def rule_on_a_sample(self, place, decision):
        sample = (samples := self.samples())[place % len(samples)]
        self.decide(sample.id, decision, self.is_intruders(sample))

    @rule(hand=HANDS)
    def retire_all_of(self, hand):
        for sample in self.samples():
            if sample.is_admitted and self.is_intruders(sample) == (hand == INTRUDER):
                self.decide(sample.id, "reject", hand == INTRUDER)

    @rule(hand=HANDS, occasion=st.integers(20, 22))
    def keep_a_documents_signature(self, hand, occasion):
        job = ScanJob(key=f"{NAME}/{next(_documents)}", version=None, etag="", signer=NAME)
        result = uncompared(job, self.line.ids.scan(job.key, b""), paraph.Decision.REVIEW, "")
        conclude(self.line, Lease("job", "token"), Decided(result))
        self.documents[result.id] = hand
        self.decide(result.id, "accept", hand == INTRUDER, keep=read_specimens(genuine(hand, occasion))[0])

    @precondition(lambda self: self.let_in)
    @rule()
    def correct_every_mistake(self):
        for case_id in sorted(self.let_in):
            self.decide(case_id, "reject", is_intruders=True)

    @rule()
    def start_afresh_with_the_owners(self):
        chosen = [one.name for one in self.samples() if one.is_present and not self.is_intruders(one)]
        if chosen:
            reviewing.start_afresh(self.line, NAME, chosen, "reviewer")
            self.let_in.clear()

    @precondition(lambda self: not self.restores)
    @rule()
    def back_up_and_restore(self):
        self.restores += 1
        with tempfile.TemporaryDirectory() as folder:
            back_up(self.line, Path(folder))
            for bucket in (SCANS, ENROLLMENTS, TEMPLATES):
                self.line.buckets.purge(bucket, "")
            with self.line.database.write() as db:
                db.dump.clear()
            self.line.buckets.purge("results", "")
            set_up(self.line, is_minio=False, report=print)
            restore(self.line, Path(folder))
        specimens_changed(self.line, NAME)

    @invariant()
    def the_intruder_is_accepted_only_if_let_in(self):
        with self.line.database.read() as db:
            template = template_of(self.line, db.signers.get(NAME), trusts_events=True)
        if isinstance(template, paraph.Template) and not self.let_in:
            assert paraph.verify(template, genuine(INTRUDER)).decision != "accept"

    def teardown(self):
        for _ in range(2):
            self.learn()
            self.the_intruder_is_accepted_only_if_let_in()
            self.correct_every_mistake()


@pytest.fixture
def stores(tmp_path):
    with stores_alone(tmp_path, quiet_seconds=0.001) as line:
        set_up(line, is_minio=False, report=print)
        yield line


def test_the_second_hand_is_never_accepted_unless_a_person_let_it_in(stores):
    quick = settings(max_examples=15, stateful_step_count=25, phases=[Phase.generate])
    run_state_machine_as_test(lambda: TwoHands(stores), settings=quick)
