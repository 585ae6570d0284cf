"""How many copies are caught, and how many true signatures taken for one: python -m benchmarks.copies CORPUS"""

import sys
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from paraph.arrays import Pixels
from paraph.copies import SAME_SIGNING, Imprint
from paraph.corpus import Writer, read_corpus
from paraph.finding.signatures import signatures_in
from paraph.parallel import map_on_all_cores
from paraph.sources import load
from workers.cli.output import print_table

EARLIER = 100


def imprint_of(grey: Pixels) -> Imprint | None:
    return next(map(Imprint.of, signatures_in(load(grey))), None)


def photocopied(grey: Pixels, rng: np.random.Generator) -> Pixels:
    """At half to one and a half times the size, turned by up to 5 degrees, and saved as a JPEG of quality 30 to 90."""
    paper = np.pad(grey, max(grey.shape) // 20, constant_values=255)
    turn = cv2.getRotationMatrix2D(np.divide(paper.shape[::-1], 2).tolist(), rng.uniform(-5, 5), 1)
    turned, scale = cv2.warpAffine(paper, turn, paper.shape[::-1], borderValue=[255]), rng.uniform(0.5, 1.5)
    scaled = cv2.resize(turned, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    _, jpeg = cv2.imencode(".jpg", scaled, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 91))])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))


def likenesses(writer: Writer) -> list[tuple[float, float]]:
    """For each scan: its copy's likeness to it, and its own to the most alike of the writer's other scans."""
    rng = np.random.default_rng(0)
    greys = [np.asarray(cv2.imread(str(scan), cv2.IMREAD_GRAYSCALE)) for scan in writer.genuine.scans]
    scans = [(grey, imprint) for grey in greys if (imprint := imprint_of(grey))]
    codes, pairs = [imprint.code for _, imprint in scans], []
    for place, (grey, imprint) in enumerate(scans):
        copy, others = imprint_of(photocopied(grey, rng)), imprint.likeness(codes[:place] + codes[place + 1 :])
        pairs.append((copy.likeness([codes[place]])[0] if copy else 0, others.max(initial=0)))
    return pairs


def main() -> None:
    writers = [writer for writer in read_corpus(Path(sys.argv[1])) if writer.genuine.scans]
    by_set: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for writer, pairs in zip(writers, map_on_all_cores(likenesses, writers), strict=True):
        by_set[writer.set_name] += pairs
    by_set["all"] = [pair for pairs in by_set.values() for pair in pairs]
    shares = {name: (np.array(pairs) > SAME_SIGNING).mean(axis=0) for name, pairs in by_set.items()}
    rows = [(name, len(by_set[name]), f"{caught:.2%}", f"{flagged:.2%}") for name, (caught, flagged) in shares.items()]
    print_table(("set", "scans", "copies caught", "genuine scans flagged"), rows)
    [ink] = signatures_in(load(writers[0].genuine.scans[0]))
    codes, began = [Imprint.of(ink).code] * EARLIER, time.process_time()
    for _ in range(100):
        Imprint.of(ink).original_among(codes)
    print(f"CPU with {EARLIER} earlier documents: {10 * (time.process_time() - began):.2f} ms")


if __name__ == "__main__":
    main()
