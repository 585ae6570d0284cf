"""The commands `paraph train ...`."""

from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option, Typer

from paraph.errors import ConfigurationError, CorpusError
from paraph.methods import DEFAULT_METHOD
from paraph.workers.cli.corpus_options import CALIBRATED_COUNTS, Corpus, Draws, Methods, name_unreadable, tables_of
from paraph.workers.cli.output import with_progress

if TYPE_CHECKING:
    from paraph.corpus import Writer
    from paraph.training.hands import Hand
    from paraph.training.lesson import Lesson

commands = Typer(name="train", help="Remake the shipped models from a corpus.", no_args_is_help=True)

FEWEST_WRITERS = 30  # from here on, the thresholds keep their promise for other writers
ModelFolder = Annotated[Path, Option("--out", file_okay=False, help="Where the models go.")]
Steps = Annotated[int | None, Option(min=1, help="[default: as for the shipped models]")]
Devices = Annotated[
    Path | None, Option(exists=True, file_okay=False, help="WRITER/NAME/, each one name from several devices.")
]
Seed = Annotated[int, Option(min=0)]


@commands.command()
def networks(
    corpus: Corpus,
    out: ModelFolder,
    devices: Devices = None,
    start: Annotated[
        str | None, Option("--from", help="Adapt models in place of new ones: `shipped`, or an earlier --out folder.")
    ] = None,
    steps: Steps = None,
    seed: Seed = 0,
) -> None:
    """Train the networks of `elastic`, on a GPU if there is one. Run it again to resume."""
    _check_extra()
    from paraph.methods.elastic.description import MEMBERS
    from paraph.model_files import SHIPPED
    from paraph.parallel import map_on_all_cores
    from paraph.training.outline_pool import outlines_of

    origin = SHIPPED if start == "shipped" else Path(start) if start else None
    for name in (f"elastic-{member}.weights" for member in MEMBERS):
        if origin and not (origin / name).is_file():
            raise ConfigurationError(f"{origin} has no {name}. Name the --out folder of an earlier run, or `shipped`.")
    hands = _hands(corpus, devices)
    outlines = with_progress(map_on_all_cores(outlines_of, hands), len(hands), "Tracing")
    # PyTorch is imported after the forks, which its threads would hinder.
    from paraph.training.matching_lesson import MatchingLesson, Pool

    pool = Pool(hands, outlines)
    for member in MEMBERS:
        _train(MatchingLesson(pool, member, origin), out, seed, steps)
    print(f"Next, on writers that the networks have not seen: paraph train scorers CORPUS --out {out}")


@commands.command()
def finding(
    corpus: Corpus,
    pages: Annotated[Path, Option(exists=True, file_okay=False, help="Real pages, with their boxes.json.")],
    fonts: Annotated[Path, Option(exists=True, file_okay=False, help="Has the folders print and hand, with fonts.")],
    out: ModelFolder,
    devices: Devices = None,
    only: Annotated[str | None, Option(help="One of: sorter, finder, cleaner, checker.")] = None,
    steps: Steps = None,
    seed: Seed = 0,
) -> None:
    """Train the networks that find and clean signatures. Run it again to resume."""
    _check_extra()
    from numpy.random import default_rng

    from paraph.training.materials import STRIPS, make_stock, read_letters, signatures_of
    from paraph.training.page_examples import PageExamples
    from paraph.training.page_lesson import PageLesson
    from paraph.training.recipes import FINDING

    names, letters = _chosen(FINDING, only), read_letters(pages)
    rng = default_rng(seed)
    stock = make_stock(signatures_of(_hands(corpus, devices), rng), fonts, min(STRIPS, steps or STRIPS), rng)
    for name in names:
        _train(PageLesson(name, PageExamples(stock, letters)), out, seed, steps)
    print(f"To use these models: export PARAPH_MODELS={out.resolve()}")


@commands.command()
def scorers(corpus: Corpus, out: ModelFolder, methods: Methods = None, draws: Draws = 3) -> None:
    """Fit each method's classifier and default thresholds, with the networks in --out if it has any."""
    import os

    from paraph.calibration.scorer import file_name
    from paraph.calibration.thresholds import FILE_NAME, made_for, read_rules, write_rules
    from paraph.corpus import read_corpus
    from paraph.evaluation.fitting import FALSE_ACCEPT, FALSE_REJECT, fit_rules, fit_scorer
    from paraph.evaluation.trials import Plan
    from paraph.model_files import holds_models

    writers = read_corpus(corpus)
    _check_enough_to_fit(writers)
    name_unreadable(writers)
    os.environ["PARAPH_MODELS"] = str(out) if holds_models(out) else ""
    out.mkdir(parents=True, exist_ok=True)
    rules = list(read_rules(out / FILE_NAME)) if (out / FILE_NAME).exists() else []
    plan = Plan(DEFAULT_METHOD, CALIBRATED_COUNTS, draws=draws, varies_pens=True, screens=False, keeps_references=False)
    for method, table in tables_of(writers, methods or ["all"], plan).items():
        scorer = fit_scorer(method, table)
        rules = [rule for rule in rules if rule.method != method]
        rules += made_for(scorer, fit_rules(method, table, table.scores(scorer), FALSE_ACCEPT, FALSE_REJECT))
        (out / file_name(method)).write_bytes(scorer.to_bytes())
        write_rules(rules, out / FILE_NAME)
    print(f"To use these models: export PARAPH_MODELS={out.resolve()}")


def _check_enough_to_fit(writers: list[Writer]) -> None:
    usable = [one for one in writers if one.forged.scans and len(one.references.files + one.genuine.files) > 1]
    if len(usable) < FEWEST_WRITERS:
        raise CorpusError(
            f"A scorer needs {FEWEST_WRITERS} writers or more with genuine and forged scans, and the corpus has "
            f"{len(usable)}. One that is fitted on fewer accepts more forgeries of other writers than it promises. "
            "Keep the shipped scorer, and set your thresholds with `paraph calibrate`."
        )


def _check_extra() -> None:
    if not (find_spec("torch") and find_spec("onnx")):
        raise ConfigurationError("Training needs PyTorch and ONNX. In the checkout, run: pip install '.[train]'")


def _chosen(names: Collection[str], only: str | None) -> Collection[str]:
    if only not in (None, *names):
        raise BadParameter(f"Choose from: {', '.join(names)}.", param_hint="--only")
    return [only] if only else names


def _hands(corpus: Path, devices: Path | None) -> list[Hand]:
    from paraph.corpus import read_corpus
    from paraph.parallel import map_on_all_cores
    from paraph.training.hands import device_folders, read_device_hand, read_hand

    writers = read_corpus(corpus)
    hands = list(with_progress(map_on_all_cores(read_hand, writers), len(writers), "Reading"))
    hands += map_on_all_cores(read_device_hand, device_folders(devices) if devices else [])
    return [hand for hand in hands if hand.genuine]


def _train(lesson: Lesson, out: Path, seed: int, steps: int | None) -> None:
    from paraph.training.trainer import Trainer

    out.mkdir(parents=True, exist_ok=True)
    trainer, losses = Trainer(lesson, out, seed, steps), []
    for loss in with_progress(trainer.run(), trainer.steps - trainer.step, lesson.name):
        losses.append(loss)
        if trainer.step % 500 == 0 or trainer.step == trainer.steps:
            mean = sum(losses) / len(losses)
            print(f"{lesson.name}: step {trainer.step} of {trainer.steps}, loss {mean:.3f}", flush=True)
            losses.clear()
