"""CPU time of the library, on one core."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

import paraph
from benchmarks.measuring import Crops, Row, cpu_ms
from paraph.methods import DEFAULT_METHOD, PACKAGES
from tests.captures import cover, on_sheet, photo
from tests.signatures import cheque, genuine, opened, saved

A4_AT_600_DPI = (4961, 7016)
PHOTO_PX = (4000, 3000)


def measure(crops: Crops, _: Path) -> Iterator[Row]:
    from benchmarks.signet import SigNet

    signet = SigNet()
    templates = [paraph.enroll(references) for references in crops.references]
    theirs, ours, whole = cpu_ms(
        [partial(signet.describe, scan) for _, scan in crops.scans],
        [partial(paraph.verify, templates[writer], scan) for writer, scan in crops.scans],
        [partial(paraph.verify, templates[0], cheque(1, occasion=occasion)) for occasion in range(len(crops.scans))],
    )
    yield "a crop, beside SigNet", f"{ours:.1f} ms against {theirs:.1f} ms: {theirs / ours:.2f} times as fast"
    yield "a whole cheque at 200 dpi", f"{whole:.1f} ms: {whole / theirs:.1f} times SigNet's crop"
    for method in PACKAGES:
        yield _method(method, crops)
    yield from _photos()
    yield from _large_inputs()


def _method(method: str, crops: Crops) -> Row:
    enrolments = [partial(paraph.enroll, references, method) for references in crops.references]
    templates = [enrol() for enrol in enrolments]
    stored = [template.to_bytes() for template in templates]

    def from_bytes(writer: int, scan: Path) -> None:
        paraph.verify(paraph.Template.from_bytes(stored[writer]), scan)

    verify, loading, enrol = cpu_ms(
        [partial(paraph.verify, templates[writer], scan) for writer, scan in crops.scans],
        [partial(from_bytes, *pair) for pair in crops.scans],
        enrolments,
    )
    size = sum(map(len, stored)) / len(stored) / 1000
    return (
        f"{method}: verify; loading the template; enrol; template",
        f"{verify:.1f} ms; {loading - verify:+.1f} ms; {enrol:.0f} ms ({enrol / verify:.1f} times); {size:.0f} KB",
    )


def _photos() -> Iterator[Row]:
    template = paraph.enroll([genuine(1, occasion) for occasion in range(5)])
    signed = on_sheet([cover(width=1500)], PHOTO_PX, [(1200, 1200)])
    ruling = np.where(np.arange(len(signed)) % 230 < 8, 0.6, 1)[:, None]
    paper = np.asarray(opened(cheque(1)).convert("L").resize((3600, 1644))) / np.float32(255)
    photos = {
        "a signature on plain paper": photo(signed),
        "a signature on ruled paper": photo(signed, ruling),
        "a cheque on a desk": photo(0 * signed, np.pad(0.15 + 0.85 * paper, ((678,), (200,)), constant_values=0.4)),
    }
    for name, file in photos.items():
        [ms] = cpu_ms([partial(paraph.verify, template, file)] * 10)
        yield f"a 12-megapixel photo of {name}, {len(file) / 1e6:.1f} MB", f"{ms:.0f} ms"


def _large_inputs() -> Iterator[Row]:
    scans = [genuine(1, occasion) for occasion in range(20)]
    template, signed, unsigned = paraph.enroll(scans[:5]), opened(cheque(1)), opened(cheque())
    page = Image.new("RGB", A4_AT_600_DPI, "ivory")
    page.paste(signed.resize((3 * signed.width, 3 * signed.height)), (300, 300))
    files = {"a colour A4 page at 600 dpi, as a JPEG": saved(page, "JPEG", quality=85)}
    for count in (20, 200):
        pages = [*[unsigned] * (count - 2), signed]
        files[f"a PDF of {count} scanned cheques"] = saved(
            unsigned, "PDF", save_all=True, append_images=pages, resolution=200
        )
    for name, file in files.items():
        yield name, f"{cpu_ms([partial(paraph.verify, template, file)])[0]:.0f} ms"
    enrolment = partial(paraph.enroll, scans, DEFAULT_METHOD)
    verify, enrol = cpu_ms([partial(paraph.verify, enrolment(), genuine(1))] * 20, [enrolment])
    yield "20 references: verify; enrol", f"{verify:.1f} ms; {enrol:.0f} ms"
