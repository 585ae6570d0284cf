"""Enrols each writer of a corpus several times, and measures genuine, forged and strangers' scans against them."""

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

STRANGERS = 8  # for each enrolment
STRANGER_POOL = 24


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
    varies_pens: bool = False
    screens: bool = True  # off while the scorer that screening needs is itself being fitted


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


def run_trials(writers: Sequence[Writer], plan: Plan) -> Iterator[list[Trial]]:
    """One list for each writer. The same corpus and plan always give the same trials."""
    return map_on_all_cores(partial(_try_writer, plan), [(writer, _strangers(writer, writers)) for writer in writers])


def _strangers(writer: Writer, writers: Sequence[Writer]) -> list[Path]:
    others = [other for other in writers if other.set_name == writer.set_name and other is not writer]
    scans = [scan for other in others for scan in other.genuine.scans]
    return random.Random(writer.name).sample(scans, min(len(scans), STRANGER_POOL))


def _try_writer(plan: Plan, job: tuple[Writer, list[Path]]) -> list[Trial]:
    (writer, strangers), matcher, trials = job, method_named(plan.method).matcher, []
    read = cache(partial(_read, varies_pens=plan.varies_pens))

    @cache
    def prepared(scan: Path) -> Any:
        specimen = read(scan)[0].specimen
        return None if specimen is None else matcher.preprocess(specimen.ink)

    for from_tablet, count, draw in product(plan.from_tablet, plan.references, range(plan.draws)):
        pool = writer.genuine.traces if from_tablet else writer.genuine.scans
        if len(pool) < count:
            continue
        rng = random.Random(f"{writer.set_name} {writer.name} {from_tablet} {count} {draw}")
        chosen = tuple(rng.sample(pool, count))
        template = _enrolled([sample for file in chosen for sample in read(file)], plan)
        acts = {file.stem for file in chosen}
        scans = {
            Kind.GENUINE: [scan for scan in writer.genuine.scans if scan.stem not in acts],
            Kind.SKILLED: list(writer.forged.scans),
            Kind.RANDOM: rng.sample(strangers, min(len(strangers), STRANGERS)),
        }
        for kind, scan in [(one, scan) for one in Kind for scan in scans[one]]:
            trial = partial(Trial, writer.set_name, writer.name, chosen, from_tablet, scan, kind)
            if template is None or prepared(scan) is None:
                trials.append(trial(None))
            else:
                features = matcher.extract(template.learned, matcher.overlay(template.learned, prepared(scan)))
                trials.append(trial(features, template.references, template.is_disputed))
    return trials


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
