"""A labelled corpus of synthetic signers, to try evaluation and training on."""

from pathlib import Path

from paraph.pen import session
from paraph.synthetic import Signer, scan_of


def write_corpus(root: Path, writers: int, genuine: int, forged: int) -> None:
    for seed in range(writers):
        signer, folder = Signer(seed), root / "synthetic" / f"{seed:03}"
        (folder / "genuine").mkdir(parents=True)
        (folder / "forged").mkdir()
        for number in range(genuine):
            trace = signer.sign(number)
            (folder / f"genuine/{number:02}.json").write_bytes(session.write([trace]))
            (folder / f"genuine/{number:02}.png").write_bytes(scan_of(trace, number))
        for number in range(forged):
            (folder / f"forged/{number:02}.png").write_bytes(scan_of(signer.forge(number), number))
