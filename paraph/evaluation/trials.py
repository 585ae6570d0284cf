"""Runs the trials: enrols each writer of a corpus several times, and compares genuine, forged and strangers' scans."""

import random
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from paraph.arrays import Floats
from paraph.corpus import Writer
from paraph.enrollment.learning import Sample, build_template, read_samples
from paraph.enrollment.specimens import Specimen
from paraph.errors import EnrollmentError, UnreadableError
from paraph.ink.pens import redrawn
from paraph.methods import method_named
from paraph.parallel import map_on_all_cores
from paraph.template import Template

STRANGERS = 8  # random forgeries that are tested against each enrolment
STRANGER_POOL = 24
# The references, the genuine scans to test, and the strangers' scans to test.
type Draw = tuple[tuple[Path, ...], list[Path], list[Path]]


class Kind(IntEnum):
    GENUINE = 0
    SKILLED = 1
    RANDOM = 2


@dataclass(frozen=True)
class Plan:
    method: str
    references: Sequence[int] = (5,)
    from_tablet: Sequence[bool] = (False, True)
    draws: int = 3
    varies_pens: bool | None = False  # None varies them only for writers without their own references
    screens: bool = True  # screening needs a scorer, so it is off while that scorer is being fitted
    keeps_references: bool = True  # if False, a writer's own references join the pool that enrolments are drawn from


@dataclass(frozen=True)
class Trial:
    set_name: str
    writer: str
    enrolled_from: tuple[Path, ...]
    from_tablet: bool
    scan: Path
    kind: Kind
    features: Floats | None  # None where the enrolment or the scan was refused
    references_kept: int = 1
    is_disputed: bool = False
    is_own: bool = False  # enrolled from the writer's own references, and not from a random draw


def run_trials(writers: Sequence[Writer], plan: Plan) -> Iterator[list[Trial]]:
    """Yields one list of trials for each writer. The same corpus and plan always give the same trials."""
    return map_on_all_cores(partial(_try_writer, plan), [(writer, _strangers(writer, writers)) for writer in writers])


def _strangers(writer: Writer, writers: Sequence[Writer]) -> list[Path]:
    others = [other for other in writers if other.set_name == writer.set_name and other is not writer]
    scans = [scan for other in others for scan in other.genuine.scans]
    return random.Random(writer.name).sample(scans, min(len(scans), STRANGER_POOL))


def _try_writer(plan: Plan, job: tuple[Writer, list[Path]]) -> list[Trial]:
    (writer, strangers), matcher, trials = job, method_named(plan.method).matcher, []
    is_own = plan.keeps_references and bool(writer.references.files)
    read = cache(partial(_read, varies_pens=not is_own if plan.varies_pens is None else plan.varies_pens))

    @cache
    def prepared(scan: Path) -> Any:
        specimen = read(scan)[0].specimen
        return None if specimen is None else matcher.preprocess(specimen.ink)

    for chosen, genuine, others in _as_enrolled(writer, strangers) if is_own else _drawn(writer, strangers, plan):
        template = _enrolled([sample for file in chosen for sample in read(file)], plan)
        is_traced = chosen[0] in writer.references.traces + writer.genuine.traces
        from_tablet = template.from_tablet if is_own and template else is_traced
        if from_tablet not in plan.from_tablet:
            continue
        kept, is_disputed = (template.references, template.is_disputed) if template else (1, False)
        for kind, scans in zip(Kind, (genuine, writer.forged.scans, others), strict=True):
            for scan in scans:
                features = None
                if template and prepared(scan) is not None:
                    features = matcher.extract(template.learned, matcher.overlay(template.learned, prepared(scan)))
                enrolment = (writer.set_name, writer.name, chosen, from_tablet)
                trials.append(Trial(*enrolment, scan, kind, features, kept, is_disputed, is_own))
    return trials


def _as_enrolled(writer: Writer, strangers: list[Path]) -> Iterator[Draw]:
    acts = {trace.stem for trace in writer.references.traces} - {scan.stem for scan in writer.references.scans}
    yield writer.references.files, [scan for scan in writer.genuine.scans if scan.stem not in acts], strangers


def _drawn(writer: Writer, strangers: list[Path], plan: Plan) -> Iterator[Draw]:
    scans, traces = writer.references.scans + writer.genuine.scans, writer.references.traces + writer.genuine.traces
    for from_tablet, count, draw in product(plan.from_tablet, plan.references, range(plan.draws)):
        if len(pool := traces if from_tablet else scans) >= count:
            rng = random.Random(f"{writer.set_name} {writer.name} {from_tablet} {count} {draw}")
            chosen = tuple(rng.sample(pool, count))
            acts = {file.stem for file in chosen}
            others = rng.sample(strangers, min(len(strangers), STRANGERS))
            yield chosen, [scan for scan in scans if scan.stem not in acts], others


def _enrolled(samples: list[Sample], plan: Plan) -> Template | None:
    specimens = [sample.specimen for sample in samples if sample.specimen]
    try:
        if plan.screens or not specimens:
            return build_template(samples, plan.method)
        return Template(plan.method, method_named(plan.method).matcher.learn(specimens), len(specimens), False)
    except EnrollmentError:
        return None


def _read(file: Path, varies_pens: bool) -> list[Sample]:
    try:
        samples = read_samples(file, file.name)
    except UnreadableError as error:
        return [Sample(file.name, None, str(error))]
    if varies_pens and (specimen := samples[0].specimen) and specimen.is_scanned:
        rng = np.random.default_rng(zlib.crc32("/".join(file.parts[-3:]).encode()))
        return [Sample(file.name, Specimen(redrawn(specimen.ink, rng)))]
    return samples
